#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <map>
#include <set>
#include <system_error>

#include "files/collection.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/machine_event.hpp"
#include "npudiag/kit/ruling.hpp"
#include "npudiag/say.hpp"
#include "phases.hpp"
#include "report/dump_values.hpp"
#include "report/info_file.hpp"
#include "report/stored_incident.hpp"
#include "report/suspect_card.hpp"

namespace aicerr {

namespace kit = npudiag::kit;
using npudiag::Json;
using npudiag::phrase;
using npudiag::say;
using npudiag::Text;

namespace {

constexpr const char* own_name = "aicerr-collector";

// An incident's record stays text until its turn comes: thousands may have been merged.
struct Waiting {
    kit::Process process{};
    kit::Place place{};
    std::int64_t device = -1;
    std::string kernel{};
    std::string dump_file{};
    std::string path_prefix{};
    npudiag::RecordId id = 0;
    std::string json{};
};

std::vector<Waiting> incidents_by_time(const npudiag::Run& run) {
    std::vector<Waiting> incidents;
    run.records(own_name, process_record_kind, [&](const npudiag::Record& record) {
        const Json json = kit::parse_json(record.json);
        incidents.push_back({kit::Process::from_json(json["process"], record.path_prefix),
                             kit::Place::from_json(json["place"], record.path_prefix), json["device"].integer(-1),
                             json["kernel"].string(),
                             json.has("dump_file") ? record.path(json["dump_file"].string()) : "",
                             std::string(record.path_prefix), record.id});
    });
    // A scan that was stopped may have stored only the first record of its last incident.
    std::size_t next = 0;
    run.records(own_name, incident_record_kind, [&](const npudiag::Record& record) {
        while (next < incidents.size() && incidents[next].path_prefix != record.path_prefix) ++next;
        if (next < incidents.size()) incidents[next++].json = record.json;
    });
    std::erase_if(incidents, [](const Waiting& incident) { return incident.json.empty(); });
    kit::sort_by_time(incidents, [](const Waiting& incident) { return &incident.place; });
    return incidents;
}

std::map<std::string, std::string> dump_records(const npudiag::Run& run, const std::vector<Waiting>& incidents) {
    std::map<std::string, std::string> records;
    for (const Waiting& incident : incidents) {
        if (!incident.dump_file.empty()) records.try_emplace(incident.dump_file);
    }
    if (records.empty()) return records;
    run.records("dump-parser", "exception-dump", [&](const npudiag::Record& record) {
        const auto wanted = records.find(record.path(kit::parse_json(record.json)["file"].string()));
        if (wanted != records.end()) wanted->second = record.json;
    });
    return records;
}

// For the incident that the judge puts first in each job.
std::map<std::size_t, Text> counts_by_job(const std::vector<Waiting>& incidents, const kit::Rulings& rulings) {
    std::map<std::int64_t, std::vector<std::size_t>> jobs;
    for (std::size_t at = 0; at < incidents.size(); ++at) jobs[rulings.of(incidents[at].id).job].push_back(at);
    std::map<std::size_t, Text> sentences;
    for (const auto& [job, numbers] : jobs) {
        if (numbers.size() == 1) continue;
        const std::size_t lead =
            std::ranges::min(numbers, {}, [&](std::size_t at) { return rulings.of(incidents[at].id).standing; });
        std::set<std::pair<std::string_view, std::int64_t>> devices;
        bool same_kernel = !incidents[lead].kernel.empty();
        for (const std::size_t at : numbers) {
            devices.emplace(incidents[at].process.machine, incidents[at].device);
            same_kernel = same_kernel && incidents[at].kernel == incidents[lead].kernel;
        }
        const char* if_first =
            same_kernel
                ? phrase(
                      "By the logs' clocks it is the first of {count} AI Core errors on {devices}, all in this kernel.")
                : phrase("By the logs' clocks it is the first of {count} AI Core errors on {devices}.");
        const char* if_later = same_kernel
                                   ? phrase("It is one of {count} AI Core errors on {devices}, all in this kernel.")
                                   : phrase("It is one of {count} AI Core errors on {devices}.");
        const char* pattern = lead == numbers[0] ? if_first : if_later;
        sentences[lead] =
            npudiag::say_counted(numbers.size(), pattern, pattern,
                                 {{"devices", npudiag::say_counted(devices.size(), "that device", "{count} devices")}});
    }
    return sentences;
}

class Reporter {
public:
    Reporter(const npudiag::Run& run, std::vector<Waiting> incidents)
        : run_(run),
          incidents_(std::move(incidents)),
          dumps_(dump_records(run, incidents_)),
          rulings_(run),
          counts_(counts_by_job(incidents_, rulings_)) {}

