#include "decide.hpp"

#include <algorithm>

#include "machine/ties.hpp"
#include "npudiag/kit/log_time.hpp"
#include "verdict/next_step.hpp"

namespace judge {
namespace {

// A job's first rank is ruled on as an event is, under an id that no record has.
constexpr RecordId first_made_up_id = 1ULL << 40U;

Json job_record(const Job& job, const std::vector<Actor>& actors) {
    const auto shown = [](const std::optional<Moment>& moment) {
        return moment ? Json(kit::shown_time(moment->time)) : Json();
    };
    const auto counts = [&](std::size_t at) {
        const Actor& actor = actors[at];
        return !actor.life.is_system && actor.life.process.pid && (actor.life.works || actor.is_troubled());
    };
    const std::int64_t processes = std::ranges::count_if(job.actors, counts);
    return Json::object({{"id", job.id},
                         {"started", shown(job.span.first)},
                         {"ended", shown(job.span.last)},
                         {"processes", job.actors.empty() || job.is_system ? 0 : std::max<std::int64_t>(processes, 1)},
                         {"failed", job.has_failed},
                         {"selected", job.is_selected}});
}

class Court {
public:
    Court(const std::vector<Actor>& actors, const Jobs& jobs, const Places& places, Decision& decision)
        : actors_(actors),
          jobs_(jobs),
          places_(places),
          suspects_(find_suspect_cards(jobs, actors, places)),
          decision_(decision) {
        for (const SuspectCard& card : suspects_) decision.suspect_cards.push_back(card.to_json());
        for (const Job& job : jobs.all) failed_jobs_ += job.is_selected && job.has_failed ? 1 : 0;
    }

    void rule_on(const Job& job) {
        std::vector<const Actor*> actors;
        actors.reserve(job.actors.size());
        for (const std::size_t at : job.actors) actors.push_back(&actors_[at]);
        const std::vector<Participant> participants = participants_of(actors);
        std::optional<FirstRank> first_rank =
            job.is_selected ? find_first_rank(participants, job.snapshots, decision_.remarks) : std::nullopt;
        const std::vector<Weighed> events = weigh(participants, first_rank);
        const Story story{job, events, first_rank, job.has_failed && job.is_selected ? failed_jobs_ - 1 : 0,
                          suspect_in(job, events)};
        if (job.is_selected) steps_.push_back(step_after(story, devices_of_lead(actors, events)));

        const std::size_t begin = decision_.rulings.size();
        const RecordId first_rank_id = first_made_up_id + static_cast<RecordId>(job.id);
        for (const Weighed& weighed : events) decision_.rulings.push_back(ruling_on(weighed, first_rank_id));
        add_verdict(story, begin);
        if (first_rank) add_first_rank(story, *first_rank, first_rank_id, begin);
        for (std::size_t at = begin; at < decision_.rulings.size(); ++at) place(decision_.rulings[at], job);
        for (const DatedFile* file : job.files) {
            kit::Ruling ruling;
            place(ruling, job);
            decision_.file_rulings.push_back(ruling.to_json().set("analyzer", file->analyzer).set("file", file->path));
        }
    }

    const std::vector<Course>& steps() const { return steps_; }

private:
    // Only where a kernel fault is the job's deepest.
    const SuspectCard* suspect_in(const Job& job, const std::vector<Weighed>& events) const {
        const auto card = std::ranges::find(suspects_, &job, &SuspectCard::job);
        return card != suspects_.end() && !events.empty() && events[0].event->has(Trait::kernel_fault) ? &*card
                                                                                                       : nullptr;
    }

    std::set<std::int64_t> devices_of_lead(const std::vector<const Actor*>& actors,
                                           const std::vector<Weighed>& events) const {
        for (const Actor* actor : actors) {
            for (const StoredEvent& event : actor->events) {
                if (&event == events.at(0).event) return places_.devices_of(*actor, &event);
            }
        }
        return {};
    }

