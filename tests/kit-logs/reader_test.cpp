#include <doctest/doctest.h>

#include <random>
#include <stdexcept>

#include "reading.hpp"

using namespace reading;

namespace {

// -1 stands for no pid.
using Pids = std::vector<std::int64_t>;

Pids pids_of(const std::vector<Seen>& all) {
    Pids pids;
    pids.reserve(all.size());
    for (const Seen& seen : all) pids.push_back(seen.process.pid.value_or(-1));
    return pids;
}

std::string random_console(std::mt19937& random) {
    const std::vector<std::string> tags{"",           "",          "[rank0]: ", "[rank1]:[W914 11:34:43.4 a.cc:5] ",
                                        "(W pid=5) ", "(W pid=6) "};
    std::string text;
    for (int line = 0; line < 60; ++line) {
        const int pid = 1 + static_cast<int>(random() % 3);
        const int time = 100 + static_cast<int>(random() % 4);
        const std::vector<std::string> bodies{who(pid, pid, pid),
                                              lead(pid, time) + "needle\n",
                                              lead(pid, time) + "other\n",
                                              "NPU function error: needle\n",
                                              "NPU function error: other\n",
                                              "    needle " + std::to_string(line) + "\n",
                                              "other\\nneedle\\nother\n",
                                              "other " + std::string(random() % 3000, 'x') + "\n",
                                              plog(pid + 3, "other", "INFO"),
                                              plog(pid, "needle", "ERROR", time),
                                              " (function f)\n",
                                              "\n"};
        text += tags[random() % tags.size()];
        text += bodies[random() % bodies.size()];
    }
    return text;
}

}  // namespace

TEST_CASE("a printed pid holds from its line on, and for the headline above it") {
    CHECK(pids_of(needles("needle\nx\nneedle\n" + who(1) + "needle\nx\nneedle\n" + who(2) + "needle\n" + lead(3) +
                          "needle\n")) == Pids{1, 1, 1, 2, 2, 3});
    CHECK(pids_of(needles(who(1) + "needle\nnot it\n" + who(2))) == Pids{1});
}

TEST_CASE("the line just before is meant within the tag") {
    CHECK(pids_of(needles("[rank0]: " + who(1) + "[rank0]: needle\n[rank1]: needle\n[rank1]: " + who(9) +
                          "[rank0]: " + who(2))) == Pids{2, 9});
}

TEST_CASE("a log viewer's lines do not part a headline from its pid") {
    CHECK(pids_of(needles(who(1) + "NPU function error: needle\n\n10:00:01\nworker\n" + who(2))) == Pids{2});
}

TEST_CASE("a printed pid wins over the tag's, and brings rank and device") {
    const auto seen = needles("(W pid=5) needle\n(W pid=5) " + who(77, 2, 10) +
                              "(Other pid=6) needle\n[rank4]: needle\n[rank4]: " + who(78));
    CHECK(pids_of(seen) == Pids{77, 6, 78});
    CHECK(seen[0].process.rank == 10);
    CHECK(seen[0].process.device == 2);
    CHECK_FALSE(seen[1].process.rank);
    CHECK(seen[2].process.rank == 4);
}

TEST_CASE("a tag with no pid takes the file's only one, else the machine's, else none") {
    CHECK(pids_of(needles("[rank1]: needle\n[rank0]: " + who(5))) == Pids{5});
    CHECK(pids_of(needles("[rank2]: needle\n[rank0]: " + who(5) + "[rank1]: " + who(6))) == Pids{-1});
    std::vector<kit::LogText> logs{{"a.txt", "needle"},
                                   {"plog/plog-8_1.log", plog(8, "x", "INFO")},
                                   {"z/device-0/device-8_1.log", plog(3000, "x")}};
    CHECK(pids_of(read_all(logs, {{"needle"}})) == Pids{8});
    logs.push_back({"zz.log", who(9)});
    CHECK(pids_of(read_all(logs, {{"needle"}})) == Pids{-1});
}

TEST_CASE("bare lines continue a rank's warning until it ends") {
    const std::string filler = "   " + std::string(5000, 'x') + "\n";
    const auto seen =
        needles("[rank3]:[W914 11:34:43.4 a.cc:5] Warning: EZ9999: Inner Error!\n" + lead(30) + "needle\n" + filler +
                "  needle far below\n (function f)\nneedle\n[rank4]:[W914 11:34:43.5 a.cc:5] Warning:\n" + lead(40) +
                "needle\n");
    CHECK(pids_of(seen) == Pids{30, 30, -1, 40});
    CHECK(seen[1].process.rank == 3);
    CHECK(seen[3].process.rank == 4);
}

TEST_CASE("a line has the time of its tag's last lead, or else of the first") {
    const auto seen = needles("[rank0]: needle\n[rank0]: " + lead(1, 111) + "x\n[rank1]: " + lead(2, 222) +
                              "x\n[rank0]: needle\n[rank0]: " + lead(1, 333) + "needle\n");
    CHECK(seen.at(0).place.time.ends_with("111"));
    CHECK(seen.at(1).place.time.ends_with("111"));
    CHECK(seen.at(2).place.time.ends_with("333"));
    CHECK(needles("EZ9999  needle").at(0).place.time.empty());
}

