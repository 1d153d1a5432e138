// Reads made logs into plain values, for the tests and the fuzzer.
#pragma once

#include <string>
#include <vector>

#include "npudiag/kit/log_reader.hpp"

namespace reading {

namespace kit = npudiag::kit;

struct Seen {
    std::string text{};
    kit::LogLevel level = kit::LogLevel::none;
    std::string module{};
    std::vector<std::uint32_t> literals{};
    kit::SpeakerId speaker = 0;
    kit::Place place{};
    kit::Process process{};
    npudiag::Evidence evidence{};
};

inline std::vector<Seen> read_all(const std::vector<kit::LogText>& logs, const kit::LogQuery& query,
                                  unsigned jobs = 1) {
    std::vector<Seen> all;
    const auto keep = [&](const kit::Message& message) {
        all.push_back({std::string(message.text),
                       message.level,
                       std::string(message.module),
                       message.literals,
                       message.speaker,
                       message.place(),
                       {},
                       message.evidence(query.literals.at(0))});
    };
    const kit::Speakers speakers = kit::read_logs(logs, query, keep, jobs);
    for (Seen& seen : all) {
        seen.process = speakers.process(seen.speaker);
        seen.place = speakers.place(seen.speaker, seen.place);
    }
    return all;
}

// Those that hold "needle".
inline std::vector<Seen> needles(const std::string& console) { return read_all({{"out.log", console}}, {{"needle"}}); }

// All that a client learns of the messages that hold the query's first literal.
inline std::string answer(const std::vector<kit::LogText>& logs, const kit::LogQuery& query, unsigned jobs = 1) {
    std::string text;
    for (const Seen& seen : read_all(logs, query, jobs)) {
        if (!seen.literals.empty() && seen.literals[0] == 0)
            text += seen.place.to_json().dump() + seen.process.to_json().dump() + seen.text + "\n";
    }
    return text;
}

inline std::string who(int pid, int device = 0, int rank = -1) {
    return "[ERROR] 2025-01-02-03:04:05 (PID:" + std::to_string(pid) + ", Device:" + std::to_string(device) +
           ", RankID:" + std::to_string(rank) + ") ERR00100 PTA call acl api failed\n";
}

inline std::string lead(int pid, int microsecond = 100) {
    return "EZ9999: [PID: " + std::to_string(pid) + "] 2025-01-02-03:04:05.006." + std::to_string(microsecond) + " ";
}

inline std::string plog(int pid, const std::string& text, const std::string& level = "ERROR", int microsecond = 100) {
    return "[" + level + "] RUNTIME(" + std::to_string(pid) + ",python3):2025-01-02-03:04:05.006." +
           std::to_string(microsecond) + " " + text + "\n";
}

}  // namespace reading
