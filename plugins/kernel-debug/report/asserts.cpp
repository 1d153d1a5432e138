#include "report/asserts.hpp"

#include "npudiag/kit/text.hpp"
#include "npudiag/verbatim.hpp"
#include "report/core_findings.hpp"

namespace npudiag::debug {
namespace {

Text numbers_in_words(const Json& numbers) {
    constexpr std::size_t most_named = 16;
    std::vector<Text> items;
    for (const Json& number : numbers.items()) {
        if (items.size() <= most_named) items.emplace_back(items.size() < most_named ? number.dump() : "...");
    }
    return say_list(items);
}

Text assert_message(const Json& facts) {
    const Json& cores = facts["cores"];
    const Text where = cores.size() == 1 ? core_name(facts["core_type"].string(), cores.at(0).unsigned_integer())
                                         : say("{count} cores", {{"count", cores.size()}});
    if (!facts.has("file"))
        return say(
            facts.has("text") ? "A kernel's assert failed on {cores}: {text}" : "A kernel's assert failed on {cores}.",
            {{"cores", where}, npudiag::quoted("text", facts["text"].string())});
    return say("The kernel's assert `{expression}` failed in {function} ({file}:{line}), on {cores}.",
               {{"expression", facts["expression"].string()},
                {"function", facts["function"].string()},
                {"file", kit::base_name(facts["file"].string())},
                {"line", facts["line"].unsigned_integer()},
                {"cores", where}});
}

}  // namespace

void add_asserts(AssertGroups& groups, const File& file, const CoreSummary& core) {
    const std::string run(core.block.form == Form::fifo ? file.folder() : file.path());
    for (const auto& [key, failed] : core.asserts) {
        AssertGroup& group = groups[{run, key}];
        if (group.count == 0) {
            const Printed& printed = failed.first.printed;
            group = {run,
                     dating_of(file),
                     {std::string(file.path()), 0, printed.text, failed.first.offset},
                     failed.first,
                     std::string(core.core_type())};
            if (printed.place) group.evidence.mark(printed.place->expression);
        }
        group.count += failed.count;
        group.cores.insert(core.block.core);
        group.blocks.insert(failed.blocks.begin(), failed.blocks.end());
    }
}

Json AssertGroup::to_json() const {
    Json facts = Json::object({{"text", Json::unless_empty(first.printed.text)},
                               {"core_type", Json::unless_empty(core_type)},
                               {"cores", std::vector(cores.begin(), cores.end())}});
    if (const std::optional<AssertPlace>& place = first.printed.place)
        facts.set("file", place->file)
            .set("line", place->line)
            .set("function", place->function)
            .set("expression", place->expression);
    if (!blocks.empty()) facts.set("blocks", std::vector(blocks.begin(), blocks.end()));
    if (!first.thread.empty()) facts.set("thread", first.thread);
    return Json::object({{"facts", facts}, {"count", count}});
}

Finding assert_finding(const Json& group) {
    const Json& facts = group["facts"];
    Finding finding{
        .rule = "kernel-assert",
        .message = assert_message(facts),
        .advice = say(
            "Check the inputs and the tiling that lead to this assert. Print the values that it tests just before it."),
        .facts = facts,
        .role = Role::cause,
        .count = group["count"].unsigned_integer()};
    if (facts.has("file"))
        finding.stack = {{facts["function"].string(), facts["file"].string(),
                          static_cast<std::uint32_t>(facts["line"].unsigned_integer())}};
    for (const char* key : {npudiag::phrase("cores"), npudiag::phrase("blocks"), npudiag::phrase("thread")}) {
        if (facts.has(key)) finding.details.push_back({key, numbers_in_words(facts[key])});
    }
    return finding;
}

}  // namespace npudiag::debug
