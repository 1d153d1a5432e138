#include "verdict/verdict.hpp"

#include <algorithm>

#include "npudiag/kit/log_time.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace judge {
namespace {

using npudiag::phrase;
using npudiag::say;

const Text own_words;

// A machine's event has named the device already, and by another number.
Text kernel_name(const StoredEvent& fault, bool names_device = true) {
    const Process& process = fault.process;
    Text name = say(fault.kernel.empty() ? "a kernel" : "kernel {name}", {{"name", fault.kernel}});
    if (!process.device || !names_device) return name;
    return say(process.machine.empty() ? "{kernel} on device {device}" : "{kernel} on device {device} of {machine}",
               {{"kernel", name}, {"device", *process.device}, {"machine", process.machine}});
}

Text kernel_sentence(const Story& story, const StoredEvent& lead) {
    if (lead.has(Trait::kernel_fault) || lead.role > EventRole::either) return {};
    const Weighed* first = nullptr;
    for (const Weighed& weighed : story.events) {
        if (!weighed.counts || !weighed.event->has(Trait::kernel_fault) || weighed.event->has(Trait::stand_in))
            continue;
        if (weighed.follows == &lead) {
            return say(lead.has(Trait::certain) ? "This stopped {kernel}." : "This likely stopped {kernel}.",
                       {{"kernel", kernel_name(*weighed.event, !lead.tie)}});
        }
        if (first == nullptr) first = &weighed;
    }
    return first != nullptr ? say("Also, {kernel} faulted.", {{"kernel", kernel_name(*first->event)}}) : Text();
}

// Users come with the number in the headline, so say when it is not the one to look up.
Text headline_sentence(const Story& story, const StoredEvent& lead) {
    for (const Weighed& weighed : story.events) {
        const StoredEvent& event = *weighed.event;
        if (weighed.cause == nullptr || (event.role == EventRole::either && event.has(Trait::stops_kernel))) continue;
        // That the others only waited is said in its own sentence.
        if (event.role == EventRole::victim && story.first_rank && !story.first_rank->victims_sentence.empty())
            continue;
        const bool is_sure = weighed.cause->has(Trait::kernel_fault) && event.has(Trait::reports_kernel_fault);
        for (const Name code : event.codes) {
            if (!kit::parse_unsigned(code) || std::ranges::count(lead.codes, code) > 0) continue;
            return say(is_sure ? "Error {code} is only a consequence." : "Error {code} is likely only a consequence.",
                       {{"code", code}});
        }
    }
    return {};
}

// A device's clock can be hours off.
std::string time_of_failure(const Story& story, const StoredEvent* lead) {
    if (lead != nullptr && !lead->time().empty() && !kit::is_device_log(lead->place.file))
        return kit::shown_time(lead->time());
    const bool is_start_only = lead != nullptr && lead->time().empty() && story.job.span.trouble &&
                               story.job.span.trouble->s == story.job.span.begin_s();
    return story.job.span.trouble && !is_start_only ? kit::shown_time(story.job.span.trouble->time) : "";
}

Text date_sentence(const Story& story, const StoredEvent* lead) {
    const std::string time = time_of_failure(story, lead);
    if (!time.empty()) return say("The job failed at {time}.", {{"time", time}});
    if (!story.job.span.first) return {};
    return say("The job was running at {time}.", {{"time", kit::shown_time(story.job.span.first->time)}});
}

Sentences around(const Story& story, const Text& before, Sentences after, const StoredEvent* lead) {
    if (story.first_rank && !story.first_rank->victims_sentence.empty()) {
        after.push_back(story.first_rank->victims_sentence);
    } else if (lead != nullptr && story.events[0].only_waited) {
        after.push_back(say("It likely only waited for another rank."));
    }
    after.push_back(date_sentence(story, lead));
    if (story.other_failed_jobs > 0) {
        after.push_back(npudiag::say_counted(story.other_failed_jobs, "{count} other job failed too.",
                                             "{count} other jobs failed too."));
    }
    std::erase(after, own_words);
    after.insert(after.begin(), own_words);
    if (!before.empty()) after.insert(after.begin(), before);
    return after;
}

}  // namespace

Sentences verdict_on_event(const Story& story, std::size_t at) {
    const StoredEvent& lead = *story.events[0].event;
    const bool blames_lead = story.first_rank && !story.first_rank->faults.empty();
    Sentences sentences =
        around(story, blames_lead ? story.first_rank->who_sentence : Text(),
               {kernel_sentence(story, lead), story.suspect != nullptr ? story.suspect->sentence() : Text(),
                headline_sentence(story, lead)},
               &lead);
    if (at > 0 && !story.events[at].is_failure()) {
        *std::ranges::find(sentences, own_words) = say("A kernel faulted on an AI Core ({file}:{line}).",
                                                       {{"file", lead.place.file}, {"line", lead.place.line}});
    }
    return sentences;
}

Sentences verdict_on_first_rank(const Story& story) { return around(story, {}, {}, nullptr); }

Sentences verdict_on_last_failure(const Story& story, const Job& reported, bool is_latest) {
    const char* state = reported.is_troubled ? (is_latest ? phrase("The latest job logged an error that no rule knows.")
                                                          : phrase("Job {job} logged an error that no rule knows."))
                                             : (is_latest ? phrase("The latest job shows no known error.")
                                                          : phrase("Job {job} shows no known error."));
    const std::string time = time_of_failure(story, story.events[0].event);
    return {say(state, {{"job", reported.id}}),
            say(time.empty() ? "The last failure was in job {job}:" : "The last failure was in job {job}, at {time}:",
                {{"job", story.job.id}, {"time", time}}),
            own_words};
}

}  // namespace judge
