#include "report/wording.hpp"

#include <fmt/core.h>

#include <set>

#include "decoding/registers.hpp"
#include "npudiag/kit/kernel_name.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "npudiag/utf8.hpp"
#include "npudiag/verbatim.hpp"

namespace aicerr {

namespace kit = npudiag::kit;
using npudiag::Argument;
using npudiag::Detail;
using npudiag::phrase;
using npudiag::say;
using npudiag::say_counted;
using npudiag::say_joined;
using npudiag::say_list;
using npudiag::Text;

namespace {

std::string assert_cause(const Assert& failed) {
    constexpr std::size_t longest_quote_bytes = 160;
    const std::string place = failed.line != 0 ? fmt::format("{}:{}", kit::base_name(failed.file), failed.line) : "";
    // Assertion `CONDITION' TEXT, where the text may be missing.
    std::string_view quote = kit::trim(kit::after(failed.text, "' ").value_or(""));
    if (quote.empty() || quote == "failed.") quote = text_between(failed.text, "`", "'");
    const std::string words = std::string(npudiag::utf8_prefix(quote, longest_quote_bytes)) +
                              (quote.size() > longest_quote_bytes ? "..." : "");
    const std::vector<Argument> parts{{"place", place}, npudiag::quoted("words", words)};
    if (quote.empty()) return say(place.empty() ? "its assert failed" : "its assert at {place} failed", parts);
    return say(place.empty() ? "its assert failed with \"{words}\"" : "its assert at {place} failed with \"{words}\"",
               parts);
}

std::string core_cause(const Incident& incident) {
    const Logged<Core> core = incident.lead_core();
    if (core && !core->numbers.empty()) {
        const unsigned number = core->numbers.front();
        const ErrorBit* error = find_error_bit(core->family, number);
        if (error == nullptr)
            return say("hardware error number {number}, which npudiag does not know", {{"number", number}});
        const std::string_view type = error_type_of(*core, number);
        if (type.empty()) return std::string(error->meaning);
        // The type settles what the table leaves open.
        return say("{meaning} ({type})",
                   {{"meaning", Text(error->meaning.substr(0, error->meaning.find(", or ")))}, {"type", Text(type)}});
    }
    if (incident.timed_out()) return phrase("it did not finish within the time limit");
    if (!core) return phrase("no core line in the input says why");
    if (core->pc == 0U) return phrase("its PC is 0 and no error bit is set");
    if (core->family != Family::v200 && core->chip_id && !core->has_extend_line) {
        return phrase("the error code is 0, and the line with the rest of the error bits is missing");
    }
    if (incident.first<ReturnCode>())
        return phrase("no error bit is set, so it likely hit a trap such as a failed assert");
    return phrase("no error bit is set, so it hit a trap such as a failed assert, or ran out of time");
}

std::string cause_text(const Analysis& analysis) {
    const Incident& incident = analysis.incident;
    if (const Logged<Assert> failed = incident.first<Assert>()) return assert_cause(*failed);
    Text cause(core_cause(incident));
    if (const npudiag::Frame* frame = analysis.source.own_frame())
        cause = say(analysis.source.doubt.empty() ? "{cause}, at {place}" : "{cause}, possibly at {place}",
                    {{"cause", cause}, {"place", frame_text(*frame)}});
    if (const std::vector<std::uint64_t> indexes = incident.overwritten_args(); !indexes.empty())
        return say("{cause}; the likely cause is that its {arguments} changed while it ran",
                   {{"cause", cause}, {"arguments", arguments_text(indexes)}});
    if (const Logged<BadAddress> bad = incident.first<BadAddress>())
        return say("{cause}; the likely cause is its tensor at {address}, which could not be read",
                   {{"cause", cause}, {"address", npudiag::hex(bad->address)}});
    return analysis.source.at_pipe_all
               ? say("{cause}; likely a set_flag and a wait_flag do not pair up", {{"cause", cause}})
               : cause;
}

std::string task_text(const Incident& incident) {
    const Logged<Core> core = incident.lead_core();
    std::vector<std::string> parts;
    const auto add = [&](const char* name, const auto& value) {
        if (value) parts.push_back(fmt::format("{} {}", name, *value));
    };
    add("rank", incident.process.rank);
    add("pid", incident.process.pid);
    add("device", incident.device());
    if (core && core->chip_id && !parts.empty() && (core->chip_id != incident.device() || core->die_id != 0U)) {
        parts.back() += fmt::format(" (chip {}, die {})", *core->chip_id, core->die_id.value_or(0));
    }
    add("stream", incident.stream());
    add("task", incident.task());
    add("block dim", incident.block_dim());
    add("tiling key", incident.tiling_key());
    return kit::join(parts, ", ");
}

std::string core_name(const Core& core) {
    return say(core.type == CoreType::aivec ? "vector core {id}" : "AI core {id}", {{"id", core.id}});
}

std::string cores_text(const Incident& incident) {
    std::vector<std::string> parts;
    for (const CoreType type : {CoreType::aicore, CoreType::aivec}) {
        std::set<std::uint64_t> ids;
        for (const Logged<Core>& core : incident.all<Core>()) {
            if (core->type == type) ids.insert(core->id);
        }
        if (ids.empty()) continue;
        const std::vector<Argument> named{{"id", ranges_text({ids.begin(), ids.end()})}};
        parts.push_back(type == CoreType::aivec
                            ? say_counted(ids.size(), "vector core {id}", "vector cores {id}", named)
                            : say_counted(ids.size(), "AI core {id}", "AI cores {id}", named));
    }
    return say_joined(parts, " and ");
}

std::string pc_text(const Incident& incident, const Core& core) {
    const auto with_offset = [&](std::uint64_t pc) {
        const Number offset = pc_offset(core.start_pc, pc);
        return offset ? say("{pc} = start + {offset}", {{"pc", npudiag::hex(pc)}, {"offset", npudiag::hex(*offset)}})
                      : npudiag::hex(pc);
    };
    const Number fixed = incident.fixed_pc();
    std::string text = with_offset(fixed.value_or(*core.pc));
    if (incident.all<Core>().size() > 1) text = say("{pc} on {core}", {{"pc", text}, {"core", core_name(core)}});
    if (core.block) text = say("{pc}, in block {block}", {{"pc", text}, {"block", *core.block}});
    if (fixed && fixed != core.pc)
        text = say("{pc} (corrected from {logged})", {{"pc", text}, {"logged", npudiag::hex(*core.pc)}});
    return text;
}

}  // namespace

Headline headline_of(const Analysis& analysis) {
    const Incident& incident = analysis.incident;
    const std::string kernel = kit::readable_kernel_name(incident.kernel(), incident.tiling_key());
    const Number device = incident.device();
    const char* const stopped = device ? phrase("{kernel} stopped on device {device}") : phrase("{kernel} stopped");
    const char* const failed = device ? phrase("{kernel} failed on device {device}") : phrase("{kernel} failed");
    Headline headline{
        say(incident.lead_core() ? stopped : failed,
            {{"kernel", kernel.empty() ? say("A kernel") : npudiag::verbatim(kernel)}, {"device", device.value_or(0)}}),
        cause_text(analysis)};
    if (incident.first<HardwareAlarm>())
        headline.cause = say("{cause}; the device also raised a hardware alarm", {{"cause", Text(headline.cause)}});
    return headline;
}

std::string ranges_text(const std::vector<std::uint64_t>& ascending) {
    std::vector<std::string> parts;
    for (std::size_t first = 0; first < ascending.size();) {
        std::size_t last = first;
        while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
        parts.push_back(std::to_string(ascending[first]) + (last > first ? '-' + std::to_string(ascending[last]) : ""));
        first = last + 1;
    }
    return kit::join(parts, ", ");
}

std::string arguments_text(const std::vector<std::uint64_t>& indexes) {
    constexpr std::size_t longest_list_bytes = 40;
    const std::string list = ranges_text(indexes);
    if (list.size() > longest_list_bytes)
        return say("arguments ({count} of them, from {first} on)",
                   {{"count", indexes.size()}, {"first", indexes.front()}});
    return say_counted(indexes.size(), "argument {index}", "arguments {index}", {{"index", list}});
}

std::string error_text(const Core& core, unsigned number) {
    const ErrorBit* error = find_error_bit(core.family, number);
    if (error == nullptr) return say("number {number}: not in npudiag's table", {{"number", number}});
    const std::string_view type = error_type_of(core, number);
    return say("{identifier} ({number}): {meaning}", {{"identifier", error->identifier},
                                                      {"number", number},
                                                      {"meaning", say_list({Text(error->meaning), Text(type)}, "; ")}});
}

std::string tensor_text(const Tensor& tensor) {
    std::string text = kit::lower_case(std::string_view(tensor.dtype).substr(tensor.dtype.starts_with("DT_") ? 3 : 0));
    if (!tensor.shape) return text;
    std::vector<std::string> extents;
    for (const std::int64_t extent : *tensor.shape) extents.push_back(std::to_string(extent));
    return text + '[' + kit::join(extents, ",") + ']';
}

std::string frame_text(const npudiag::Frame& frame) {
    return fmt::format("{}:{}", kit::base_name(frame.file), frame.line);
}

std::vector<Detail> identity_details(const Analysis& analysis) {
    const Incident& incident = analysis.incident;
    std::vector<Detail> details;
    if (const std::string kernel = incident.kernel(); !kernel.empty())
        details.push_back({phrase("kernel"), npudiag::verbatim(kernel)});
    if (const std::string launched = incident.launched_kernel(); !launched.empty() && launched != incident.kernel()) {
        details.push_back({phrase("fused in"), npudiag::verbatim(launched)});
    }
    if (const Logged<NodeLine> node = incident.first<NodeLine>()) {
        details.push_back({phrase("node"), fmt::format("{} ({})", node->name, node->type)});
    }
    if (std::string task = task_text(incident); !task.empty()) details.push_back({phrase("task"), std::move(task)});
    const Logged<Core> core = incident.lead_core();
    if (!core) return details;
    std::vector<std::string> errors;
    for (const unsigned number : incident.error_numbers()) {
        const ErrorBit* error = find_error_bit(core->family, number);
        errors.push_back(error != nullptr ? std::string(error->identifier)
                                          : say("number {number}", {{"number", number}}));
    }
    details.push_back({phrase("cores"), say(errors.empty() ? "{name}" : "{name}: {text}",
                                            {{"name", cores_text(incident)}, {"text", say_joined(errors)}})});
    if (core->pc) details.push_back({phrase("pc"), pc_text(incident, *core)});
    return details;
}

}  // namespace aicerr
