/* A sound plugin that reports each line with "count=N". A macro gives it one fault. */
#include <npudiag/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef MINOR
#define MINOR 0
#endif
#ifndef NAME
#define NAME "faulty"
#endif
#ifndef SUMMARY
#define SUMMARY "Reports counts"
#endif
#ifndef EXPLANATION
#define EXPLANATION "A line has a count."
#endif
#ifndef AFTER
#define AFTER NULL
#endif
#ifndef AT_START
#define AT_START
#endif
#ifndef AT_FILE
#define AT_FILE
#endif
#ifndef AT_LINE
#define AT_LINE
#endif

static const npudiag_host* host;

#ifdef DEFINITIONS
DEFINITIONS;
#endif

static void report(npudiag_run* run, unsigned long long count) {
    char message[64];
    snprintf(message, sizeof message, "The count is %llu.", count);
    const npudiag_finding finding = {.struct_size = sizeof finding, .rule = "count", .message = message};
    host->report(run, &finding, NULL);
}

static npudiag_next read_line(void* run, const npudiag_line* line) {
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)line->text_size, line->text);
    const unsigned long long count = line->text_size > 6 ? strtoull(text + 6, NULL, 10) : 0;
    AT_LINE;
    report(run, count);
    return NPUDIAG_NEXT_MATCH;
}

static npudiag_status scan(const npudiag_host* services, npudiag_run* run) {
    host = services;
    AT_START;
    const char* literal = "count=";
    const npudiag_matcher* matcher = NULL;
    host->make_matcher(run, &literal, 1, &matcher);
    npudiag_status result = NPUDIAG_NOTHING;
    for (uint64_t index = 0; index < host->file_count(run); ++index) {
        const npudiag_file* file = host->file(run, index);
        AT_FILE;
        if (file->head_size == 0 || file->head[0] != 'c') continue;
        result = NPUDIAG_OK;
        if (host->search(run, index, matcher, read_line, run) == NPUDIAG_CANCELLED) return NPUDIAG_CANCELLED;
    }
    return result;
}

static const npudiag_option options[] = {
    {sizeof(npudiag_option), NPUDIAG_OPTION_INTEGER, 0, "level", "A number"},
    {sizeof(npudiag_option), NPUDIAG_OPTION_TEXT, NPUDIAG_OPTION_ACTIVE, "command", "A command"}};
static const npudiag_rule rule = {sizeof rule, NPUDIAG_ERROR, "count", "A count", EXPLANATION};
static const npudiag_analyzer analyzer = {sizeof analyzer,
                                          NPUDIAG_ABI_MAJOR,
                                          MINOR,
                                          NAME,
                                          "1",
                                          SUMMARY,
                                          NULL,
                                          AFTER,
                                          options,
                                          2,
                                          sizeof options[0],
                                          &rule,
                                          1,
                                          sizeof rule,
                                          NULL,
                                          scan};

const npudiag_analyzer* npudiag_plugin_entry(uint32_t host_abi_major, uint32_t host_abi_minor) {
    (void)host_abi_major;
    (void)host_abi_minor;
    return &analyzer;
}