TEST_CASE("a line with no header continues the plog line above") {
    for (const char* name : {"plog-7_1.log", "renamed.txt"}) {
        const auto seen =
            read_all({{name, plog(7, "x") + plog(8, "y", "WARNING", 222) + "first\nneedle\n"}}, {{"needle"}});
        CHECK(seen.at(0).process.pid == 8);
        CHECK(seen.at(0).level == kit::LogLevel::warning);
        CHECK(seen.at(0).module == "RUNTIME");
        CHECK(seen.at(0).place.time.ends_with("222"));
    }
}

TEST_CASE("a program's own output does not continue a plog line on its console") {
    CHECK(needles(plog(8, "y", "WARNING") + "Traceback (most recent call last):\nneedle\n").at(0).level ==
          kit::LogLevel::none);
    CHECK(needles("start\n" + plog(8, "y", "WARNING") + "needle\n").at(0).level == kit::LogLevel::none);
}

TEST_CASE("a quoted message counts once, and a new one again") {
    const auto message = [](const std::string& tag, const std::string& quote, int time) {
        return tag + quote + "NPU function error: needle\n" + tag + who(5) + tag + lead(5, time) + "needle\n" + tag +
               "    needle\n";
    };
    const std::string worker = message("(W pid=5) ", "RuntimeError: ", 100);
    CHECK(needles(worker + message("(Engine pid=4) ", "RuntimeError: Worker failed with error '", 100)).size() == 3);
    CHECK(needles(worker + lead(5, 200) + "needle\n    needle\n").size() == 5);
    CHECK(needles(worker + "(W pid=5) needle again\n(W pid=5) needle again\n").size() == 5);
}

TEST_CASE("a copied plog counts once, but not the same pid on another machine") {
    const std::string log = plog(7, "needle") + plog(7, "needle too");
    CHECK(read_all({{"plog/plog-7_1.log", log}, {"z-copy.log", log}}, {{"needle"}}).size() == 2);
    CHECK(read_all({{"a/plog/plog-7_1.log", log}, {"b/plog/plog-7_1.log", log}}, {{"needle"}}).size() == 4);
    const kit::LogQuery with_repeats{.literals = {"needle"}, .keep_repeats = true};
    CHECK(read_all({{"plog/plog-7_1.log", log}, {"z-copy.log", log}}, with_repeats).size() == 4);
}

TEST_CASE("repeats are still known after many other messages") {
    std::string log;
    for (int line = 0; line < 140000; ++line) log += plog(7, "needle " + std::to_string(line % 70000));
    std::size_t count = 0;
    kit::read_logs({{"plog-7_1.log", log}}, {{"needle"}}, [&](const kit::Message&) { ++count; });
    CHECK(count == 70000);
}

TEST_CASE("a client can ask for the following lines") {
    const kit::LogQuery query{{"needle"}, [](const kit::Message& message) { return message.followed < 2; }};
    const auto seen = read_all({{"a", "zero\nneedle\n[rank0]: one\ntwo\nthree\n"}}, query);
    REQUIRE(seen.size() == 3);
    CHECK(seen[1].text == "one");
    CHECK(seen[2].literals.empty());
}

TEST_CASE("console literals are not looked for in a plog") {
    const std::string log = plog(7, "needle") + plog(7, "other");
    const auto seen = read_all({{"plog-7_1.log", log}, {"z.log", "other"}}, {{"needle"}, {}, {"other"}});
    REQUIRE(seen.size() == 2);
    CHECK(seen[1].place.file == "z.log");
    CHECK(seen[1].literals == std::vector<std::uint32_t>{1});
}

TEST_CASE("the answer depends neither on the other literals nor on the threads") {
    std::mt19937 random(7);
    for (int round = 0; round < 150; ++round) {
        const std::vector<kit::LogText> logs{{"a.log", random_console(random)}, {"b.log", random_console(random)}};
        const std::string expected = answer(logs, {{"needle"}});
        CAPTURE(round);
        REQUIRE(answer(logs, {{"needle", "other", "ERR00100", "rank"}}, 3) == expected);
    }
}

TEST_CASE("files with more messages than a backlog holds stay in order, and a failure stops all threads") {
    std::string log;
    for (int line = 0; line < 3000; ++line) log += "needle\n";
    const std::vector<kit::LogText> logs{{"a", log}, {"b", log}, {"c", log}, {"d", log}};
    CHECK(answer(logs, {{"needle"}}, 4) == answer(logs, {{"needle"}}));
    const auto fail = [](const kit::Message&) { throw std::length_error("full"); };
    CHECK_THROWS_AS(kit::read_logs(logs, {{"needle"}}, fail, 4), std::length_error);
}
