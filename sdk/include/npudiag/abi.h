/* The npudiag plugin ABI: all that passes between the host and an analyzer. C99, on 64-bit Linux.
 *
 * A plugin is a shared object that exports npudiag_plugin_entry and links nothing of the host.
 *
 * Unless a member says otherwise:
 *  - Text is NUL-terminated and should be UTF-8; reports show other bytes as U+FFFD. Optional text may be NULL.
 *  - Ownership never passes. The host copies what it is given before a call returns, and what it hands out
 *    stays valid until the analyzer's callback returns.
 *  - Services may be called from any thread while the callback runs, and not after it has returned.
 *  - No exception or longjmp may cross the boundary.
 *  - A struct starts with struct_size. Zero the struct, then set that to its sizeof: zero is each member's
 *    default. Structs grow only at the end and have no padding; arrays of them carry a stride.
 *  - Ignore flags that you do not know in what the host hands out.
 *  - Everything here keeps its layout and meaning in every 1.x. A member that came after 1.0 names its version: test
 *    for it with NPUDIAG_HAS, or declare that version in abi_minor. */
#ifndef NPUDIAG_ABI_H
#define NPUDIAG_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NPUDIAG_ABI_MAJOR 1
#define NPUDIAG_ABI_MINOR 1

/* True if the struct behind `pointer`, made by a host or plugin of any version, has `member`. */
#define NPUDIAG_HAS(type, pointer, member) \
    ((pointer)->struct_size >= offsetof(type, member) + sizeof((pointer)->member))

typedef struct npudiag_run npudiag_run;         /* one call of one of the analyzer's callbacks */
typedef struct npudiag_reader npudiag_reader;   /* an open input file; one thread at a time */
typedef struct npudiag_matcher npudiag_matcher; /* a set of literals; may be shared by threads */

/* Codes are fixed-width integers, as an enum's size is the compiler's choice. Treat an unknown one as FAILED.
 * 1 is left unused, so that a callback's `return 1` or `return NPUDIAG_ERROR` (a severity) is a failure too. */
typedef int32_t npudiag_status;
enum {
    NPUDIAG_OK = 0,
    NPUDIAG_FAILED = 2,    /* the work could not be done */
    NPUDIAG_INVALID = 3,   /* the call broke a rule of this header; the analyzer is reported as failed */
    NPUDIAG_BAD_USAGE = 4, /* the user's options are wrong: exit status 2 */
    NPUDIAG_CANCELLED = 5, /* stop soon: a signal, the time limit or a cap */
    NPUDIAG_DAMAGED = 6,   /* input could not be read to its end; the host has told the user, so go on */
    NPUDIAG_NOTHING = 7    /* from scan: the input holds nothing for this analyzer */
};

/* ---- What an analyzer declares ---- */

typedef uint32_t npudiag_severity;
enum { NPUDIAG_SEVERITY_OF_RULE = 0, NPUDIAG_ERROR = 1, NPUDIAG_WARNING = 2, NPUDIAG_NOTE = 3 };

typedef uint32_t npudiag_role;
enum { NPUDIAG_FAULT = 0, NPUDIAG_CAUSE = 1, NPUDIAG_CONSEQUENCE = 2 };

/* A kind of finding, or a code that `npudiag explain` knows. The rules damaged-input and missing-input
 * need no declaration. */
typedef struct npudiag_rule {
    uint32_t struct_size;
    npudiag_severity severity; /* of findings that give none; 0 means error */
    const char* id;            /* never changes once shipped */
    const char* summary;       /* one line */
    const char* explanation;   /* optional: meaning, usual cause, fix; plain text, lines split by \n */
} npudiag_rule;

typedef uint32_t npudiag_option_type;
enum {
    NPUDIAG_OPTION_TEXT = 0,
    NPUDIAG_OPTION_FLAG = 1,    /* reads as "true" or "false" */
    NPUDIAG_OPTION_INTEGER = 2, /* decimal, fits int64_t */
    NPUDIAG_OPTION_NUMBER = 3,  /* finite, for strtod */
    NPUDIAG_OPTION_SIZE = 4,    /* users may write 2GiB; reads as decimal bytes */
    NPUDIAG_OPTION_CHOICE = 5,  /* one of `choices` */
    NPUDIAG_OPTION_PATH = 6     /* reads as absolute; a relative one in YAML counts from that file */
};
enum {
    NPUDIAG_OPTION_REPEATABLE = 1,
    /* When given, the analyzer needs no PATH, and `run` does not fall back on the current folder. */
    NPUDIAG_OPTION_STANDALONE = 2,
    /* Starts the user's commands or edits their files. Only `run` passes it on. When given, it is also
     * STANDALONE, no default time or memory limit applies, and a cancelled analyzer gets time to clean up. */
    NPUDIAG_OPTION_ACTIVE = 4
};

