#include "causes/causes.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

namespace judge {
namespace {

// What the machine did came before anything that a process made of it.
std::pair<bool, std::int64_t> tie_order(const StoredEvent& event) {
    return {!event.tie, event.tie ? event.tie->at_s : 0};
}

bool comes_before(const StoredEvent& a, const StoredEvent& b) {
    return tie_order(a) != tie_order(b) ? tie_order(a) < tie_order(b) : kit::earlier(a.place, b.place);
}

void keep_first(const StoredEvent*& first, const StoredEvent* event) {
    if (event != nullptr && (first == nullptr || comes_before(*event, *first))) first = event;
}

// The first fault of each role, in one process or in all.
struct Faults {
    const StoredEvent* root = nullptr;
    const StoredEvent* fault = nullptr;
    const StoredEvent* either = nullptr;

    void add(const StoredEvent* event) {
        if (event->role == EventRole::root) keep_first(root, event);
        if (event->role == EventRole::fault) keep_first(fault, event);
        if (event->role == EventRole::either) keep_first(either, event);
    }

    const StoredEvent* first() const {
        const StoredEvent* found = root;
        keep_first(found, fault);
        keep_first(found, either);
        return found;
    }

    // What the user should mend. An either that precedes a fault has likely brought it about.
    const StoredEvent* deepest() const {
        if (root != nullptr) return root;
        return fault != nullptr && either != nullptr && either->has(Trait::stops_kernel) ? fault : first();
    }
};

const StoredEvent* deepest_of(const Events& events) {
    Faults all;
    Faults in_hardware;
    for (const StoredEvent* event : events) {
        all.add(event);
        if (event->has(Trait::hardware) || event->tie) in_hardware.add(event);
    }
    return in_hardware.root != nullptr ? in_hardware.root : all.deepest();
}

bool is_told_kernel_fault(const StoredEvent& event) {
    return event.has(Trait::kernel_fault) && !event.has(Trait::stand_in);
}

// What is known of one process, for weighing its events.
class OwnFaults {
public:
    explicit OwnFaults(const Events& events) {
        for (const StoredEvent* event : events) {
            faults_.add(event);
            if (event->role == EventRole::root && event->has(Trait::stops_kernel)) keep_first(kernel_stopper_, event);
            if (event->role == EventRole::victim) keep_first(first_wait_, event);
            if (is_told_kernel_fault(*event)) keep_first(first_on_device_[event->process.device], event);
        }
    }

    // `of_job` is the fault for which the job's other processes waited.
    Weighed weigh(const StoredEvent& event, const StoredEvent* of_job) const {
        Weighed weighed{&event, cause_of(event, of_job)};
        weighed.follows = weighed.cause != nullptr ? weighed.cause : folded_under(event);
        return weighed;
    }

    Weighed pass_over(const StoredEvent& event) const {
        return {.event = &event, .follows = event.has(Trait::stand_in) ? faults_.fault : nullptr, .counts = false};
    }

private:
    const StoredEvent* cause_of(const StoredEvent& event, const StoredEvent* of_job) const {
        if (event.role == EventRole::either) {
            const StoredEvent* first = faults_.first();
            if (first == nullptr) return nullptr;
            // Another analyzer has made more of the same line.
            const bool is_same_line = first->role != EventRole::either && first->analyzer != event.analyzer &&
                                      first->place.file == event.place.file && first->place.line == event.place.line &&
                                      event.place.line != 0;
            return is_same_line || comes_before(*first, event) ? first : nullptr;
        }
        if (event.role != EventRole::echo && event.role != EventRole::victim) return nullptr;
        // A fault follows its own root, if it has one, so that the chain stays whole.
        for (const StoredEvent* own : {faults_.fault, faults_.root, faults_.either}) {
            if (own != nullptr) return own;
        }
        if (event.role != EventRole::victim) return nullptr;
        // One lost peer shows as a timeout, a broken link and so on.
        return of_job != nullptr || first_wait_->rule == event.rule ? of_job : first_wait_;
    }

    const StoredEvent* folded_under(const StoredEvent& event) const {
        if (event.role == EventRole::either && event.has(Trait::stops_kernel)) return faults_.fault;
        if (event.tie && event.role == EventRole::note) return faults_.deepest();
        const StoredEvent* root = faults_.root;
        if (event.role == EventRole::root && root != &event && root->tie) return root;
        if (!is_told_kernel_fault(event)) return nullptr;
        if (kernel_stopper_ != nullptr) return kernel_stopper_;
        // Once a kernel has failed, the process's later ones on that device often fail because of it.
        const StoredEvent* first = first_on_device_.at(event.process.device);
        return first != &event ? first : nullptr;
    }