    static kit::Ruling ruling_on(const Weighed& weighed, RecordId first_rank_id) {
        kit::Ruling ruling{
            .event = weighed.event->id, .is_note = weighed.cause != nullptr, .only_waited = weighed.only_waited};
        if (weighed.follows != nullptr) ruling.follows = weighed.follows->id;
        if (weighed.follows_first_rank) ruling.follows = first_rank_id;
        if (const StoredEvent* cause = weighed.cause)
            ruling.cause = {cause->has(Trait::kernel_fault) ? "" : cause->rule.str(), cause->place.file,
                            cause->place.line};
        return ruling;
    }

    void place(kit::Ruling& ruling, const Job& job) {
        ruling.job = job.id;
        ruling.standing = ++last_standing_;
        ruling.is_set_aside = !job.is_selected;
    }

    // A stand-in has no finding to carry it.
    void add_verdict(const Story& story, std::size_t begin) {
        if (story.events.empty() || !story.events[0].is_failure()) return;
        const auto carrier = std::ranges::find_if(story.events, [](const Weighed& weighed) {
            return weighed.counts && weighed.event->role != EventRole::note && !weighed.event->has(Trait::stand_in);
        });
        if (carrier == story.events.end()) return;
        const auto at = static_cast<std::size_t>(carrier - story.events.begin());
        Sentences& verdict = decision_.rulings[begin + at].verdict;
        if (story.job.is_selected) {
            verdict = verdict_on_event(story, at);
        } else if (failed_jobs_ == 0 && !std::exchange(has_named_last_failure_, true)) {
            const Job& reported = *jobs_.in_order[0];
            verdict = verdict_on_last_failure(story, reported, reported.id > story.job.id);
        }
    }

    // It leads where the rank has no fault of its own; else it stands between the faults and the waits.
    void add_first_rank(const Story& story, FirstRank& first_rank, RecordId id, std::size_t begin) {
        kit::Ruling ruling{.event = id};
        auto before = std::ranges::find_if(
            story.events, [](const Weighed& weighed) { return !weighed.is_failure() || !weighed.event->is_fault(); });
        if (!first_rank.faults.empty()) {
            ruling.follows = story.events[0].event->id;
        } else if (first_rank.is_named) {
            ruling.verdict = verdict_on_first_rank(story);
            before = story.events.begin();
        }
        const auto position = static_cast<std::ptrdiff_t>(begin) + (before - story.events.begin());
        decision_.rulings.insert(decision_.rulings.begin() + position, ruling);
        // Snapshots alone show a failure only once they name a rank.
        if (first_rank.is_named) decision_.jobs[static_cast<std::size_t>(story.job.id - 1)].set("failed", true);
        first_rank.record.set("event", id).set("has_events", !story.events.empty());
        decision_.first_ranks.push_back(std::move(first_rank.record));
    }

    const std::vector<Actor>& actors_;
    const Jobs& jobs_;
    const Places& places_;
    std::vector<SuspectCard> suspects_;
    Decision& decision_;
    std::vector<Course> steps_;
    std::size_t failed_jobs_ = 0;  // among the selected
    std::uint64_t last_standing_ = 0;
    bool has_named_last_failure_ = false;
};

}  // namespace

Decision decide(Stored stored, std::string_view wanted) {
    std::vector<Actor> actors = stored.take_actors();
    Jobs jobs = find_jobs(actors, stored.files(), stored.snapshots(), {wanted, stored.was_only_found()});
    const Places places(actors, stored.cards());
    Decision decision{.remarks = jobs.remarks,
                      .ties = tie_machine_events(stored.machine_events(), places, actors, jobs)};
    for (const Job& job : jobs.all) decision.jobs.push_back(job_record(job, actors));
    Court court(actors, jobs, places, decision);
    for (const Job* job : jobs.in_order) court.rule_on(*job);
    // Last, when the members of each job are gone.
    decision.job_logs = logs_of_jobs(jobs.all, actors);
    decision.next_step = step_after_all(court.steps(), actors, stored.machine_events(), decision.ties).to_json();
    return decision;
}

}  // namespace judge
