#include "logs/log_parser.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "npudiag/kit/text.hpp"
#include "stacks/frame_kinds.hpp"

namespace npudiag::npuchk {
namespace {

constexpr std::size_t most_listed_leaks = 64;
constexpr std::size_t most_not_modelled = 8;
// An error stands next to its access line, so the latest few of a block are enough.
constexpr std::size_t most_access_bytes = 16U << 10U;

// Inlined, each comparison is a few instructions in place of a call to memcmp.
[[gnu::always_inline]] inline bool take_prefix(std::string_view& text, std::string_view prefix) {
    if (text.size() < prefix.size() || std::memcmp(text.data(), prefix.data(), prefix.size()) != 0) return false;
    text.remove_prefix(prefix.size());
    return true;
}

Evidence kept_line(const Line& line) { return {{}, line.number, std::string(line.text), line.offset}; }

// The pieces of a line with lone CRs share its number.
bool is_above(const Evidence& a, const Evidence& b) { return std::tie(a.line, a.offset) < std::tie(b.line, b.offset); }

std::string_view intrinsic_of(std::string_view instruction) {
    take_prefix(instruction, "### ");
    return kit::trim(instruction.substr(0, instruction.find('(')));
}

bool is_overrun(const ErrorLine& error) {
    return error.error_class == "ErrorRead3" || error.error_class == "ErrorWrite2";
}

// Line::before is as the file has it.
std::string_view without_cr(std::string_view line) {
    return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

// Only a line that the host hands over is converted from GBK, and rid of padding.
bool needs_repair(std::string_view line) {
    return !is_utf8(line) || kit::contains(line, "\r") || kit::contains(line, std::string_view("\0", 1));
}

std::string_view memory_at(std::string_view accesses, std::uint64_t address) {
    std::string_view memory;
    for (const std::string_view access : kit::split(accesses, '\n')) {
        const auto span = parse_span(access);
        if (span && span->address == address) memory = span->memory;
    }
    return memory;
}

}  // namespace

std::vector<std::string> LogParser::literals(Reading reading) {
    if (reading == Reading::skim) return {"[Error", " -------> Addr ", "[Executor] [STAT] codes ", " type 7"};
    return {"### ",           "[Error",        " -------> Addr ", "[ALL] [TBUF_EVENT] ", "[Executor] [STAT] codes ",
            "] [RECV_INST] ", "] read  data ", "] write data "};
}

void LogParser::feed(const Line& line) {
    const std::string_view text = line.text;
    if (in_backtrace_ && text.starts_with("  ") && read_frame(line)) return;
    if (is_error_open_ && !in_backtrace_ && text.starts_with("##### BackTrace #####")) {
        in_backtrace_ = true;
        depth_ = 0;
        return;
    }
    if (is_error_open_) end_error();
    if (auto error = parse_error_start(text)) {
        begin_error(std::move(*error), line);
    } else {
        read_trace(line);
    }
}

// False if the line ends the backtrace after all: an error can be written onto a frame that was cut.
bool LogParser::read_frame(const Line& line) {
    // Most frames are those of the backtrace before, and comparing costs less than hashing.
    if (depth_ == last_frames_.size()) last_frames_.push_back(nullptr);
    const Frames::value_type*& known = last_frames_[depth_];
    if (known == nullptr || known->first != line.text) {
        auto found = frame_indexes_.find(line.text);
        if (found == frame_indexes_.end()) {
            auto frame = parse_frame(line.text);
            if (!frame) return !parse_error_start(line.text);
            found = frame_indexes_.emplace(line.text, std::nullopt).first;
            if (!is_checker_or_system(frame->module)) {
                found->second = log_.frames.size();
                log_.frames.push_back({*frame, kept_line(line), frame->key()});
            }
        }
        known = &*found;
    }
    ++depth_;
    if (known->second) open_error_.stack.push_back(*known->second);
    return true;
}

void LogParser::read_trace(const Line& line) {
    std::string_view text = line.text;
    if (take_prefix(text, "### ")) {
        log_.complete = false;
        return begin_block(line);
    }
    if (take_prefix(text, " -------> Addr ")) return on_leaked(text);
    if (take_prefix(text, "[ALL] [TBUF_EVENT] ")) return on_buffer_event(text, line);
    if (take_prefix(text, "[Executor] [STAT] codes ")) {
        log_.complete = kit::take_number(text).has_value();
        return;
    }
    if (!take_prefix(text, "[")) return;
    while (!text.empty() && text.front() != ']') text.remove_prefix(1);
    if (!take_prefix(text, "]")) return;
    if (take_prefix(text, " [RECV_INST] ")) return on_received(text);
    if (take_prefix(text, " read  data ") || take_prefix(text, " write data ")) on_access(text);
}

void LogParser::begin_block(const Line& line) {
    end_block();
    instruction_.line = last_line_of_block_ = line.number;
    instruction_.offset = line.offset;
    instruction_.text.assign(line.text);
    ++log_.coverage.instructions;
}

void LogParser::end_block() {
    add_waiting({});
    accesses_.clear();
    block_stack_.clear();
    waiting_for_memory_.clear();
}

void LogParser::find_block_above(const Line& line) {
    std::string_view above = line.before;
    if (above.ends_with('\n')) above.remove_suffix(1);
    for (std::uint64_t number = line.number - 1; number > last_line_of_block_; --number) {
        const void* const line_end = above.empty() ? nullptr : memrchr(above.data(), '\n', above.size());
        if (line_end == nullptr) {
            is_lost_ = true;
            return;
        }
        const std::string_view text(static_cast<const char*>(line_end) + 1, above.data() + above.size());
        is_lost_ = is_lost_ || text.starts_with('\0');
        if (text.starts_with("### ") && !parse_error_start(text)) {
            begin_block(
                {without_cr(text), number, line.offset - static_cast<std::uint64_t>(line.before.end() - text.begin())});
            break;
        }
        above.remove_suffix(text.size() + 1);
    }
    last_line_of_block_ = line.number;
}

// What a whole reading would know by now of the buffers and of the block's accesses, as far as it is in sight.
void LogParser::read_text_above() {
    buffers_.clear();
    accesses_.clear();
    is_lost_ = is_lost_ || needs_repair(instruction_.text);
    std::string_view above = text_above_;
    const std::uint64_t end = open_error_.line.offset.value_or(0);
    // Earlier blocks tell only of buffers and of vector instructions.
    if (!is_overrun(open_error_.parsed) && log_.coverage.has_vector_instruction)
        above.remove_prefix(above.size() -
                            std::min<std::uint64_t>(above.size(), end - instruction_.offset.value_or(0)));
    // Errors that wait for an access line have seen these.
    auto waiting = std::exchange(waiting_for_memory_, {});
    // The first may be cut, and the last is empty.
    const std::vector<std::string_view> lines = kit::split(above, '\n');
    for (std::size_t at = 1; at + 1 < lines.size(); ++at) {
        const Line line{without_cr(lines[at]), open_error_.line.line - (lines.size() - 1 - at),
                        end - static_cast<std::uint64_t>(above.end() - lines[at].begin())};
        const bool counts = line.text.starts_with("[ALL] [TBUF_EVENT] ") ||
                            (line.number > instruction_.line && line.text.starts_with('[') &&
                             !line.text.starts_with("[Executor] [STAT]"));
        is_lost_ = is_lost_ || needs_repair(line.text);
        if (counts && !parse_error_start(line.text)) read_trace(line);
    }
    waiting_for_memory_ = std::move(waiting);
}

void LogParser::begin_error(ErrorLine&& parsed, const Line& line) {
    if (reading_ == Reading::skim && parsed.access) {
        find_block_above(line);
        text_above_.assign(line.before);
    }
    is_error_open_ = true;
    LoggedError& error = open_error_;
    error.parsed = std::move(parsed);
    error.line.line = line.number;
    error.line.offset = line.offset;
    error.line.text.assign(line.text);
    error.intrinsic.assign(error.parsed.access ? intrinsic_of(instruction_.text) : "");
    error.stack.clear();
    error.stack_borrowed = false;
    error.leaked = error.parsed.error_class == "ErrorLeak" ? std::exchange(leaked_, {}) : LeakList();
}

// An access error with no backtrace borrows the block's latest, or else waits for its next.
void LogParser::end_error() {
    is_error_open_ = in_backtrace_ = false;
    LoggedError& error = open_error_;
    if (error.parsed.access && !error.stack.empty()) {
        block_stack_ = error.stack;
        add_waiting(block_stack_);
    } else if (error.parsed.access && !block_stack_.empty()) {
        error.stack = block_stack_;
        error.stack_borrowed = true;
    } else if (error.parsed.access) {
        const auto [waiting, is_new] = waiting_for_stack_.try_emplace(key_of(error));
        if (is_new) {
            waiting->second = described_open_error();
        } else {
            ++waiting->second.count;
        }
        return;
    }
    if (!count_if_known(error)) add_new(described_open_error());
}

LoggedError LogParser::described_open_error() {
    LoggedError error = open_error_;
    error.parsed = parse_error_line(error.line.text).value_or(ErrorLine());
    if (!error.parsed.access) return error;
    error.instruction = instruction_;
    if (reading_ == Reading::skim) read_text_above();
    describe_access(error);
    if (reading_ == Reading::whole) return error;
    // If the block has no access line above the error, it may have one below. A skim waits for that only if the error
    // has a stack.
    const bool sees_block = error.line.offset.value_or(0) - instruction_.offset.value_or(0) < text_above_.size();
    error.is_described =
        (!error.memory.empty() || (sees_block && !error.stack.empty())) && (error.buffer || !is_overrun(error.parsed));
    return error;
}

void LogParser::add_waiting(const std::vector<std::size_t>& stack) {
    if (waiting_for_stack_.empty()) return;
    std::vector<LoggedError> waiting;
    for (auto& entry : std::exchange(waiting_for_stack_, {})) waiting.push_back(std::move(entry.second));
    std::sort(waiting.begin(), waiting.end(), [](const auto& a, const auto& b) { return is_above(a.line, b.line); });
    for (LoggedError& error : waiting) {
        error.stack = stack;
        error.stack_borrowed = !stack.empty();
        if (count_if_known(error)) continue;
        if (reading_ == Reading::whole) describe_access(error);
        add_new(std::move(error));
    }
}

// Errors are equal by their stack, or if they have none, by pipe and instruction. The key is never shown.
const std::string& LogParser::key_of(const LoggedError& error) {
    key_.assign(error.parsed.error_class);
    key_.append(error.parsed.is_null_operand() ? " null" : error.parsed.access ? " access" : " other");
    if (error.stack.empty()) return key_.append(" in ").append(error.parsed.pipe).append("\n").append(error.intrinsic);
    return key_.append(" at ").append(reinterpret_cast<const char*>(error.stack.data()),
                                      error.stack.size() * sizeof(std::size_t));
}

bool LogParser::count_if_known(const LoggedError& error) {
    const auto known = error_indexes_.find(key_of(error));
    if (known != error_indexes_.end()) log_.errors[known->second].count += error.count;
    return known != error_indexes_.end();
}

void LogParser::add_new(LoggedError error) {
    error_indexes_.emplace(key_of(error), log_.errors.size());
    if (error.parsed.access && error.memory.empty())
        waiting_for_memory_.emplace(error.parsed.access->address, log_.errors.size());
    log_.errors.push_back(std::move(error));
}

// Adds what is not yet known of the memory and the buffer.
void LogParser::describe_access(LoggedError& error) const {
    const std::uint64_t address = error.parsed.access->address;
    if (error.memory.empty()) error.memory = memory_at(accesses_, address);
    if (error.buffer || !is_overrun(error.parsed)) return;
    const Buffer* latest = nullptr;
    for (const auto& [key, buffer] : buffers_) {
        if (buffer.address > address) break;
        const bool holds = address - buffer.address < buffer.size_bytes && is_above(buffer.line, error.line);
        if (holds && (latest == nullptr || is_above(latest->line, buffer.line))) latest = &buffer;
    }
    if (latest != nullptr) error.buffer = *latest;
}

void LogParser::on_access(std::string_view text) {
    if (accesses_.size() > most_access_bytes) accesses_.erase(0, accesses_.find('\n', most_access_bytes / 2));
    accesses_.append(text).push_back('\n');
    // An alignment error comes before its access line.
    const auto span = waiting_for_memory_.empty() ? std::nullopt : parse_span(text);
    if (!span) return;
    const auto [first, last] = waiting_for_memory_.equal_range(span->address);
    for (auto waiting = first; waiting != last; ++waiting) log_.errors[waiting->second].memory = span->memory;
    waiting_for_memory_.erase(first, last);
}

void LogParser::on_buffer_event(std::string_view text, const Line& line) {
    const bool is_free = take_prefix(text, "FREE ");
    const bool is_persistent = !is_free && take_prefix(text, "PERSISTENT ");
    if (!is_free && !is_persistent && !take_prefix(text, "ALLOC ")) return;
    const auto span = parse_span(text);
    if (!span) return;
    if (!is_free) {
        buffers_[{span->address, is_persistent, span->size_bytes}] = {span->address, span->size_bytes,
                                                                      std::string(span->memory), kept_line(line)};
        return;
    }
    // A queue's tensor can lie at the start of a TBuf, which then stays.
    const auto first = buffers_.lower_bound({span->address, false, 0});
    auto last = buffers_.lower_bound({span->address, true, 0});
    if (first == last) last = buffers_.upper_bound({span->address, true, UINT64_MAX});
    // A skim may not have seen the tensor, so it cannot tell which was freed.
    if (reading_ == Reading::skim && first != last && std::get<bool>(first->first)) return buffers_.clear();
    buffers_.erase(first, last);
}

void LogParser::on_received(std::string_view text) {
    // Text that was copied from a terminal is padded.
    while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    Coverage& coverage = log_.coverage;
    if (text.ends_with(" type 1")) coverage.has_vector_instruction = true;
    const bool sets_register = text.starts_with("set_") || text.starts_with("get_");
    if (text.ends_with(" type 7") && !sets_register && coverage.not_modelled.size() < most_not_modelled) {
        coverage.not_modelled.emplace(text.substr(0, text.find(' ')));
    }
}

void LogParser::on_leaked(std::string_view text) {
    const auto span = parse_span(text);
    if (!span) return;
    ++leaked_.count;
    leaked_.total_bytes += span->size_bytes;
    if (leaked_.first.size() < most_listed_leaks) {
        leaked_.first.push_back({span->address, span->size_bytes, std::string(span->memory)});
    }
}

CoreLog LogParser::finish() {
    if (is_error_open_) end_error();
    end_block();
    std::sort(log_.errors.begin(), log_.errors.end(),
              [](const LoggedError& a, const LoggedError& b) { return is_above(a.line, b.line); });
    log_.last_intrinsic = intrinsic_of(instruction_.text);
    return std::move(log_);
}

}  // namespace npudiag::npuchk