/* Becomes a flag of `npudiag run`, a YAML key and a line of --help. The host checks values by type. */
typedef struct npudiag_option {
    uint32_t struct_size;
    npudiag_option_type type;
    uint64_t flags;
    const char* name; /* lower case, digits and '-' */
    const char* help;
    const char* default_value; /* optional */
    const char* choices;       /* for CHOICE: "ms|ns" */
    const char* value_name;    /* optional, for --help: "DIR" */
} npudiag_option;

/* ---- What an analyzer reports ---- */

enum { NPUDIAG_EVIDENCE_HAS_OFFSET = 1 };

typedef struct npudiag_evidence {
    uint32_t struct_size;
    uint32_t flags;
    const char* file; /* an input file's `path`; in conclude, after its record's `path_prefix` */
    uint64_t line;    /* from 1; 0 if there is none */
    uint64_t offset;  /* of the line, or of the bytes meant; counts only with HAS_OFFSET */
    const char* text; /* optional: the line as logged; text_size bytes, which may include NUL */
    uint64_t text_size;
    uint64_t mark_begin; /* the bytes of `text` that matter; reports cut long lines around them */
    uint64_t mark_size;
    const char* label; /* optional: a few words on the marked bytes */
} npudiag_evidence;

enum {
    NPUDIAG_FRAME_HAS_ADDRESS = 1,
    NPUDIAG_FRAME_LIBRARY = 2, /* not the user's code: reports fold it away */
    NPUDIAG_FRAME_INLINED = 4
};

/* One call of a stack. Every text is optional. */
typedef struct npudiag_frame {
    uint32_t struct_size;
    uint32_t flags;
    const char* function;
    const char* file;
    uint32_t line; /* from 1; 0 if unknown */
    uint32_t column;
    const char* module;
    uint64_t address;
    const char* snippet;         /* source lines around `line`, split by \n */
    uint64_t snippet_first_line; /* the number of the first of them */
} npudiag_frame;

/* A labelled line for people, such as "pc": "0x12c0 = start + 0x23c4". Label inference and limits "note". */
typedef struct npudiag_detail {
    uint64_t struct_size;
    const char* label;
    const char* text;
} npudiag_detail;

typedef uint64_t npudiag_finding_id; /* within one run; 0 is none */
typedef uint64_t npudiag_record_id;  /* the same; a merge gives new ones. Since ABI 1.1 */

typedef struct npudiag_finding {
    uint32_t struct_size;
    npudiag_severity severity;
    npudiag_role role;
    uint32_t flags;      /* none is defined: leave 0 */
    const char* rule;    /* a declared rule's id */
    const char* message; /* what was seen */
    const char* advice;  /* optional: what to do next */
    /* Optional: one or two sentences to open the report. Used if this finding comes first, or if it is as
     * severe as the first and this analyzer is declared `after` that one's. Else the first message is used. */
    const char* verdict;
    uint64_t count;             /* occurrences; 0 means 1 */
    int64_t order;              /* among this analyzer's of one severity and role: lower first, then as reported */
    npudiag_finding_id follows; /* the finding that this one results from */
    const char* facts_json;     /* optional: an object, for programs */
    const char* visuals_json;   /* optional: a list of tables and charts; see the SDK reference */
    const npudiag_evidence* evidence;
    uint32_t evidence_count;
    uint32_t evidence_stride;
    const npudiag_frame* frames; /* innermost first */
    uint32_t frame_count;
    uint32_t frame_stride;
    const npudiag_detail* details;
    uint32_t detail_count;
    uint32_t detail_stride;

    /* Optional, in scan: an object that makes this finding an event too, such as {"role": "root"}. The host adds the
     * rule and the first evidence, and stores it as store_event does. Since ABI 1.1. */
    const char* event_json;
    /* Optional, in conclude: the events that it tells of. The ruling on the first gives it its job and its place, and
     * may make it a note. Of several findings with one first event, the later get only the job. Since ABI 1.1. */
    const npudiag_record_id* events;
    uint64_t event_count;
} npudiag_finding;

