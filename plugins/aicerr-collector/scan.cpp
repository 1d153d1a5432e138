#include <fmt/core.h>

#include "collection.hpp"
#include "file_finder.hpp"
#include "npudiag/kit/text.hpp"
#include "phases.hpp"
#include "read_incidents.hpp"
#include "source_locator.hpp"
#include "stored_incident.hpp"

namespace aicerr {
namespace {

void keep_chosen_device(const npudiag::Run& run, std::vector<Incident>& incidents) {
    if (!run.given("device")) return;
    const auto device = static_cast<std::uint64_t>(run.integer("device"));
    const std::size_t others =
        std::erase_if(incidents, [&](const Incident& incident) { return incident.device() != device; });
    if (others == 0) return;
    run.remark(fmt::format("--device {} left out {} on other devices.", device,
                           npudiag::kit::counted(others, "AI Core error")));
}

void store_incidents(const npudiag::Run& run, const std::vector<Incident>& incidents) {
    InputFiles input(run);
    FileFinder finder(input, incidents);
    SourceLocator locator(input, run.text("objdump"));
    Collector collector(input, static_cast<std::uint64_t>(run.integer("collect-limit")));
    for (std::size_t number = 0; number < incidents.size(); ++number) {
        run.progress(number, incidents.size(), "AI Core errors");
        Analysis analysis{incidents[number], finder.find(incidents[number])};
        locator.locate(analysis);
        StoredIncident stored = StoredIncident::of(analysis);
        if (!run.flag("no-collect") && collector.collect(number, analysis.files)) stored.collected_as = number;
        run.store(process_record_kind, process_record(analysis));
        run.store(incident_record_kind, stored.to_json());
    }
    collector.finish();
}

}  // namespace

npudiag::Scanned scan(const npudiag::Run& run) {
    Reading reading =
        read_incidents([&](const npudiag::kit::LogQuery& query, const npudiag::kit::OnMessage& on_message) {
            return npudiag::kit::read_logs(run, query, on_message);
        });
    for (const std::string& sentence : reading.left_out) run.remark(sentence);
    keep_chosen_device(run, reading.incidents);
    if (!reading.incidents.empty()) store_incidents(run, reading.incidents);
    return reading.files_read > 0 ? npudiag::Scanned::something : npudiag::Scanned::nothing;
}

}  // namespace aicerr
