/* A plugin of ABI 1.0 that calls every service, and reports what it got. Every 1.x host must run it unchanged. */
#include <inttypes.h>
#include <npudiag/abi.h>
#include <stdio.h>
#include <string.h>

#ifndef NAME
#define NAME "frozen"
#endif
#ifndef NEEDED_MINOR
#define NEEDED_MINOR 0
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TRY(call)                                \
    do {                                         \
        const npudiag_status status = (call);    \
        if (status != NPUDIAG_OK) return status; \
    } while (0)

struct context {
    const npudiag_host* host;
    npudiag_run* run;
    const npudiag_file* file;
    npudiag_finding_id finding;
    char text[512];
};

static npudiag_status validate(const npudiag_host* host, npudiag_run* run) {
    if (strcmp(host->option(run, "level", 0), "0") != 0) return NPUDIAG_OK;
    host->set_error(run, "level 0 is refused");
    return NPUDIAG_BAD_USAGE;
}

static npudiag_next report_line(void* user, const npudiag_line* line) {
    struct context* context = user;
    const npudiag_evidence evidence[] = {{sizeof(npudiag_evidence), NPUDIAG_EVIDENCE_HAS_OFFSET, context->file->path,
                                          line->number, line->offset, line->text, line->text_size, 4, 5, "here"},
                                         {sizeof(npudiag_evidence), 0, context->file->path, 1}};
    const npudiag_frame frames[] = {{sizeof(npudiag_frame), NPUDIAG_FRAME_HAS_ADDRESS | NPUDIAG_FRAME_INLINED, "inner",
                                     "a.cpp", 7, 3, "a.out", 0x1a2b, "int x;", 7},
                                    {sizeof(npudiag_frame), NPUDIAG_FRAME_LIBRARY, "outer"}};
    const npudiag_detail details[] = {{sizeof(npudiag_detail), "pc", "0x10"}, {sizeof(npudiag_detail), "note", "made"}};
    snprintf(context->text, sizeof context->text,
             "{\"literal\": %" PRIu32 ", \"literals\": %" PRIu64 ", \"before\": \"%.3s\", \"before_size\": %" PRIu64
             "}",
             line->literals[0], line->literal_count, line->before, line->before_size);
    const npudiag_finding finding = {
        .struct_size = sizeof finding,
        .severity = NPUDIAG_ERROR,
        .role = NPUDIAG_CAUSE,
        .rule = "seen",
        .message = "A line was seen.",
        .advice = "Read it.",
        .verdict = "It was seen.",
        .count = 3,
        .order = -1,
        .facts_json = context->text,
        .visuals_json = "[{\"type\": \"table\", \"title\": \"T\", \"columns\": [\"c\"], \"rows\": [[1]]}]",
        .evidence = evidence,
        .evidence_count = COUNT(evidence),
        .evidence_stride = sizeof evidence[0],
        .frames = frames,
        .frame_count = COUNT(frames),
        .frame_stride = sizeof frames[0],
        .details = details,
        .detail_count = COUNT(details),
        .detail_stride = sizeof details[0]};
    context->host->report(context->run, &finding, &context->finding);
    return NPUDIAG_STOP;
}

static npudiag_status store_surroundings(const npudiag_host* host, npudiag_run* run, const npudiag_file* file) {
    npudiag_reader* reader = NULL;
    char bytes[4] = "";
    uint64_t size_read = 0;
    TRY(host->open(run, file->index, &reader));
    const npudiag_status read = host->read(reader, 1, bytes, 3, &size_read);
    host->close(reader);
    TRY(read);

    char json[2048];
    snprintf(json, sizeof json,
             "{\"abi_major\": %d, \"level\": %s, \"level_given\": %d, \"second_tag\": \"%s\", \"jobs\": %" PRIu32
             ", \"data\": \"%s\", "
             "\"files\": %" PRIu64 ", \"flags\": %" PRIu32
             ", \"disk_path\": \"%s\", \"root\": \"%s\", \"size\": %" PRIu64
             ", \"head\": \"%.3s\", "
             "\"head_size\": %" PRIu64 ", \"read\": \"%.*s\", \"cancelled\": %d}",
             host->abi_major, host->option(run, "level", 0), host->option_given(run, "level") != 0,
             host->option(run, "tag", 1), host->jobs(run), host->data_folder(run, 0), host->file_count(run),
             file->flags & 7, file->disk_path, file->root, file->size_bytes, (const char*)file->head, file->head_size,
             (int)size_read, bytes, host->cancelled(run) != 0);
    return host->store(run, "surroundings", json);
}