/* ---- What the host hands out. It owns these structs: read them through the pointer given ---- */

enum {
    NPUDIAG_FILE_TEXT = 1,       /* its content looks like text; an empty file counts */
    NPUDIAG_FILE_NAMED = 2,      /* given as a PATH itself, not found in a folder */
    NPUDIAG_FILE_COMPRESSED = 4, /* readers undo this; `size_bytes` and `disk_path` are of the packed file */
    NPUDIAG_FILE_NO_LOG = 8      /* text that may only quote errors: source, a document, a data set. Since ABI 1.1 */
};

typedef struct npudiag_file {
    uint32_t struct_size;
    uint32_t flags;
    uint64_t index;        /* files come in byte order of `path` */
    const char* path;      /* for evidence: relative to the PATH given, unique in the run */
    const char* disk_path; /* absolute, for libraries that open files themselves. Never write to it */
    const char* root;      /* absolute: the PATH that it was found under, or the folder of a NAMED file */
    uint64_t size_bytes;
    const unsigned char* head; /* the first bytes of the content: 64, or all of a shorter file */
    uint64_t head_size;
    int64_t modified_s; /* its file's time, in seconds since 1970 UTC; 0 if unknown. Since ABI 1.1 */
} npudiag_file;

/* Valid during the line callback only. The text is not NUL-terminated. */
typedef struct npudiag_line {
    uint64_t struct_size;
    uint64_t number;  /* from 1; only LF ends a line */
    uint64_t offset;  /* of the line's first byte in the text */
    const char* text; /* without LF or CRLF */
    uint64_t text_size;
    const char* before; /* the 4096 bytes above the line (fewer at the top of a file), line ends included */
    uint64_t before_size;
    const uint32_t* literals; /* which of the matcher's literals the line holds: ascending, each once */
    uint64_t literal_count;
} npudiag_line;

typedef uint32_t npudiag_next;
enum {
    NPUDIAG_NEXT_MATCH = 0,
    NPUDIAG_NEXT_LINE = 1, /* also hand over the line below, whatever it holds */
    NPUDIAG_STOP = 2
};
typedef npudiag_next (*npudiag_line_callback)(void* user, const npudiag_line* line);

/* A stored record or finding. Valid during the callback only. */
typedef struct npudiag_record {
    uint64_t struct_size;
    const char* analyzer;
    const char* kind;              /* of a finding: its rule */
    const char* json;              /* of a finding: as in the JSON report, less "id" and "follows" */
    const char* node;              /* the machine, by --node or merge; else "" */
    const char* path_prefix;       /* goes before each input path in `json`: "" or, after a merge, "NODE/" */
    npudiag_finding_id finding_id; /* 0 for a record */
    npudiag_record_id id;          /* 0 for a finding. Since ABI 1.1 */
} npudiag_record;

/* Return NPUDIAG_NEXT_MATCH for the next one, or NPUDIAG_STOP. */
typedef npudiag_next (*npudiag_record_callback)(void* user, const npudiag_record* record);

typedef uint32_t npudiag_log_level;
enum {
    NPUDIAG_LOG_DEBUG = 0,
    NPUDIAG_LOG_INFO = 1,   /* shown with --verbose */
    NPUDIAG_LOG_NOTICE = 2, /* a step that the user waits for; shown unless --quiet */
    NPUDIAG_LOG_WARNING = 3
};

/* The host's services. The table lives as long as the plugin is loaded. Callbacks given to a service run on
 * the calling thread, before it returns, and may call other services. */
