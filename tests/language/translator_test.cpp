#include "language/translator.hpp"

#include <doctest/doctest.h>

#include "language/catalogue_file.hpp"
#include "npudiag/say.hpp"
#include "npudiag/verbatim.hpp"
#include "report/display_text.hpp"

using namespace npudiag;
using namespace npudiag::host;

namespace {

const std::string* made_translation(std::string_view pattern) {
    static const Translations made{{"{who} stopped.", "{who} 已中止。"},
                                   {"A kernel", "某个核函数"},
                                   {"Check {what}.", "请检查{what}。"},
                                   {"the plog", "plog"},
                                   {"{who} (hung)", "{who}（卡死）"},
                                   {" and ", " 和 "},
                                   {"{a}: {b}", "{a}：{b}"}};
    const auto found = made.find(pattern);
    return found != made.end() ? &found->second : nullptr;
}

struct Listening {
    Listening() { listen_to_own_texts(); }
    Translator chinese{"zh", recent_origin, made_translation};
};

std::vector<std::string> lines_at(std::size_t columns, std::string_view text) {
    return wrap(text, columns, columns, SIZE_MAX).lines;
}

}  // namespace

TEST_CASE_FIXTURE(Listening, "a text as an argument is translated, and a plain string is not") {
    CHECK(chinese(say("{who} stopped.", {{"who", say("A kernel")}})) == "某个核函数已中止。");
    CHECK(chinese(say("Check {what}.", {{"what", "A kernel"}})) == "请检查A kernel。");
    CHECK(chinese(say("{who} stopped.", {{"who", "日志/{who}"}})) == "日志/{who} 已中止。");
}

TEST_CASE_FIXTURE(Listening, "quoted words stay, though the run has said the same") {
    const std::string words = say("Check {what}.", {{"what", "x"}});
    CHECK(chinese(say("{who} (hung)", {{"who", words}})) == "请检查x。（卡死）");
    CHECK(chinese(say("{who} stopped.", {npudiag::quoted("who", words)})) == "Check x. 已中止。");
    CHECK(chinese(say("{file}: {who}", {{"file", words}, {"who", words}})) == "Check x.: 请检查x。");
}

TEST_CASE_FIXTURE(Listening, "spaces stand only between Chinese and Latin words") {
    const Text check = say("Check {what}.", {{"what", say("the plog")}});
    CHECK(chinese(say_list({check, say("{who} stopped.", {{"who", "Add"}})}, " ")) == "请检查 plog。Add 已中止。");
}

TEST_CASE_FIXTURE(Listening, "a full stop is not doubled where words bring their own") {
    CHECK(chinese(say("Check {what}.", {{"what", Text("线缆。")}})) == "请检查线缆。");
}

TEST_CASE_FIXTURE(Listening, "a list has no space beside a Chinese mark") {
    CHECK(chinese(say_list({say("{who} (hung)", {{"who", "Add"}}), say("the plog")}, " and ")) == "Add（卡死）和 plog");
}

TEST_CASE_FIXTURE(Listening, "a user's words stay, though a catalogue has them") {
    static const Translations own{{"move", "移动"}, {"{who} stopped.", "{who} 已中止。"}};
    chinese.translation_of = [](std::string_view pattern) {
        return own.contains(pattern) ? &own.find(pattern)->second : nullptr;
    };
    CHECK(chinese("move") == "移动");
    CHECK(chinese.if_composed("move") == "move");
    CHECK(chinese(verbatim("move")) == "move");
    CHECK(chinese(say("{who} stopped.", {{"who", verbatim("move")}})) == "move 已中止。");
}

TEST_CASE_FIXTURE(Listening, "a text with no translation stays English as a whole") {
    CHECK(chinese(say("{who} hung.", {{"who", say("A kernel")}})) == "A kernel hung.");
    CHECK(chinese(say("{a}: {b}", {{"a", "x"}, {"b", say("unknown")}})) == "x: unknown");
    CHECK(chinese(say("{a}: {b}", {{"a", "x"}, {"b", say("A kernel")}})) == "x：某个核函数");
}

TEST_CASE_FIXTURE(Listening, "the frame's own marks are Chinese, whatever stands between them") {
    CHECK(chinese("{a}: {b}", Json::object({{"a", "x"}, {"b", "y"}})) == "x：y");
}

TEST_CASE_FIXTURE(Listening, "a text may bring its own translation") {
    CHECK(chinese(say("Port {n} is down", {{"n", 3}, {"@zh", "端口 {n} 断开"}})) == "端口 3 断开");
}

TEST_CASE("a stored text that is made of itself, or of what was masked in it, stays as it is") {
    const auto with_origin = [](const TextOrigin& origin) {
        return Translator{"zh", [=](const std::string&) { return origin; }, made_translation};
    };
    CHECK(with_origin({"{x}", R"({"x": {"text": "loop"}})"})("loop") == "loop");
    CHECK(with_origin({"{who} stopped.", R"({"who": "hunter2"})"})("******* stopped.") == "******* stopped.");
}

TEST_CASE("no line starts with a closing mark or ends with an opening one") {
    using Lines = std::vector<std::string>;
    CHECK(lines_at(8, "核函数中止，请检查。") == Lines{"核函数中", "止，请检", "查。"});
    CHECK(lines_at(6, "核函数。好") == Lines{"核函", "数。好"});
    CHECK(lines_at(6, "算子（Add）失败") == Lines{"算子", "（Add）", "失败"});
    CHECK(lines_at(4, "rank ，好") == Lines{"rank ，", "好"});
}

TEST_CASE("a flag or a path within Chinese stays whole, and no more than that") {
    using Lines = std::vector<std::string>;
    CHECK(lines_at(12, "请调大 --max-line-length，再试") == Lines{"请调大", "--max-line-length，", "再试"});
    // Unicode allows no break before a hyphen.
    CHECK(lines_at(12, "请调大--max-line-length，再试") == Lines{"请调", "大--max-line-length，", "再试"});
    CHECK(lines_at(8, "见 日志/训练.log，然后重新运行") == Lines{"见", "日志/训练.log，", "然后重新", "运行"});
}
