#include "parse.hpp"

#include <algorithm>
#include <array>
#include <npudiag/kit/text.hpp>

namespace mssanitizer {
namespace {

using npudiag::Frame;
using npudiag::kit::after;
using npudiag::kit::contains;
using npudiag::kit::number_after;
using npudiag::kit::parse_unsigned;
using npudiag::kit::trim;

constexpr std::array<std::string_view, 4> toolkit_folders{"/tikcpp/", "/asc/impl/", "/asc/include/",
                                                          "/ascendc/include/"};

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }
std::string_view before(std::string_view text, std::string_view marker) { return text.substr(0, text.find(marker)); }

// What follows `marker`, up to the first of `ends`.
std::string word_after(std::string_view text, std::string_view marker, std::string_view ends = " :") {
    const std::string_view rest = trim(after(text, marker).value_or(""));
    return std::string(rest.substr(0, rest.find_first_of(ends)));
}

// Takes `:NUMBER` off the end.
std::optional<std::uint32_t> take_last_number(std::string_view& text) {
    const std::size_t colon = text.rfind(':');
    const auto number = colon == std::string_view::npos ? std::nullopt : parse_unsigned(text.substr(colon + 1));
    if (!number || *number > UINT32_MAX) return std::nullopt;
    text = text.substr(0, colon);
    return static_cast<std::uint32_t>(*number);
}

// FILE:LINE or FILE:LINE:COLUMN. From the right, as a path may hold colons.
std::optional<Frame> parse_place(std::string_view text, bool has_column) {
    text = trim(before(text, "(serialNo"));
    const auto last = take_last_number(text);
    const auto line = has_column ? take_last_number(text) : std::nullopt;
    if (!last || text.empty() || text == "<unknown>") return std::nullopt;
    Frame frame;
    frame.file = text;
    frame.line = line.value_or(*last);
    frame.column = line ? *last : 0;
    // Reports fold library frames away, and point at the first other one.
    frame.library = std::any_of(toolkit_folders.begin(), toolkit_folders.end(),
                                [&](std::string_view folder) { return contains(text, folder); });
    return frame;
}

// Reads `pc current 0x77c` or FILE:LINE off the end of a line, and gives the rest.
std::string_view take_code(std::string_view line, Site& site) {
    std::size_t at = std::min(line.find(" code in "), line.find(" allocated in "));
    std::optional<std::string_view> code;
    if (at != std::string_view::npos) {
        code = after(line.substr(at), " in ");
    } else if (!site.access.empty()) {
        // An access's first " at " is its address; the code is after its block and device.
        at = line.find(" at ", std::min(line.find(" on device"), line.find(" in block")));
        if (at != std::string_view::npos) code = after(line.substr(at), " at ");
    }
    if (!code) return line;
    site.pc = number_after(*code, "pc current");
    if (!site.pc) site.place = parse_place(*code, false);
    return line.substr(0, at);
}

// The kernel is the last thing on its line but for the device: a bare name, or a signature in quotes.
std::string kernel_in(std::string_view line) {
    const std::size_t quote = line.find('"');
    if (quote < line.rfind('"')) return std::string(line.substr(quote + 1, line.rfind('"') - quote - 1));
    if (contains(line, " on kernel ")) return word_after(line, " on kernel ", " .");
    const std::string_view name = trim(after(before(line, " on device"), " in ").value_or(""));
    if (starts_with(name, "block ") || starts_with(name, "block(")) return {};
    return word_after(name, starts_with(name, "kernel ") ? "kernel " : "");
}

void read_blocks(std::string_view line, Site& site) {
    site.block = number_after(line, " in block");
    const std::string_view blocks = before(before(after(line, " in block").value_or(""), " on "), "(serialNo");
    if (!site.block && contains(blocks, "(")) site.blocks = trim(blocks);
    const auto thread = after(line, contains(line, " by thread") ? " by thread" : " Thread");
    if (thread) site.thread = word_after(*thread, "(", ")");
}

void set_once(std::string& field, std::string value) {
    if (field.empty()) field = std::move(value);
}

// The lines of all kinds are made of the same phrases, so one function reads them. `line` starts with a space.
void read_phrases(std::string_view line, Record& record) {
    Site& site = record.sites.back();
    line = take_code(line, site);
    set_once(record.kernel, kernel_in(line));
    if (!site.device) site.device = number_after(line, " on device");
    if (contains(line, " in block") && site.blocks.empty()) read_blocks(line, site);
    if (starts_with(line, " at ") || starts_with(line, " Access to ")) {
        if (!record.address) record.address = number_after(line, starts_with(line, " at ") ? " at " : " to ");
        set_once(record.memory, word_after(line, " on "));
        if (contains(line, " the nearest allocation")) record.overshoot = after(line, " is ").value_or("");
    } else if (starts_with(line, " from PIPE")) {
        record.from_pipe = word_after(line, " from ");
        record.to_pipe = word_after(line, " to ");
    } else if (starts_with(line, " by PIPE")) {
        site.pipe = word_after(line, " by ");
    }
}

// `PIPE_MTE2 Write at RAW()+0x200 in block 0 (aiv) ...`, or `Write Thread (0,0,1) at ...`.
std::optional<Site> parse_access(std::string_view line) {
    Site site;
    if (starts_with(line, " PIPE")) site.pipe = word_after(line, "");
    const std::string verb = word_after(line, site.pipe);
    if (verb != "Read" && verb != "Write") return std::nullopt;
    site.access = npudiag::kit::lower_case(verb);
    const std::string address = word_after(line, " at ");
    site.address = number_after(address, contains(address, "+") ? "+" : "");
    return site;
}

void read_body_line(std::string_view line, Record& record) {
    if (starts_with(line, " #")) {
        const auto frame = parse_place(after(trim(line), " ").value_or(""), true);
        if (frame) record.sites.back().frames.push_back(*frame);
        return;
    }
    const Site& last = record.sites.back();
    const bool is_used = !last.pipe.empty() || !last.access.empty();
    std::optional<Site> next = parse_access(line);
    if (!next && starts_with(line, " by PIPE") && is_used) next.emplace();
    if (next && is_used) record.sites.emplace_back();
    if (next) record.sites.back() = std::move(*next);
    read_phrases(line, record);
}

}  // namespace