typedef struct npudiag_host {
    uint32_t struct_size;
    uint16_t abi_major;
    uint16_t abi_minor;

    /* The index-th value of an option, else its default; NULL past the last. An undeclared name is INVALID. */
    const char* (*option)(npudiag_run* run, const char* name, uint64_t index);
    /* Non-zero if the user set the option. */
    int32_t (*option_given)(npudiag_run* run, const char* name);
    /* How many threads the analyzer may keep busy: 1 or more. */
    uint32_t (*jobs)(npudiag_run* run);
    /* Folders of data such as rule packs: the installation's, then the user's. NULL past the last. */
    const char* (*data_folder)(npudiag_run* run, uint64_t index);
    /* OUT/<analyzer>, absolute, made by the first call; NULL if it cannot be. Scan and conclude only. Its files
     * become the report's artifacts; those named *.partial are unfinished, and the host removes them. */
    const char* (*output_folder)(npudiag_run* run);

    /* The input. Only scan has any. `file` gives NULL past the last. */
    uint64_t (*file_count)(npudiag_run* run);
    const npudiag_file* (*file)(npudiag_run* run, uint64_t index);
    /* Opens a file's content as bytes. Gives DAMAGED if it cannot, and then there is no reader to close. Close
     * every reader before scan returns. */
    npudiag_status (*open)(npudiag_run* run, uint64_t file_index, npudiag_reader** reader);
    /* Reads `size` bytes at `offset`; fewer only at the end, or with DAMAGED or CANCELLED. Going backwards in a
     * COMPRESSED file is slow. */
    npudiag_status (*read)(npudiag_reader* reader, uint64_t offset, void* buffer, uint64_t size, uint64_t* size_read);
    void (*close)(npudiag_reader* reader);

    /* Prepares a search for lines that hold any of the literals: case matters, and none may be empty or hold
     * LF. Longer ones are faster; under 5 bytes costs most. The host frees it when scan returns. Make all matchers
     * before the first search: it may wait while the host reads the logs once for every analyzer's literals, and a
     * later matcher costs a pass of its own. */
    npudiag_status (*make_matcher)(npudiag_run* run, const char* const* literals, uint64_t count,
                                   const npudiag_matcher** matcher);
    /* Hands over the matching lines of a file in order; with a NULL matcher, every line. Text in another
     * encoding arrives as UTF-8, a paste's no-break spaces as spaces, and a line longer than --max-line-length in
     * pieces. Gives OK (also after STOP), DAMAGED or CANCELLED. */
    npudiag_status (*search)(npudiag_run* run, uint64_t file_index, const npudiag_matcher* matcher,
                             npudiag_line_callback callback, void* user);

    /* Adds a rule that is known only at run time, or replaces one of that id. */
    npudiag_status (*declare_rule)(npudiag_run* run, const npudiag_rule* rule);
    /* Records a finding, which outlives a later crash. Scan and conclude only. `id` may be NULL. Gives INVALID
     * for an undeclared rule or bad JSON, and CANCELLED past the cap on findings. */
    npudiag_status (*report)(npudiag_run* run, const npudiag_finding* finding, npudiag_finding_id* id);
    /* Says that one finding results from another; either may be another analyzer's. The last word counts. */
    npudiag_status (*link)(npudiag_run* run, npudiag_finding_id follower, npudiag_finding_id cause);
    /* A sentence on the analysis itself, such as what could not be checked. Repeats count once. */
    npudiag_status (*remark)(npudiag_run* run, const char* text);
    /* Keeps a JSON value in run.db for conclude. What scan stores is all that `merge` carries over. */
    npudiag_status (*store)(npudiag_run* run, const char* kind, const char* json);

    /* Conclude only: what all scans, and the concludes before this one, stored; by analyzer, then node, then as
     * stored. NULL for `analyzer`, `kind` or `rule` means any. An absent analyzer simply has none. */
    npudiag_status (*read_records)(npudiag_run* run, const char* analyzer, const char* kind,
                                   npudiag_record_callback callback, void* user);
    npudiag_status (*read_findings)(npudiag_run* run, const char* analyzer, const char* rule,
                                    npudiag_record_callback callback, void* user);

    /* One line on standard error. */
    void (*log)(npudiag_run* run, npudiag_log_level level, const char* text);
    /* Shown only on a terminal; cheap enough to call for each item. `total` is 0 if unknown. Without this, the
     * host shows how much has been read. */
    void (*progress)(npudiag_run* run, uint64_t done, uint64_t total, const char* what);
    /* Non-zero once the callback should clean up and return CANCELLED. Soon after, it is killed. */
    int32_t (*cancelled)(npudiag_run* run);
    /* The reason that the user sees when the callback returns FAILED or BAD_USAGE. The first one counts. */
    void (*set_error)(npudiag_run* run, const char* text);

    /* ---- Since ABI 1.1 ---- */

    /* As `store`, for an object that says "this happened" in the keys that docs/events.md gives; it may have others
     * too. An analyzer that judges rules on each: its job, its place and what it follows from. Scan only. */
    npudiag_status (*store_event)(npudiag_run* run, const char* kind, const char* json);
    /* As `read_records`, for the events of one analyzer or of all. */
    npudiag_status (*read_events)(npudiag_run* run, const char* analyzer, npudiag_record_callback callback, void* user);
    /* The job that the report is to be about: "latest", "all", or a number from 1. */
    const char* (*wanted_job)(npudiag_run* run);
    /* Gives `pattern` with each {name} filled from an object of texts and numbers; NULL if that is no object. Use the
     * result whole, wherever a text is taken: the host keeps what it was made from, to put it into other languages.
     * A member "@zh" is the pattern in Chinese, for one that no catalogue can hold, such as a user's own. */
    const char* (*say)(npudiag_run* run, const char* pattern, const char* arguments_json);
    /* Says which files a matcher is meant for; else the host expects it on every log. It changes only the speed: see
     * make_matcher. Call it before the first search. */
    npudiag_status (*expect_search)(npudiag_run* run, const npudiag_matcher* matcher, const uint64_t* file_indexes,
                                    uint64_t count);
    /* A text in the user's language, for a file that the analyzer writes. Never report or store the result: findings
     * are put into a language when they are shown. */
    const char* (*in_language)(npudiag_run* run, const char* text);
    /* The size of the text that `search` goes through, which is not the file's if that is compressed, in UTF-16 or an
     * export. It counts as a search, and may cost a pass over such a file. */
    uint64_t (*text_size)(npudiag_run* run, uint64_t file_index);
    /* Whether an analyzer of that name takes part in this run. */
    int32_t (*has_analyzer)(npudiag_run* run, const char* name);
    /* How deep the values of a JSON file in the input may be nested: --max-json-depth. */
    uint64_t (*most_json_depth)(npudiag_run* run);
} npudiag_host;