    Faults faults_;
    const StoredEvent* kernel_stopper_ = nullptr;
    const StoredEvent* first_wait_ = nullptr;
    std::map<Id, const StoredEvent*> first_on_device_;
};

// A root with no pid of its own, as in a paste, may still explain a kernel fault of its file.
void fold_by_file(std::vector<Weighed>& all) {
    std::map<std::string_view, const StoredEvent*> stoppers;
    for (const Weighed& weighed : all) {
        const StoredEvent& event = *weighed.event;
        if (weighed.counts && event.role == EventRole::root && event.has(Trait::stops_kernel) && !event.process.pid)
            keep_first(stoppers[event.place.file], &event);
    }
    for (Weighed& weighed : all) {
        const auto stopper = stoppers.find(weighed.event->place.file);
        if (weighed.follows == nullptr && is_told_kernel_fault(*weighed.event) && stopper != stoppers.end())
            weighed.follows = stopper->second;
    }
}

// A parent's word counts only where nothing else tells of the failure, and then only the first.
void follow_relays(std::vector<Weighed>& all, const StoredEvent* lead) {
    const StoredEvent* first_hand = nullptr;
    const StoredEvent* first_relay = nullptr;
    for (const Weighed& weighed : all) {
        if (weighed.is_failure())
            keep_first(weighed.event->has(Trait::relay) ? first_relay : first_hand, weighed.event);
    }
    const StoredEvent* cause = lead != nullptr ? lead : first_hand != nullptr ? first_hand : first_relay;
    for (Weighed& weighed : all) {
        if (weighed.is_failure() && weighed.event->has(Trait::relay) && weighed.event != cause)
            weighed.cause = weighed.follows = cause;
    }
}

const StoredEvent* lead_of(const std::vector<Participant>& participants, const std::optional<FirstRank>& first_rank) {
    if (first_rank && !first_rank->faults.empty()) return deepest_of(first_rank->faults);
    Faults deepest;
    const StoredEvent* before_fault = nullptr;
    for (const auto& [actor, events] : participants) {
        Faults own;
        for (const StoredEvent* event : events) own.add(event);
        if (own.deepest() != nullptr) deepest.add(own.deepest());
        if (own.fault != nullptr) keep_first(before_fault, own.deepest());
    }
    if (deepest.root != nullptr) return deepest.root;
    return before_fault != nullptr ? before_fault : deepest.either;
}

std::vector<Weighed> in_report_order(std::vector<Weighed> sorted, const StoredEvent* lead) {
    std::deque<kit::Place> places;
    kit::sort_by_time(sorted, [&](const Weighed& weighed) { return &places.emplace_back(weighed.event->place); });
    std::ranges::stable_sort(sorted, {}, [&](const Weighed& weighed) {
        return std::tuple(weighed.event != lead, !weighed.counts, weighed.cause != nullptr, weighed.event->role,
                          tie_order(*weighed.event));
    });
    return sorted;
}

}  // namespace

std::vector<Participant> participants_of(const std::vector<const Actor*>& actors) {
    using Rule = std::pair<Name, Name>;
    std::map<Rule, std::set<std::int32_t>> parts;
    for (const Actor* actor : actors) {
        for (const StoredEvent& event : actor->events) parts[{event.analyzer, event.rule}].insert(event.part);
    }
    std::vector<Participant> participants;
    for (const Actor* actor : actors) {
        const bool needs_stand_in = std::ranges::none_of(actor->events, is_told_kernel_fault);
        Events& events = participants.emplace_back(Participant{actor}).events;
        for (const StoredEvent& event : actor->events) {
            if (std::ssize(parts[{event.analyzer, event.rule}]) >= event.parts &&
                (needs_stand_in || !event.has(Trait::stand_in)))
                events.push_back(&event);
        }
    }
    return participants;
}

std::vector<Weighed> weigh(const std::vector<Participant>& participants, const std::optional<FirstRank>& first_rank) {
    const StoredEvent* lead = lead_of(participants, first_rank);
    const std::set<const StoredEvent*> timeouts =
        first_rank ? std::set(first_rank->timeouts.begin(), first_rank->timeouts.end())
                   : std::set<const StoredEvent*>();
    std::vector<Weighed> all;
    for (const auto& [actor, events] : participants) {
        const OwnFaults own(events);
        const bool waited_in_kernel = std::ranges::any_of(actor->observation.waits, &Wait::is_in_kernel);
        auto counted = events.begin();
        for (const StoredEvent& event : actor->events) {
            const bool counts = counted != events.end() && *counted == &event;
            all.push_back(counts ? own.weigh(**counted++, lead) : own.pass_over(event));
            all.back().follows_first_rank = timeouts.contains(&event);
            all.back().only_waited = waited_in_kernel && event.has(Trait::timeout);
            if (&event == lead) all.back().cause = nullptr;
            if (event.role == EventRole::note && event.has(Trait::unexplained)) all.back().follows = lead;
        }
    }
    fold_by_file(all);
    follow_relays(all, lead);
    return in_report_order(std::move(all), lead);
}

}  // namespace judge
