#include "diagnose.hpp"

#include <algorithm>
#include <npudiag/kit/text.hpp>

#include "parse.hpp"

namespace mssanitizer {
namespace {

using npudiag::Json;

// Json::object leaves null members out, which is how an unknown fact is reported.
Json known(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json known_hex(std::optional<std::uint64_t> number) { return number ? Json(npudiag::hex(*number)) : Json(); }

Json with_code(Json facts, const Site& site) {
    facts.set("pc", known_hex(site.pc));
    if (const npudiag::Frame* location = site.location()) {
        facts.set("file", location->file);
        if (location->line != 0) facts.set("line", location->line);
    }
    return facts;
}

std::vector<std::string> waiting_pipes(const Record& record) {
    std::vector<std::string> pipes;
    for (const Site& site : record.sites) {
        const bool is_new = std::find(pipes.begin(), pipes.end(), site.pipe) == pipes.end();
        if (record.kind->rule == "deadlock" && !site.pipe.empty() && is_new) pipes.push_back(site.pipe);
    }
    return pipes;
}

// Facts are for programs: ids and sizes are numbers, addresses are hex strings.
Json facts_of(const Record& record) {
    const Site& first = record.sites.front();
    Json facts = Json::object({{"kernel", known(record.kernel)},
                               {"device", first.device},
                               {"address", known_hex(record.address)},
                               {"size", record.size_bytes},
                               {"memory", known(record.memory)},
                               {"blocks", known(first.blocks)},
                               {"hazard", known(record.hazard)},
                               {"from_pipe", known(record.from_pipe)},
                               {"to_pipe", known(record.to_pipe)},
                               {"register", known(record.register_name)}});
    Json accesses;
    for (const Site& site : record.sites) {
        if (site.access.empty()) continue;
        const Json access = Json::object({{"pipe", known(site.pipe)},
                                          {"access", site.access},
                                          {"address", known_hex(site.address)},
                                          {"block", site.block}});
        accesses.push(with_code(access, site));
    }
    facts.set("accesses", accesses);
    if (const auto pipes = waiting_pipes(record); !pipes.empty()) facts.set("pipes", pipes);
    return with_code(facts, first);
}

std::string prefixed(const char* prefix, const std::string& text) { return text.empty() ? text : prefix + text; }

std::string at_location(const Site& site) {
    const npudiag::Frame* location = site.location();
    if (location == nullptr) return {};
    return " at " + std::string(npudiag::kit::base_name(location->file)) + ':' + std::to_string(location->line);
}

// "PIPE_MTE3 read at rows.cpp:44"
std::string site_in_words(const Site& site) {
    const std::string actor = site.thread.empty() ? site.pipe : "thread (" + site.thread + ")";
    return actor + prefixed(" ", site.access) + at_location(site);
}

// The message is the headline of the finding, so it must stand alone: what, where, and how much.
std::string message_of(const RecordText& text, const Record& record) {
    const Site& first = record.sites.front();
    const std::string kernel = prefixed(" in ", record.kernel);
    if (record.kind->rule == "other")
        return "mssanitizer says \"" + text.title + '"' + kernel + at_location(first) + '.';
    const std::string what = std::string(record.kind->summary) + kernel;
    if (!first.access.empty()) {
        const std::string second = record.sites.size() > 1 ? " and " + site_in_words(record.sites[1]) : "";
        return what + ": " + site_in_words(first) + second + '.';
    }
    std::string measure = record.register_name + npudiag::kit::join(waiting_pipes(record), ", ");
    if (!record.from_pipe.empty()) measure = "from " + record.from_pipe + " to " + record.to_pipe;
    if (record.size_bytes) measure = npudiag::kit::counted(*record.size_bytes, "byte");
    if (record.address) measure += (measure.empty() ? "" : " at ") + npudiag::hex(*record.address);
    return what + at_location(first) + prefixed(": ", measure + prefixed(" in ", record.memory)) + '.';
}

// Details are for people: labelled lines under the message.
std::vector<npudiag::Detail> details_of(const Record& record) {
    std::vector<npudiag::Detail> details;
    const auto add = [&](const char* label, const std::string& text) {
        const bool repeats =
            std::any_of(details.begin(), details.end(), [&](const auto& old) { return old.text == text; });
        constexpr std::size_t most_details = 16;
        if (!text.empty() && !repeats && details.size() < most_details) details.push_back({label, text});
    };
    const Site& first = record.sites.front();
    add("hazard", record.hazard + prefixed(" in ", record.hazard.empty() ? "" : record.memory));
    add("device", first.device ? std::to_string(*first.device) + prefixed(", blocks ", first.blocks) : "");
    add("address", record.overshoot);
    for (const Site& site : record.sites) {
        if (site.access.empty() && !site.pipe.empty()) add("waits", site_in_words(site));
    }
    return details;
}

}  // namespace

npudiag::Finding diagnose(const RecordText& text, std::uint64_t count) {
    const Record record = parse(text);
    const Site& first = record.sites.front();
    npudiag::Finding finding;
    finding.rule = record.kind->rule;
    finding.severity = text.level;
    finding.count = count;
    finding.message = message_of(text, record);
    finding.advice = record.kind->fix;
    if (first.frames.empty() && !record.kernel.empty() && record.register_name.empty()) {
        finding.advice += " Build the kernel with -g to get its stack.";
    } else if (first.frames.empty() && !first.place && record.register_name.empty()) {
        finding.advice += " Build with -g to get the source line.";
    }
    finding.evidence = {text.evidence};
    finding.facts = facts_of(record);
    finding.details = details_of(record);
    finding.stack = first.frames;
    if (finding.stack.empty() && first.place) finding.stack = {*first.place};
    return finding;
}

}  // namespace mssanitizer
