/* ABI 1.0 as numbers and types. It must compile against every later header: add to it, and change nothing. */
#pragma GCC diagnostic error "-Wpadded"
#include <npudiag/abi.h>

#define SAME(one, other) __builtin_types_compatible_p(one, other)
#define CONSTANT(name, value) _Static_assert((name) == (value), #name " changed")
#define TYPE(name, ...) _Static_assert(SAME(name, __typeof__(__VA_ARGS__)), #name " changed")
/* Only a later minor version may grow a struct. */
#define STRUCT(name, size)                                                                     \
    _Static_assert(sizeof(name) == (size) || (NPUDIAG_ABI_MINOR > 0 && sizeof(name) > (size)), \
                   #name " changed its size")
#define MEMBER(name, member, offset, ...)                                                                    \
    _Static_assert(                                                                                          \
        offsetof(name, member) == (offset) && SAME(__typeof__(((name*)0)->member), __typeof__(__VA_ARGS__)), \
        #name "." #member " changed")

CONSTANT(NPUDIAG_ABI_MAJOR, 1);
CONSTANT(NPUDIAG_OK, 0);
CONSTANT(NPUDIAG_FAILED, 2);
CONSTANT(NPUDIAG_INVALID, 3);
CONSTANT(NPUDIAG_BAD_USAGE, 4);
CONSTANT(NPUDIAG_CANCELLED, 5);
CONSTANT(NPUDIAG_DAMAGED, 6);
CONSTANT(NPUDIAG_NOTHING, 7);
CONSTANT(NPUDIAG_SEVERITY_OF_RULE, 0);
CONSTANT(NPUDIAG_ERROR, 1);
CONSTANT(NPUDIAG_WARNING, 2);
CONSTANT(NPUDIAG_NOTE, 3);
CONSTANT(NPUDIAG_FAULT, 0);
CONSTANT(NPUDIAG_CAUSE, 1);
CONSTANT(NPUDIAG_CONSEQUENCE, 2);
CONSTANT(NPUDIAG_OPTION_TEXT, 0);
CONSTANT(NPUDIAG_OPTION_FLAG, 1);
CONSTANT(NPUDIAG_OPTION_INTEGER, 2);
CONSTANT(NPUDIAG_OPTION_NUMBER, 3);
CONSTANT(NPUDIAG_OPTION_SIZE, 4);
CONSTANT(NPUDIAG_OPTION_CHOICE, 5);
CONSTANT(NPUDIAG_OPTION_PATH, 6);
CONSTANT(NPUDIAG_OPTION_REPEATABLE, 1);
CONSTANT(NPUDIAG_OPTION_STANDALONE, 2);
CONSTANT(NPUDIAG_OPTION_ACTIVE, 4);
CONSTANT(NPUDIAG_EVIDENCE_HAS_OFFSET, 1);
CONSTANT(NPUDIAG_FRAME_HAS_ADDRESS, 1);
CONSTANT(NPUDIAG_FRAME_LIBRARY, 2);
CONSTANT(NPUDIAG_FRAME_INLINED, 4);
CONSTANT(NPUDIAG_FILE_TEXT, 1);
CONSTANT(NPUDIAG_FILE_NAMED, 2);
CONSTANT(NPUDIAG_FILE_COMPRESSED, 4);
CONSTANT(NPUDIAG_NEXT_MATCH, 0);
CONSTANT(NPUDIAG_NEXT_LINE, 1);
CONSTANT(NPUDIAG_STOP, 2);
CONSTANT(NPUDIAG_LOG_DEBUG, 0);
CONSTANT(NPUDIAG_LOG_INFO, 1);
CONSTANT(NPUDIAG_LOG_NOTICE, 2);
CONSTANT(NPUDIAG_LOG_WARNING, 3);

TYPE(npudiag_status, int32_t);
TYPE(npudiag_severity, uint32_t);
TYPE(npudiag_role, uint32_t);
TYPE(npudiag_option_type, uint32_t);
TYPE(npudiag_finding_id, uint64_t);
TYPE(npudiag_next, uint32_t);
TYPE(npudiag_log_level, uint32_t);
TYPE(npudiag_line_callback, npudiag_next (*)(void*, const npudiag_line*));
TYPE(npudiag_record_callback, npudiag_next (*)(void*, const npudiag_record*));
TYPE(npudiag_callback, npudiag_status (*)(const npudiag_host*, npudiag_run*));
TYPE(__typeof__(&npudiag_plugin_entry), const npudiag_analyzer* (*)(uint32_t, uint32_t));

STRUCT(npudiag_rule, 32);
MEMBER(npudiag_rule, struct_size, 0, uint32_t);
MEMBER(npudiag_rule, severity, 4, npudiag_severity);
MEMBER(npudiag_rule, id, 8, const char*);
MEMBER(npudiag_rule, summary, 16, const char*);
MEMBER(npudiag_rule, explanation, 24, const char*);

STRUCT(npudiag_option, 56);
MEMBER(npudiag_option, struct_size, 0, uint32_t);
MEMBER(npudiag_option, type, 4, npudiag_option_type);
MEMBER(npudiag_option, flags, 8, uint64_t);
MEMBER(npudiag_option, name, 16, const char*);
MEMBER(npudiag_option, help, 24, const char*);
MEMBER(npudiag_option, default_value, 32, const char*);
MEMBER(npudiag_option, choices, 40, const char*);
MEMBER(npudiag_option, value_name, 48, const char*);

STRUCT(npudiag_evidence, 72);
MEMBER(npudiag_evidence, struct_size, 0, uint32_t);
MEMBER(npudiag_evidence, flags, 4, uint32_t);
MEMBER(npudiag_evidence, file, 8, const char*);
MEMBER(npudiag_evidence, line, 16, uint64_t);
MEMBER(npudiag_evidence, offset, 24, uint64_t);
MEMBER(npudiag_evidence, text, 32, const char*);
MEMBER(npudiag_evidence, text_size, 40, uint64_t);
MEMBER(npudiag_evidence, mark_begin, 48, uint64_t);
MEMBER(npudiag_evidence, mark_size, 56, uint64_t);
MEMBER(npudiag_evidence, label, 64, const char*);

STRUCT(npudiag_frame, 64);
MEMBER(npudiag_frame, struct_size, 0, uint32_t);
MEMBER(npudiag_frame, flags, 4, uint32_t);
MEMBER(npudiag_frame, function, 8, const char*);
MEMBER(npudiag_frame, file, 16, const char*);
MEMBER(npudiag_frame, line, 24, uint32_t);
MEMBER(npudiag_frame, column, 28, uint32_t);
MEMBER(npudiag_frame, module, 32, const char*);
MEMBER(npudiag_frame, address, 40, uint64_t);
MEMBER(npudiag_frame, snippet, 48, const char*);
MEMBER(npudiag_frame, snippet_first_line, 56, uint64_t);

STRUCT(npudiag_detail, 24);
MEMBER(npudiag_detail, struct_size, 0, uint64_t);
MEMBER(npudiag_detail, label, 8, const char*);
MEMBER(npudiag_detail, text, 16, const char*);

STRUCT(npudiag_finding, 136);
MEMBER(npudiag_finding, struct_size, 0, uint32_t);
MEMBER(npudiag_finding, severity, 4, npudiag_severity);
MEMBER(npudiag_finding, role, 8, npudiag_role);
MEMBER(npudiag_finding, flags, 12, uint32_t);
MEMBER(npudiag_finding, rule, 16, const char*);
MEMBER(npudiag_finding, message, 24, const char*);
MEMBER(npudiag_finding, advice, 32, const char*);
MEMBER(npudiag_finding, verdict, 40, const char*);
MEMBER(npudiag_finding, count, 48, uint64_t);
MEMBER(npudiag_finding, order, 56, int64_t);
MEMBER(npudiag_finding, follows, 64, npudiag_finding_id);
MEMBER(npudiag_finding, facts_json, 72, const char*);
MEMBER(npudiag_finding, visuals_json, 80, const char*);
MEMBER(npudiag_finding, evidence, 88, const npudiag_evidence*);
MEMBER(npudiag_finding, evidence_count, 96, uint32_t);
MEMBER(npudiag_finding, evidence_stride, 100, uint32_t);
MEMBER(npudiag_finding, frames, 104, const npudiag_frame*);
MEMBER(npudiag_finding, frame_count, 112, uint32_t);
MEMBER(npudiag_finding, frame_stride, 116, uint32_t);
MEMBER(npudiag_finding, details, 120, const npudiag_detail*);
MEMBER(npudiag_finding, detail_count, 128, uint32_t);
MEMBER(npudiag_finding, detail_stride, 132, uint32_t);

STRUCT(npudiag_file, 64);
MEMBER(npudiag_file, struct_size, 0, uint32_t);
MEMBER(npudiag_file, flags, 4, uint32_t);
MEMBER(npudiag_file, index, 8, uint64_t);
MEMBER(npudiag_file, path, 16, const char*);
MEMBER(npudiag_file, disk_path, 24, const char*);
MEMBER(npudiag_file, root, 32, const char*);
MEMBER(npudiag_file, size_bytes, 40, uint64_t);
MEMBER(npudiag_file, head, 48, const unsigned char*);
MEMBER(npudiag_file, head_size, 56, uint64_t);

STRUCT(npudiag_line, 72);
MEMBER(npudiag_line, struct_size, 0, uint64_t);
MEMBER(npudiag_line, number, 8, uint64_t);
MEMBER(npudiag_line, offset, 16, uint64_t);
MEMBER(npudiag_line, text, 24, const char*);
MEMBER(npudiag_line, text_size, 32, uint64_t);
MEMBER(npudiag_line, before, 40, const char*);
MEMBER(npudiag_line, before_size, 48, uint64_t);
MEMBER(npudiag_line, literals, 56, const uint32_t*);
MEMBER(npudiag_line, literal_count, 64, uint64_t);

STRUCT(npudiag_record, 56);
MEMBER(npudiag_record, struct_size, 0, uint64_t);
MEMBER(npudiag_record, analyzer, 8, const char*);
MEMBER(npudiag_record, kind, 16, const char*);
MEMBER(npudiag_record, json, 24, const char*);
MEMBER(npudiag_record, node, 32, const char*);
MEMBER(npudiag_record, path_prefix, 40, const char*);
MEMBER(npudiag_record, finding_id, 48, npudiag_finding_id);

STRUCT(npudiag_host, 192);
MEMBER(npudiag_host, struct_size, 0, uint32_t);
MEMBER(npudiag_host, abi_major, 4, uint16_t);
MEMBER(npudiag_host, abi_minor, 6, uint16_t);
MEMBER(npudiag_host, option, 8, const char* (*)(npudiag_run*, const char*, uint64_t));
MEMBER(npudiag_host, option_given, 16, int32_t (*)(npudiag_run*, const char*));
MEMBER(npudiag_host, jobs, 24, uint32_t (*)(npudiag_run*));
MEMBER(npudiag_host, data_folder, 32, const char* (*)(npudiag_run*, uint64_t));
MEMBER(npudiag_host, output_folder, 40, const char* (*)(npudiag_run*));
MEMBER(npudiag_host, file_count, 48, uint64_t (*)(npudiag_run*));
MEMBER(npudiag_host, file, 56, const npudiag_file* (*)(npudiag_run*, uint64_t));
MEMBER(npudiag_host, open, 64, npudiag_status (*)(npudiag_run*, uint64_t, npudiag_reader**));
MEMBER(npudiag_host, read, 72, npudiag_status (*)(npudiag_reader*, uint64_t, void*, uint64_t, uint64_t*));
MEMBER(npudiag_host, close, 80, void (*)(npudiag_reader*));
MEMBER(npudiag_host, make_matcher, 88,
       npudiag_status (*)(npudiag_run*, const char* const*, uint64_t, const npudiag_matcher**));
MEMBER(npudiag_host, search, 96,
       npudiag_status (*)(npudiag_run*, uint64_t, const npudiag_matcher*, npudiag_line_callback, void*));
MEMBER(npudiag_host, declare_rule, 104, npudiag_status (*)(npudiag_run*, const npudiag_rule*));
MEMBER(npudiag_host, report, 112, npudiag_status (*)(npudiag_run*, const npudiag_finding*, npudiag_finding_id*));
MEMBER(npudiag_host, link, 120, npudiag_status (*)(npudiag_run*, npudiag_finding_id, npudiag_finding_id));
MEMBER(npudiag_host, remark, 128, npudiag_status (*)(npudiag_run*, const char*));
MEMBER(npudiag_host, store, 136, npudiag_status (*)(npudiag_run*, const char*, const char*));
MEMBER(npudiag_host, read_records, 144,
       npudiag_status (*)(npudiag_run*, const char*, const char*, npudiag_record_callback, void*));
MEMBER(npudiag_host, read_findings, 152,
       npudiag_status (*)(npudiag_run*, const char*, const char*, npudiag_record_callback, void*));
MEMBER(npudiag_host, log, 160, void (*)(npudiag_run*, npudiag_log_level, const char*));
MEMBER(npudiag_host, progress, 168, void (*)(npudiag_run*, uint64_t, uint64_t, const char*));
MEMBER(npudiag_host, cancelled, 176, int32_t (*)(npudiag_run*));
MEMBER(npudiag_host, set_error, 184, void (*)(npudiag_run*, const char*));

STRUCT(npudiag_analyzer, 112);
MEMBER(npudiag_analyzer, struct_size, 0, uint32_t);
MEMBER(npudiag_analyzer, abi_major, 4, uint16_t);
MEMBER(npudiag_analyzer, abi_minor, 6, uint16_t);
MEMBER(npudiag_analyzer, name, 8, const char*);
MEMBER(npudiag_analyzer, version, 16, const char*);
MEMBER(npudiag_analyzer, summary, 24, const char*);
MEMBER(npudiag_analyzer, help, 32, const char*);
MEMBER(npudiag_analyzer, after, 40, const char*);
MEMBER(npudiag_analyzer, options, 48, const npudiag_option*);
MEMBER(npudiag_analyzer, option_count, 56, uint32_t);
MEMBER(npudiag_analyzer, option_stride, 60, uint32_t);
MEMBER(npudiag_analyzer, rules, 64, const npudiag_rule*);
MEMBER(npudiag_analyzer, rule_count, 72, uint32_t);
MEMBER(npudiag_analyzer, rule_stride, 76, uint32_t);
MEMBER(npudiag_analyzer, validate, 80, npudiag_callback);
MEMBER(npudiag_analyzer, scan, 88, npudiag_callback);
MEMBER(npudiag_analyzer, conclude, 96, npudiag_callback);
MEMBER(npudiag_analyzer, explain, 104, npudiag_status (*)(const npudiag_host*, npudiag_run*, const char*));

#if NPUDIAG_ABI_MINOR >= 1 && NPUDIAG_ABI_MINOR < 999 /* the tests make that version up from 1.0 */
CONSTANT(NPUDIAG_FILE_NO_LOG, 8);
TYPE(npudiag_record_id, uint64_t);
MEMBER(npudiag_finding, event_json, 136, const char*);
MEMBER(npudiag_finding, events, 144, const npudiag_record_id*);
MEMBER(npudiag_finding, event_count, 152, uint64_t);
MEMBER(npudiag_file, modified_s, 64, int64_t);
MEMBER(npudiag_record, id, 56, npudiag_record_id);
MEMBER(npudiag_host, store_event, 192, npudiag_status (*)(npudiag_run*, const char*, const char*));
MEMBER(npudiag_host, read_events, 200, npudiag_status (*)(npudiag_run*, const char*, npudiag_record_callback, void*));
MEMBER(npudiag_host, wanted_job, 208, const char* (*)(npudiag_run*));
MEMBER(npudiag_host, say, 216, const char* (*)(npudiag_run*, const char*, const char*));
MEMBER(npudiag_host, expect_search, 224,
       npudiag_status (*)(npudiag_run*, const npudiag_matcher*, const uint64_t*, uint64_t));
MEMBER(npudiag_host, in_language, 232, const char* (*)(npudiag_run*, const char*));
MEMBER(npudiag_host, text_size, 240, uint64_t (*)(npudiag_run*, uint64_t));
MEMBER(npudiag_host, has_analyzer, 248, int32_t (*)(npudiag_run*, const char*));
MEMBER(npudiag_host, most_json_depth, 256, uint64_t (*)(npudiag_run*));
MEMBER(npudiag_analyzer, needs, 112, const char*);
MEMBER(npudiag_analyzer, defaults_are_valid, 120, uint64_t);
MEMBER(npudiag_analyzer, concludes_from, 128, const char*);
#endif