static npudiag_status write_artifact(const npudiag_host* host, npudiag_run* run) {
    char path[4096];
    snprintf(path, sizeof path, "%s/artifact.txt", host->output_folder(run));
    FILE* artifact = fopen(path, "w");
    return artifact != NULL && fclose(artifact) == 0 ? NPUDIAG_OK : NPUDIAG_FAILED;
}

static npudiag_status scan(const npudiag_host* host, npudiag_run* run) {
#ifdef LATER_MEMBER
    if (NPUDIAG_HAS(npudiag_host, host, LATER_MEMBER)) return NPUDIAG_FAILED;
#endif
    if (!NPUDIAG_HAS(npudiag_host, host, set_error)) return NPUDIAG_FAILED;
    struct context context = {host, run, host->file(run, 0)};
    if (context.file == NULL || context.file->size_bytes == 0) return NPUDIAG_NOTHING;
    host->log(run, NPUDIAG_LOG_WARNING, "logged");
    host->progress(run, 0, 1, "files");

    const char* const literals[] = {"absent", "fault"};
    const npudiag_matcher* matcher = NULL;
    TRY(host->make_matcher(run, literals, COUNT(literals), &matcher));
    TRY(host->search(run, 0, matcher, report_line, &context));
    TRY(store_surroundings(host, run, context.file));
    TRY(write_artifact(host, run));
    return host->remark(run, "Remarked.");
}

static npudiag_next keep_finding(void* user, const npudiag_record* record) {
    struct context* context = user;
    if (strcmp(record->kind, "seen") == 0) context->finding = record->finding_id;
    return NPUDIAG_NEXT_MATCH;
}

static npudiag_next report_record(void* user, const npudiag_record* record) {
    struct context* context = user;
    snprintf(context->text, sizeof context->text, "%s stored %s on '%s' under '%s'.", record->analyzer, record->kind,
             record->node, record->path_prefix);
    const npudiag_finding finding = {.struct_size = sizeof finding,
                                     .role = NPUDIAG_CONSEQUENCE,
                                     .rule = "late",
                                     .message = context->text,
                                     .facts_json = record->json};
    npudiag_finding_id id = 0;
    context->host->report(context->run, &finding, &id);
    context->host->link(context->run, id, context->finding);
    return NPUDIAG_STOP;
}

static npudiag_status declare_late(const npudiag_host* host, npudiag_run* run, const char* id) {
    const npudiag_rule rule = {sizeof rule, NPUDIAG_NOTE, id, "Declared at run time", "It is late."};
    return host->declare_rule(run, &rule);
}

static npudiag_status conclude(const npudiag_host* host, npudiag_run* run) {
    struct context context = {host, run};
    TRY(declare_late(host, run, "late"));
    TRY(host->read_findings(run, NAME, NULL, keep_finding, &context));
    return host->read_records(run, NAME, "surroundings", report_record, &context);
}

static const npudiag_option options[] = {
    {sizeof(npudiag_option), NPUDIAG_OPTION_INTEGER, 0, "level", "A number", "5", NULL, "N"},
    {sizeof(npudiag_option), NPUDIAG_OPTION_CHOICE, NPUDIAG_OPTION_REPEATABLE, "tag", "A choice", NULL, "red|green"}};

static const npudiag_rule rules[] = {{sizeof(npudiag_rule), NPUDIAG_NOTE, "unused", "Never reported"},
                                     {sizeof(npudiag_rule), NPUDIAG_WARNING, "seen", "A line", "It holds a word."}};

static const npudiag_analyzer analyzer = {sizeof analyzer,
                                          NPUDIAG_ABI_MAJOR,
                                          NEEDED_MINOR,
                                          NAME,
                                          "1",
                                          "Calls every service",
                                          "More help.",
                                          "absent",
                                          options,
                                          COUNT(options),
                                          sizeof options[0],
                                          rules,
                                          COUNT(rules),
                                          sizeof rules[0],
                                          validate,
                                          scan,
                                          conclude,
                                          declare_late};

const npudiag_analyzer* npudiag_plugin_entry(uint32_t host_abi_major, uint32_t host_abi_minor) {
    (void)host_abi_minor;
    return host_abi_major == 1 ? &analyzer : NULL;
}
