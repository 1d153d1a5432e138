#include "system/libarchive.hpp"

#ifdef NPUDIAG_LIBARCHIVE_FILE

#include <boost/dll/shared_library.hpp>

namespace npudiag::host {

void* libarchive_function(const char* name) {
    static const boost::dll::shared_library library(NPUDIAG_LIBARCHIVE_FILE,
                                                    boost::dll::load_mode::search_system_folders);
    return &library.get<char>(name);
}

}  // namespace npudiag::host

#endif