    void report_all() {
        run_.records(kit::judge_name, kit::suspect_card_record_kind, [&](const npudiag::Record& record) {
            const Json card = kit::parse_json(record.json);
            const npudiag::Finding finding = suspect_card_finding(card);
            run_.report(finding);
            for (const Json& fault : card["faults"].items())
                advice_by_event_[fault["event"].unsigned_integer()] = {Text(finding.advice), card["likely"].boolean()};
        });
        defer_to_peers();
        defer_to_machine_events();
        for (std::size_t number = 0; number < incidents_.size(); ++number) report(number);
        if (write_failure_) std::rethrow_exception(write_failure_);
    }

private:
    void defer_to_peers() {
        for (const Waiting& incident : incidents_) {
            if (!rulings_.of(incident.id).only_waited) continue;
            const Text advice = npudiag::say(
                "HCCL reports a collective in AIV mode that timed out, so do not debug this kernel. Find the rank that "
                "failed or stalled first: analyse the logs of all ranks together.");
            advice_by_event_[incident.id] = {advice, true};
        }
    }

    void defer_to_machine_events() {
        std::set<npudiag::RecordId> tied;
        run_.records(kit::judge_name, kit::tie_record_kind, [&](const npudiag::Record& record) {
            const kit::Tie tie = kit::Tie::from_json(kit::parse_json(record.json));
            if (!tie.how.empty()) tied.insert(tie.event);
        });
        if (tied.empty()) return;
        const Text advice = npudiag::say(
            "Deal with the machine's fault first. Suspect the kernel only if it stops on a sound card too.");
        for (const Waiting& incident : incidents_) {
            if (tied.contains(rulings_.of(incident.id).follows)) advice_by_event_[incident.id] = {advice, true};
        }
    }

    void report(std::size_t number) {
        Waiting& waiting = incidents_[number];
        StoredIncident incident =
            StoredIncident::from_record({.json = std::exchange(waiting.json, {}), .path_prefix = waiting.path_prefix});
        add_dump(waiting, incident);
        npudiag::Finding& fault = incident.fault;
        const std::string& machine = waiting.process.machine;
        const Text message = say(machine.empty() ? "{subject}: {cause}." : "{subject} of {machine}: {cause}.",
                                 {{"subject", Text(incident.headline.subject)},
                                  {"machine", machine},
                                  {"cause", Text(incident.headline.cause)}});
        fault.message = message;
        if (const auto count = counts_.find(number); count != counts_.end())
            fault.verdict = npudiag::say_list({message, count->second}, " ");
        if (!machine.empty()) fault.facts.set("machine", machine);
        if (const auto other = advice_by_event_.find(waiting.id); other != advice_by_event_.end()) {
            const auto& [advice, replaces] = other->second;
            fault.advice = replaces ? advice : npudiag::say_list({advice, Text(fault.advice)}, " ");
        }
        fault.facts.set("incident", number);
        if (write_info(incident, number)) {
            fault.details.push_back(
                {say("more"), say("{file} in the output folder",
                                  {{"file", fmt::format("{}/{}/info.txt", own_name, incident_folder(number))}})});
        }
        fault.order = static_cast<std::int64_t>(number);
        fault.events = {waiting.id};
        run_.report(fault);
        for (npudiag::Finding& other : incident.others) {
            other.order = fault.order;
            other.events = fault.events;
            other.facts.set("machine", fault.facts["machine"]);
            run_.report(other);
        }
    }

    void add_dump(const Waiting& waiting, StoredIncident& incident) const {
        const auto dump = dumps_.find(waiting.dump_file);
        if (dump == dumps_.end()) return;
        if (dump->second.empty()) {
            incident.fault.details.push_back(
                {say("note"), say("the values in the dump were not checked: dump-parser has not read it")});
        } else {
            add_dump_values(kit::parse_json(dump->second), incident);
        }
    }

    // A full disk fails the analyzer, but only once every error has been reported.
    bool write_info(const StoredIncident& incident, std::size_t number) {
        if (write_failure_) return false;
        std::string_view node = incidents_[number].path_prefix;
        if (node.ends_with('/')) node.remove_suffix(1);
        try {
            kit::write_file(fmt::format("{}/{}/info.txt", run_.output_folder(), incident_folder(number)),
                            info_text(incident, number, incidents_.size(), node,
                                      [&](const std::string& text) { return run_.in_language(text); }));
        } catch (const std::system_error&) {
            write_failure_ = std::current_exception();
        }
        return !write_failure_;
    }

    const npudiag::Run& run_;
    std::vector<Waiting> incidents_;
    std::map<std::string, std::string> dumps_;
    kit::Rulings rulings_;
    std::map<std::size_t, Text> counts_;
    std::map<npudiag::RecordId, std::pair<Text, bool>> advice_by_event_;
    std::exception_ptr write_failure_;
};

}  // namespace

void conclude(const npudiag::Run& run) {
    std::vector<Waiting> incidents = incidents_by_time(run);
    if (incidents.empty()) return;
    Reporter(run, std::move(incidents)).report_all();
}

}  // namespace aicerr