const Frame* Site::location() const {
    if (frames.empty()) return place ? &*place : nullptr;
    const auto found = std::find_if(frames.begin(), frames.end(), [](const Frame& frame) { return !frame.library; });
    return found == frames.end() ? nullptr : &*found;
}

Record parse(const RecordText& text) {
    Record record;
    record.kind = &kind_of(text.title);
    record.sites.emplace_back();
    if (record.kind->rule != "other") {
        const std::string_view words = before(text.title, " in ");
        record.size_bytes = number_after(words, contains(words, " of size") ? " of size" : " of");
        if (record.kind->rule == "race") record.hazard = word_after(words, "Potential ");
        if (contains(words, " at ")) record.memory = word_after(words, " at ");
        record.register_name = word_after(words, "Register ");
        read_phrases(' ' + text.title, record);
    }
    const auto title_device = record.sites.front().device;
    for (const std::string& line : text.body) read_body_line(' ' + line, record);
    if (!record.sites.front().device) record.sites.front().device = title_device;
    return record;
}

std::string group_key(const RecordText& text) {
    const Record record = parse(text);
    std::vector<std::string> parts{std::string(record.kind->rule),
                                   record.kernel,
                                   record.hazard,
                                   record.from_pipe,
                                   record.to_pipe,
                                   record.register_name};
    if (record.kind->rule == "other") parts.push_back(text.title);
    for (const Site& site : record.sites) {
        parts.emplace_back("site");
        for (const Frame& frame : site.frames) parts.push_back(frame.to_json().dump());
        if (site.frames.empty() && site.place) parts.push_back(site.place->to_json().dump());
    }
    return npudiag::kit::join(parts, "\n");
}

}  // namespace mssanitizer