/* ---- The analyzer ---- */

/* Each callback runs on the main thread, as a rule in a process of its own: keep nothing in memory between
 * them. Leave SIGTERM, SIGHUP and SIGALRM to the host. Standard output goes to standard error.
 * It returns OK, NOTHING, CANCELLED, or after set_error FAILED or BAD_USAGE. Anything else, DAMAGED too, fails. */
typedef npudiag_status (*npudiag_callback)(const npudiag_host* host, npudiag_run* run);

/* It, and all that it points to, must last while the plugin is loaded. */
typedef struct npudiag_analyzer {
    uint32_t struct_size;
    uint16_t abi_major;  /* NPUDIAG_ABI_MAJOR */
    uint16_t abi_minor;  /* the oldest minor version that it can run on, as a rule 0; an older host refuses it */
    const char* name;    /* lower case, digits and '-' */
    const char* version; /* the analyzer's own */
    const char* summary; /* one line */
    const char* help;    /* optional: more, for `npudiag run NAME --help` */
    const char* after;   /* optional: "a,b", analyzers that conclude before this one if they are present */
    const npudiag_option* options;
    uint32_t option_count;
    uint32_t option_stride;
    const npudiag_rule* rules;
    uint32_t rule_count;
    uint32_t rule_stride;

    /* Optional. Before any work: gives BAD_USAGE if the options, or files that they name, are wrong. */
    npudiag_callback validate;
    /* Reads the input, and stores records and findings. Damaged input is a finding, not a failure. */
    npudiag_callback scan;
    /* Optional. Reads what is stored, unless this analyzer's scan found NOTHING. It runs again after a merge,
     * so whatever spans files or machines belongs here. One of scan and conclude must be given. */
    npudiag_callback conclude;
    /* Optional, for `npudiag explain ID`: calls declare_rule for ids beyond `rules`. The host shows those equal
     * to `id`, ignoring case, and suggests the nearest of the others. */
    npudiag_status (*explain)(const npudiag_host* host, npudiag_run* run, const char* id);

    /* Optional: as `after`, for analyzers that also run whenever this one does, if they are installed. One that stores
     * events needs "judge". Since ABI 1.1. */
    const char* needs;
    /* Not 0 if `validate` has nothing to refuse while no option is given and the user has no data folder. It is then
     * not called, which saves a process. Since ABI 1.1. */
    uint64_t defaults_are_valid;
    /* Optional: "a,b", kinds of record, of any analyzer. Where the run has none of them, `conclude` has nothing to do
     * and is not called, which saves a process. Since ABI 1.1. */
    const char* concludes_from;
} npudiag_analyzer;

/* The one export. Called once in each process, with the host's version. It should only return the declaration;
 * NULL declines this host. */
__attribute__((visibility("default"))) const npudiag_analyzer* npudiag_plugin_entry(uint32_t host_abi_major,
                                                                                    uint32_t host_abi_minor);

#ifdef __cplusplus
}
#endif

#endif
