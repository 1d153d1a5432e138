/* What Debian's static libraries use and glibc 2.17 lacks. Compiled hidden, so a newer glibc keeps its own. */
#include <fcntl.h>
#include <stdarg.h>

/* 0 is always safe: reference counts are then atomic. */
char __libc_single_threaded = 0;

/* On 64-bit machines the two are one. */
int fcntl64(int descriptor, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    return fcntl(descriptor, command, argument);
}
