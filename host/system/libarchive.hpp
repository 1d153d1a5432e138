// LIBARCHIVE(archive_read_new)() calls that function. As a shared library, libarchive brings six more, which would
// slow the start and every fork of a run that has no archive. So it is loaded at the first call.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <stdexcept>

namespace npudiag::host {

struct NoLibarchive : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Throws NoLibarchive.
void* libarchive_function(const char* name);

}  // namespace npudiag::host

#ifdef NPUDIAG_LIBARCHIVE_FILE

#define LIBARCHIVE(name)                                                                          \
    ([] {                                                                                         \
        static auto* const found = reinterpret_cast<decltype(name)*>(libarchive_function(#name)); \
        return found;                                                                             \
    }())

#else
#define LIBARCHIVE(name) name
#endif
