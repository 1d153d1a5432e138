#include "scan/tally.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "npudiag/kit/text.hpp"

namespace known_issues {
namespace {

// A match that is too long to quote mostly spans a path. What matters is its last word, and the text after that.
std::string_view part_to_mark(std::string_view text, std::string_view part) {
    constexpr std::size_t quotable_bytes = 120;
    const std::size_t begin = text.find(part);
    if (part.size() <= quotable_bytes || begin == std::string_view::npos) return part;
    const std::string_view tail = text.substr(begin + part.rfind(' ') + 1);
    return npudiag::utf8_prefix(tail.substr(0, tail.find("[FUNC:")), quotable_bytes);
}

struct ProcessTally {
    std::map<Target, std::pair<Weight, Match>> matches{};
    std::set<std::string_view> codes{};
    std::vector<const SpeakerTally*> speakers{};
};

void join_match(std::pair<Weight, Match>& kept, Weight weight, Match match) {
    // Only a console shows that a process went on, and then its plog has the same error.
    const bool is_in_plog = kit::pid_in_file_name(match.place.file) || kit::pid_in_file_name(kept.second.place.file);
    const bool went_on = is_in_plog ? match.went_on || kept.second.went_on : match.went_on && kept.second.went_on;
    const auto worth = [](Weight own, const Match& one) { return std::pair(one.went_on, own); };
    if (worth(weight, match) < worth(kept.first, kept.second) ||
        (worth(weight, match) == worth(kept.first, kept.second) && kit::earlier(match.place, kept.second.place))) {
        kept.first = weight;
        std::swap(kept.second, match);
    }
    Match& into = kept.second;
    into.went_on = went_on;
    if (kit::pid_in_file_name(into.place.file) && !kit::pid_in_file_name(match.place.file))
        into.episode = match.episode;
    // A console and a plog tell of the same errors.
    into.count = std::max(into.count, match.count);
    into.lost_copies += match.lost_copies;
    into.facts.merge(match.facts);
    into.pids.merge(match.pids);
    into.devices.merge(match.devices);
}

bool has_more_than_notes(const ProcessTally& process) {
    return std::any_of(process.matches.begin(), process.matches.end(), [](const auto& entry) {
        const Rule* rule = entry.first.rule;
        return rule == nullptr || (rule->text.tells_of_failure() && !rule->text.fallback && !rule->is_disabled);
    });
}

void add_process(ProcessTally& process, Matches& matches) {
    const bool is_explained = has_more_than_notes(process);
    for (auto& [target, weighed] : process.matches) {
        Match& match = weighed.second;
        if (target.rule == nullptr) {
            matches.of_aicore.push_back(std::move(match));
            continue;
        }
        const RuleText& text = target.rule->text;
        if (text.fallback && is_explained) continue;
        if (weighed.first == Weight::own_line) {
            for (const SpeakerTally* speaker : process.speakers) speaker->lend_facts(*target.rule, match);
        }
        match.rule = text.id;
        match.part = target.part;
        match.is_quotation = weighed.first == Weight::quotation;
        for (const std::string& code : text.codes) {
            if (process.codes.contains(code)) match.codes.push_back(code);
        }
        matches.rules.try_emplace(text.id, text);
        matches.of_rules.push_back(std::move(match));
    }
}

// A parent that quotes a worker has not failed in that way itself. It counts only where the worker's lines are absent.
void drop_quotations(std::vector<Match>& matches) {
    std::set<std::pair<std::string, std::string>> first_hand;
    for (const Match& match : matches) {
        if (!match.is_quotation) first_hand.emplace(match.rule, match.process.machine);
    }
    std::erase_if(matches, [&](const Match& match) {
        return match.is_quotation && first_hand.contains({match.rule, match.process.machine});
    });
}

}  // namespace

void SpeakerTally::add_capture(const kit::Message& message, const Rule* rule, const Signature* source, Facts facts) {
    for (auto& [target, hit] : hits_) {
        for (Quote& quote : hit.quotes) {
            // A block's text belongs to a headline above it, not to an earlier block.
            const bool serves = rule != nullptr ? target.rule == rule : quote.weight != Weight::own_line;
            if (serves && message.line - quote.place.line <= nearby_lines)
                quote.facts.insert(facts.begin(), facts.end());
        }
    }
    if (file_.empty()) file_ = message.file;
    latest_[source] = {message.line, std::move(facts)};
}

void SpeakerTally::lend_facts(const Rule& rule, Match& match) const {
    if (file_ != match.place.file) return;
    for (const Signature& source : rule.facts) {
        const auto capture = latest_.find(&source);
        if (capture == latest_.end()) continue;
        const auto [first, last] = std::minmax(capture->second.line, match.place.line);
        if (last - first <= nearby_lines)
            match.facts.insert(capture->second.facts.begin(), capture->second.facts.end());
    }
}

void SpeakerTally::take_nearby_facts(const kit::Message& message, const Rule& rule, Quote& quote) const {
    const auto take = [&](const Signature* source, std::uint64_t reach) {
        const auto capture = latest_.find(source);
        if (capture != latest_.end() && message.line - capture->second.line <= reach)
            quote.facts.insert(capture->second.facts.begin(), capture->second.facts.end());
    };
    for (const Signature& source : rule.facts) take(&source, 0);
    // A headline opens its message: what stands above it belongs to another.
    const std::uint64_t reach = quote.weight != Weight::own_line ? 0 : nearby_lines;
    for (const Signature& source : rule.facts) take(&source, reach);
    take(nullptr, message.in_block ? reach : 0);
}

void SpeakerTally::improve(const kit::Message& message, const SignatureMatch& sighting, Quote& quote) const {
    if (quote.place.file.empty() || sighting.weight < quote.weight) {
        Facts older = std::move(quote.facts);
        quote = {sighting.episode, sighting.weight, message.place(),
                 message.evidence(part_to_mark(message.text, sighting.part)), sighting.facts};
        if (sighting.target.rule != nullptr) take_nearby_facts(message, *sighting.target.rule, quote);
        quote.facts.merge(older);
    } else if (message.line - quote.place.line <= nearby_lines) {
        quote.facts.insert(sighting.facts.begin(), sighting.facts.end());
    }
}

void SpeakerTally::add_quote(const kit::Message& message, const SignatureMatch& sighting, const Failures& failures,
                             Hit& hit) const {
    constexpr std::size_t most_quotes = 4;
    std::erase_if(hit.quotes, [&](const Quote& quote) {
        return quote.episode != sighting.episode && failures.went_on_after(quote.episode);
    });
    if (hit.quotes.empty() || (hit.last_episode != sighting.episode && hit.quotes.size() < most_quotes))
        hit.quotes.emplace_back();
    for (Quote& quote : hit.quotes) improve(message, sighting, quote);
    hit.last_episode = sighting.episode;
}

void SpeakerTally::add_sighting(const kit::Message& message, const SignatureMatch& sighting, const Failures& failures) {
    const auto [entry, is_new] = hits_.try_emplace(sighting.target);
    Hit& hit = entry->second;
    if (is_new || !message.is_in_flood) add_quote(message, sighting, failures, hit);
    if (!hit.device) {
        if (const auto device = kit::number_after(message.text, " device_id="))
            hit.device = static_cast<std::int64_t>(*device);
    }
    hit.lost_copies = std::max(hit.lost_copies, message.lost_copies);

    if (message.is_repeat && !is_new) return;
    // A headline and the lines of its block are one message.
    if (sighting.weight == Weight::quotation) {
        hit.headlines = std::max<std::uint64_t>(hit.headlines, 1);
    } else if (sighting.weight == Weight::headline || (sighting.weight == Weight::general_code && !message.in_block)) {
        hit.headlines += message.stands_for;
    } else if (!message.in_block || message.time != hit.counted_time) {
        hit.count += message.stands_for;
        hit.counted_time = message.in_block ? message.time : std::string_view();
    }
}

void SpeakerTally::add_code(std::string_view code) {
    if (!codes_.contains(code)) codes_.emplace(code);
}

Matches gather(const std::map<kit::SpeakerId, SpeakerTally>& tallies, const kit::Speakers& speakers,
               const Failures& failures) {
    std::vector<ProcessTally> processes;
    std::unordered_map<std::string, std::size_t> positions;
    for (const auto& [speaker, tally] : tallies) {
        const kit::Process& process = speakers.process(speaker);
        const auto [position, is_new] = positions.emplace(process.family_key(), processes.size());
        if (is_new) processes.emplace_back();
        ProcessTally& into = processes[position->second];
        into.speakers.push_back(&tally);
        into.codes.insert(tally.codes_.begin(), tally.codes_.end());
        for (const auto& [target, hit] : tally.hits_) {
            const auto open = std::ranges::find_if(
                hit.quotes, [&](const SpeakerTally::Quote& one) { return !failures.went_on_after(one.episode); });
            const SpeakerTally::Quote& quote = open != hit.quotes.end() ? *open : hit.quotes.back();
            Match match{.process = process,
                        .place = speakers.place(speaker, quote.place),
                        .evidence = quote.evidence,
                        .count = std::max(hit.count, hit.headlines),
                        .lost_copies = hit.lost_copies,
                        .facts = quote.facts,
                        .episode = quote.episode};
            // A machine that fails does so whether or not the program notices.
            const bool may_pass = target.rule != nullptr && target.rule->text.tells_of_failure() &&
                                  !target.rule->text.traits.contains(kit::Trait::hardware);
            match.went_on =
                may_pass && failures.went_on_after(match.episode) && failures.went_on_after(hit.last_episode);
            if (process.pid) match.pids = {*process.pid};
            if (const auto device = process.device ? process.device : hit.device) match.devices = {*device};
            const auto known = into.matches.find(target);
            if (known == into.matches.end()) {
                into.matches.emplace(target, std::pair(quote.weight, std::move(match)));
            } else {
                join_match(known->second, quote.weight, std::move(match));
            }
        }
    }
    Matches matches;
    for (ProcessTally& process : processes) add_process(process, matches);
    drop_quotations(matches.of_rules);
    return matches;
}

}  // namespace known_issues
