/* The least plugin there is. The tests compile it again with these macros to make each kind of bad one. */
#include <stdlib.h>
#include <unistd.h>

#include "npudiag/abi.h"

#ifndef NAME
#define NAME "tiny"
#endif
#ifndef VERSION
#define VERSION "1"
#endif
#ifndef AFTER
#define AFTER NULL
#endif
#ifndef MAJOR
#define MAJOR NPUDIAG_ABI_MAJOR
#endif
#ifndef MINOR
#define MINOR 0
#endif
#ifndef ON_LOAD
#define ON_LOAD
#endif
#ifndef SCAN
#define SCAN scan
#endif
#ifndef ENTRY
#define ENTRY npudiag_plugin_entry
#endif

void defined_nowhere(void);

__attribute__((constructor)) static void on_load(void) { ON_LOAD; }

static npudiag_status scan(const npudiag_host* host, npudiag_run* run) {
    const npudiag_finding finding = {.struct_size = sizeof finding, .rule = "hello", .verdict = "Said by " NAME "."};
    return host->report(run, &finding, NULL);
}

const npudiag_analyzer* ENTRY(uint32_t host_abi_major, uint32_t host_abi_minor) {
    static const npudiag_rule rule = {.struct_size = sizeof rule, .id = "hello", .summary = "Hello from " NAME};
    static const npudiag_analyzer analyzer = {.struct_size = sizeof analyzer,
                                              .abi_major = MAJOR,
                                              .abi_minor = MINOR,
                                              .name = NAME,
                                              .version = VERSION,
                                              .after = AFTER,
                                              .rules = &rule,
                                              .rule_count = 1,
#ifdef CONCLUDES_FROM
                                              .concludes_from = CONCLUDES_FROM,
                                              .conclude = scan,
#endif
                                              .scan = SCAN};
    (void)host_abi_major;
    (void)host_abi_minor;
    return &analyzer;
}
