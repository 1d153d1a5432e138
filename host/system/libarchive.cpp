#include "system/libarchive.hpp"

#ifdef NPUDIAG_LIBARCHIVE_FILE

#include <boost/dll/shared_library.hpp>

#include "npudiag/say.hpp"

namespace npudiag::host {

void* libarchive_function(const char* name) {
    try {
        static const boost::dll::shared_library library(NPUDIAG_LIBARCHIVE_FILE,
                                                        boost::dll::load_mode::search_system_folders);
        return &library.get<char>(name);
    } catch (const std::system_error&) {
        throw NoLibarchive(say("{file} is not installed, or cannot be loaded", {{"file", NPUDIAG_LIBARCHIVE_FILE}}));
    }
}

}  // namespace npudiag::host

#endif
