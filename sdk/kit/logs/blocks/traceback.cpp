// One Python exception: its frames, its line, and the lines of its message.
#include <algorithm>

#include "../quotation.hpp"
#include "grammar.hpp"

namespace npudiag::kit::logs {
namespace {

constexpr std::string_view traceback_words = "Traceback (most recent call last)";
constexpr std::size_t most_frames = 96;

bool is_in_name(char c) { return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_' || c == '.'; }

// Exception groups and rich draw lines round the text.
std::string_view without_border(std::string_view text) {
    while (take(text, "| ") || take(text, "+ ") || take(text, "│")) text = trim(text);
    return text;
}

struct ExceptionLine {
    std::string_view name{};
    std::string_view message{};
};

// What stands above a line that may be an exception's.
enum class Below : std::uint8_t { nothing, frames, raise };

bool is_usual_class(std::string_view name) {
    return name != "Error" && std::ranges::any_of(Words{"Error", "Exception", "Interrupt", "Exit", "ExceptionGroup"},
                                                  [&](std::string_view end) { return name.ends_with(end); });
}

// With no space after its colon, another name may be a function's in a plog.
bool is_common_class(std::string_view name) {
    return std::ranges::count(Words{"RuntimeError", "ValueError", "TypeError", "AssertionError", "AttributeError",
                                    "ImportError", "ModuleNotFoundError", "OSError", "KeyError", "IndexError"},
                              name) > 0;
}

// MindSpore gives the reason under a heading such as `- Kernel error:`.
bool is_heading_of_reason(std::string_view text) {
    return text.starts_with("- ") && !text.starts_with("- Ascend Error") &&
           (text.ends_with("essage:") || text.ends_with("rror:") || text.ends_with("failed:"));
}

// Another process's line may come between, so a plain word counts only straight below `raise`.
bool may_be_class(std::string_view name, Below below) {
    const bool is_mixed_case = is_upper(name[0]) && std::ranges::any_of(name, [](char c) { return c >= 'a'; });
    if (!is_mixed_case || name == "Warning") return false;
    return below == Below::raise || std::ranges::any_of(Words{"Timeout", "Expired", "Iteration", "Found", "Failed",
                                                              "Failure", "Warning", "Empty", "Unsupported"},
                                                        [&](std::string_view end) { return name.ends_with(end); });
}

std::optional<ExceptionLine> exception_in(std::string_view text, Below below) {
    const bool has_frames = below != Below::nothing;
    // Paddle's word of a signal.
    if (text.starts_with("FatalError: `")) return std::nullopt;
    const std::string_view path = take_while(text, is_in_name);
    std::string_view name = path.substr(path.rfind('.') + 1);
    // ray.exceptions.RayTaskError(ValueError): ...
    if (name == "RayTaskError" && contains(text, ")")) text.remove_prefix(text.find(')') + 1);
    const bool has_colon = text == ":"
                               ? take(text, ":")
                               : take(text, ": ") || take(text, "：") || (is_common_class(name) && take(text, ":"));
    if (name.empty() || is_digit(path[0]) || !(has_colon || text.empty())) return std::nullopt;
    const auto ends_as = [&](Words endings) {
        return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
    };
    const bool is_usual =
        is_usual_class(name) && (has_frames || (has_colon && name != "Exception") || name == "KeyboardInterrupt");
    const bool is_other =
        has_frames && carried_codes(std::string(name) + ':').empty() &&
        (path != name ? is_upper(name[0]) || ends_as({"error", "timeout"}) : may_be_class(name, below));
    // With no frames above it, a dotted name may be a logger's.
    const bool is_of_error_module =
        path != name && has_colon && is_upper(name[0]) &&
        (has_any(path, {".exc.", "exceptions.", "errors."}) || ends_as({"Fail", "Invalid"}));
    if (!is_usual && !is_other && !is_of_error_module && path != "socket.gaierror") return std::nullopt;
    return ExceptionLine{name, trim(text)};
}

bool is_rule_or_stock(std::string_view text) {
    return text.find_first_not_of("-=*/^~#_ ") == npos ||
           starts_with_any(text,
                           {"///-", "╰─", "Since the operator is called", "Note: ASCEND_LAUNCH", "[INFO]", "frame #",
                            "Exception raised from", "File ", "[Error]:", "In user code", "- C++ Call Stack",
                            "- Ascend Error", "- Framework", "mindspore/c", "(Please search"}) ||
           text.ends_with("encounters error:");
}

// A dump of running threads has no comma before the function.
bool is_frame_of_exception(std::string_view text) {
    const std::optional<Frame> frame = text.starts_with("File \"") ? python_frame_in(text) : std::nullopt;
    return frame && (frame->function.empty() || contains(text, ", in "));
}

// A framework that is checked out beside the main script, the outermost frame, is the user's to edit.
void mark_own_project(std::vector<Frame>& stack) {
    if (stack.empty() || stack[0].library) return;
    const std::string folder = stack[0].file.substr(0, stack[0].file.rfind('/') + 1);
    if (std::ranges::count(folder, '/') < 3) return;
    for (Frame& frame : stack) {
        if (frame.file.starts_with(folder) && !has_any(frame.file, {"-packages/", "/lib/python"}))
            frame.library = false;
    }
}

class Traceback : public Grammar {
public:
    Traceback(const Said& line, std::string_view above, bool is_below_logged)
        : level_(line.level), is_below_logged_(is_below_logged) {
        block.kind = BlockKind::traceback;
        const std::string header =
            std::string(above) + ' ' + std::string(line.text.substr(0, find_part(line.text, traceback_words)));
        block.is_chained = has_any(above, {"During handling of the above", "was the direct cause of"});
        is_harmless = line.level == LogLevel::warning || line.level == LogLevel::info ||
                      has_any(header, {"Exception ignored ", "--- Logging error ---", "Error in atexit"});
        // A warning may quote a traceback, but mostly it is only the line that came before.
        is_below_warning_ = contains(header, "Warning: ") && contains(line.text, traceback_words) &&
                            (!line.text.starts_with(traceback_words) || above.ends_with(':'));
        // IPython puts the class before the header.
        ends_process =
            !is_harmless && has_any(header, {"Error   ", "Exception   ", "failed to start", "encountered a fatal error",
                                             "hit an exception", "Error executing job with"});
        // torch's hook puts the rank before an exception that nothing caught.
        block.is_fatal = ends_process || (line.message.tag.starts_with("rank") && line.level == LogLevel::none) ||
                         (above.starts_with("Process ") && above.ends_with(':'));
        const std::size_t words = find_part(line.text, traceback_words);
        // The stack of a thread that is still running.
        is_dump_ = words == npos && line.level == LogLevel::none && has_any(above, {"Thread", "thread", "Stack "});
        if (words != npos && words > 0 && !has_any(line.text.substr(0, words), {"xception", "rror", "Original"}))
            prefix_ = line.text.substr(0, words);
        state(line, line.text);
        if (ends_process) block.text = trim(above.empty() ? std::string_view(header) : above);
        if (words == npos) take_line(line);
    }

    Taken take_line(const Said& line) override {
        std::string_view text = without_border(without_prefix(line.text));
        if (!block.exception.empty()) return take_message_line(line, text);
        if (line.text.starts_with("│") && take_boxed_line(text)) return Taken::yes;
        if (std::optional<Frame> frame = python_frame_in(text)) {
            add_frame(std::move(*frame));
            // In case the log is cut below it.
            block.evidence = line.message.evidence(utf8_prefix(text, 96));
            awaits_source_ = true;
            is_interrupted_ = false;
            return Taken::yes;
        }
        const bool is_source = std::exchange(awaits_source_, false) && line.message.is_indented;
        if (contains(line.message.original.substr(0, 512), quotation_start) && line.message.piece == 0) {
            set_exception(line, "RuntimeError", text.substr(0, text.rfind(quotation_end)));
            block.clarity = Clarity::relay;
        } else if (const auto exception = is_source ? std::nullopt : exception_in(text, below(line))) {
            set_exception(line, exception->name, exception->message);
        } else if (is_source) {
            block.stack.back().snippet = utf8_prefix(text, 200);
            block.stack.back().snippet_first_line = block.stack.back().line;
        } else if (!line.message.is_indented && !contains(text, traceback_words) && !is_rule_or_stock(text)) {
            is_interrupted_ = true;
            return Taken::maybe;
        }
        return Taken::yes;
    }

    void finish() override {
        mark_own_project(block.stack);
        std::ranges::reverse(block.stack);
        if (block.exception.empty()) block.clarity = Clarity::vague;
        if (block.text.empty() && !block.reason.empty()) {
            block.text = std::exchange(block.reason, {});
            block.evidence = std::exchange(block.reason_evidence, {});
            if (block.clarity != Clarity::relay) block.clarity = clarity_of(block.text);
        }
        const bool lost_its_pipe = !block.stack.empty() &&
                                   block.stack[0].file.ends_with("multiprocessing/connection.py") &&
                                   has_any(block.exception, {"EOF", "BrokenPipe", "ConnectionReset"});
        if (lost_its_pipe) block.clarity = Clarity::relay;
        // The compiler's helpers lose their pipe whenever the main process ends.
        const bool is_helper = std::ranges::any_of(block.stack, [](const Frame& frame) {
            return has_any(frame.file, {"tbe/common/repository_manager", "multiprocessing/resource_tracker",
                                        "te_fusion/parallel_compilation"});
        });
        is_harmless = is_harmless || (is_dump_ && block.exception.empty()) || (is_below_warning_ && !block.is_fatal) ||
                      (is_helper && (has_any(block.exception, {"EOF", "Pipe", "Connection", "FileNotFound"}) ||
                                     contains(block.text, "ForkAwareLocal"))) ||
                      (block.exception == "SystemExit" && (block.text.empty() || block.text == "0"));
    }

private:
    // rich draws `/a/run.py:31 in main`, and numbered source lines of which it marks one.
    bool take_boxed_line(std::string_view text) {
        text = trim(text.substr(0, text.rfind("│")));
        if (take(text, "❱ ") && !block.stack.empty()) {
            take_while(text, [](char c) { return is_digit(c) || c == ' '; });
            block.stack.back().snippet = utf8_prefix(without_border(text), 200);
            block.stack.back().snippet_first_line = block.stack.back().line;
        } else if (contains(text.substr(0, text.find(' ')), ".py:") && contains(text, " in ")) {
            if (std::optional<Frame> frame = python_frame_in("File " + std::string(text))) add_frame(std::move(*frame));
        }
        return !text.starts_with("File ");
    }

    Below below(const Said& line) const {
        if (block.stack.empty()) return Below::nothing;
        const bool is_straight_below = !is_interrupted_ && !line.message.is_indented && line.level == level_;
        return is_straight_below && contains(block.stack.back().snippet, "raise") ? Below::raise : Below::frames;
    }

    // An unknown logger's prefix has the same length on each line.
    std::string_view without_prefix(std::string_view text) const {
        const auto is_alike = [](char a, char b) { return a == b || (is_digit(a) && is_digit(b)); };
        const bool has_it = !prefix_.empty() && std::ranges::equal(prefix_, text.substr(0, prefix_.size()), is_alike);
        return has_it ? trim(text.substr(prefix_.size())) : text;
    }

    void add_frame(Frame frame) {
        const bool is_top = frame.function == "<module>" || frame.function == "_run_module_as_main";
        // A package that logs what it caught as it is imported.
        const bool is_of_import =
            frame.function == "<module>" && is_below_logged_ && !block.is_fatal && contains(frame.file, "-packages/");
        if (block.stack.empty() && is_top && level_ == LogLevel::none && !is_of_import) block.is_fatal = true;
        is_harmless =
            is_harmless || (block.stack.empty() && is_of_import && !has_any(frame.file, {"/cli/", "launch", "main"}));
        if (block.stack.size() == most_frames) block.stack.erase(block.stack.begin() + most_frames / 4);
        block.stack.push_back(std::move(frame));
    }

    void set_exception(const Said& line, std::string_view name, std::string_view message) {
        block.exception = name;
        state(line, message.empty() ? name : message);
        if (message.empty()) block.text.clear();
        block.clarity = std::max(clarity_of(message), message.empty() ? Clarity::specific : clarity_of(name));
        if (message.empty() && clarity_of(name) == Clarity::relay) block.clarity = Clarity::relay;
        awaits_reason_ = message.empty() || message.ends_with(':') || message.ends_with("with error") ||
                         message.ends_with("not close!") || message.ends_with("failed") ||
                         contains(message, " validation error for ");
        keep(line);
    }

    Taken take_message_line(const Said& line, std::string_view text) {
        constexpr int most_message_lines = 24;
        if (text.empty()) return Taken::yes;
        // torch_npu ends its messages with their class: `ERR01007 OPS feature not supported`.
        if (find_who(line.message.text) && !contains(text, "ERR99999")) keep(line);
        // A bare exception that another follows, or a new record of the logger, is not this one's message.
        if (++message_lines_ > most_message_lines || python_frame_in(text) || contains(text, traceback_words) ||
            find_who(line.message.text) || (line.level != level_ && !is_under_heading_) ||
            block.clarity == Clarity::relay ||
            has_any(text, {"During handling of the above", "was the direct cause of"}))
            return Taken::no;
        if (starts_with_any(text, {"Exception raised from", "This exception is caused"})) {
            keep(line);
            return Taken::yes;
        }
        if (is_heading_of_reason(text) && block.reason.empty()) {
            awaits_reason_ = is_under_heading_ = true;
            return Taken::yes;
        }
        if (is_rule_or_stock(text)) return Taken::yes;
        is_under_heading_ = false;
        if (!awaits_reason_ && take_rest_of_sentence(line)) return Taken::yes;
        if (open_cann_error(line) || opens_other_programs_block(line)) return Taken::no;
        const bool is_bare =
            block.text.empty() && has_any(block.exception, {"EOF", "Timeout", "Interrupt", "Assertion", "Iteration",
                                                            "Implemented", "Cancelled", "Exit"});
        if (std::exchange(awaits_reason_, false) && !is_bare) {
            give_reason(line, text);
        } else if (!line.message.is_indented && !text.starts_with("[operator <")) {
            keep(line);
            return Taken::no;
        }
        keep(line);
        return Taken::yes;
    }

    LogLevel level_;
    bool is_below_logged_;
    std::string prefix_;
    bool is_dump_ = false;
    bool is_below_warning_ = false;
    bool awaits_source_ = false;
    bool is_interrupted_ = false;  // by another line since the last frame
    bool awaits_reason_ = false;
    bool is_under_heading_ = false;
    int message_lines_ = 0;
};

}  // namespace

bool is_library_file(std::string_view path) {
    return path.starts_with('<') ||
           has_any(path, {"site-packages/", "dist-packages/", "/lib/python", "/lib64/python", "/Ascend/",
                          "/usr/include/", "/vllm/", "/vllm_ascend/", "/sglang/", "/torch/", "/torch_npu/",
                          "/megatron/", "/mindspeed", "/verl/", "/llamafactory/", "/swift/", "python/ray/", "/bin/"});
}

// `File "a.py", line 3, in f`; faulthandler's has no second comma; IPython's is `File a.py:3, in f()`.
std::optional<Frame> python_frame_in(std::string_view text) {
    if (!take(text, "File ")) return std::nullopt;
    const bool is_quoted = take(text, "\"");
    const std::size_t end = is_quoted ? text.find("\", line ") : find_part(text, ".py:");
    if (end == npos) return std::nullopt;
    Frame frame{.file = std::string(text.substr(0, is_quoted ? end : end + 3))};
    text.remove_prefix(end + (is_quoted ? 8 : 4));
    frame.line = static_cast<std::uint32_t>(take_id(text).value_or(0));
    const std::string_view function = after(text, " in ").value_or("");
    frame.function = utf8_prefix(function.substr(0, function.find_first_of("( ")), 100);
    frame.library = is_library_file(frame.file);
    return frame;
}

std::unique_ptr<Grammar> open_traceback(const Said& line, const Above& above) {
    const std::string_view text = without_border(line.text);
    // An indented exception is documentation, unless pytest shows it.
    const bool opens =
        contains(text, traceback_words) || is_frame_of_exception(text) ||
        (exception_in(text, Below::nothing) && (!line.message.is_indented || !line.message.origin.empty())) ||
        (line.message.piece == 0 && contains(line.message.original.substr(0, 512), raised_quotation_start));
    return opens ? std::make_unique<Traceback>(line, above.text, above.is_logged) : nullptr;
}

}  // namespace npudiag::kit::logs
