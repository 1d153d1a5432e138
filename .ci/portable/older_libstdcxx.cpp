// The kit of a tarball is compiled by GCC 14, and calls this, which libstdc++ has only since GCC 13.
// With it in the kit's archive, a plugin's author can link the kit with GCC 11 or 12.
#include <string>

template void std::string::_M_replace_cold(char*, size_type, const char*, size_type, size_type);
