#include "report/findings.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "testing/session.hpp"

namespace npudiag::bisector {
namespace {

constexpr std::size_t most_suspects_quoted = 4;
constexpr std::size_t most_suspects_listed = 100;

const char* symptom_name(Symptom symptom) { return symptom == Symptom::error ? "error" : "hang"; }
const char* the_fault(const Account& account) {
    return account.symptom == Symptom::error ? phrase("AI Core error") : phrase("hang");
}

std::string lines_in_words(std::size_t first, std::size_t last) {
    return first == last ? say("line {line}", {{"line", first}})
                         : say("lines {first}-{last}", {{"first", first}, {"last", last}});
}

// "TAdd at line 162"
std::string statement_in_words(const KernelPlace& place) {
    return say("{operation} at {lines}",
               {{"operation", place.operation.empty() ? say("the statement") : Text(place.operation)},
                {"lines", lines_in_words(place.line, place.end_line)}});
}

std::string with_source(const KernelPlace& place) {
    if (place.origin.file.empty()) return statement_in_words(place);
    return say("{statement} ({source})",
               {{"statement", statement_in_words(place)}, {"source", place.source_in_words()}});
}

void describe_place(const KernelPlace& place, Finding& finding) {
    finding.facts = place.facts();
    if (!place.origin.opcode.empty()) {
        finding.details.push_back(
            {phrase("opcode"),
             place.origin.opcode + (place.origin.op_magic ? fmt::format(", opmagic {}", *place.origin.op_magic) : "")});
    }
    if (!place.source)
        return finding.details.push_back(
            {phrase("note"), say("no Python line: {gap}", {{"gap", Text(place.origin.gap)}})});
    finding.stack = {*place.source};
    if (place.source->snippet.empty()) {
        finding.details.push_back({phrase("note"), say("line {line} of {file} cannot be read here",
                                                       {{"line", place.origin.line}, {"file", place.origin.file}})});
    }
}

void add_object_sizes(const Listing& objects, Finding& finding) {
    if (objects.empty()) return;
    Json facts;
    for (const auto& [path, stamp] : objects)
        facts.push(Json::object({{"file", kit::base_name(path)}, {"bytes", stamp.size_bytes}}));
    finding.facts.set("kernel_objects", facts);
    const auto largest = std::ranges::max_element(objects, {}, [](const auto& file) { return file.second.size_bytes; });
    finding.details.push_back(
        {phrase("objects"),
         say_counted(objects.size(), "{name} has {size}", "{count}, of which the largest is {name} with {size}",
                     {{"name", kit::base_name(largest->first)},
                      {"size", kit::size_in_words(static_cast<std::uint64_t>(largest->second.size_bytes))}})});
}

Finding with_account(Finding finding, const Account& account) {
    finding.facts.set("runs", account.runs);
    if (account.sign) finding.evidence.push_back(*account.sign);
    if (account.runs > 0) {
        finding.details.push_back(
            {phrase("runs"),
             say("{runs}, listed in {path}", {{"runs", account.runs}, {"path", artifact_path("trials.jsonl")}})});
    }
    add_object_sizes(account.objects, finding);
    if (account.flaky) {
        finding.details.push_back(
            {phrase("note"), phrase("the test is flaky: the same kernels both passed and failed. A larger "
                                    "--confirm makes a wrong answer less likely")});
    }
    for (const std::string& note : account.notes) finding.details.push_back({phrase("note"), note});
    if (!account.narrowing.empty()) {
        finding.visuals.push_back(visuals::ranges(phrase("What was suspect after each run"),
                                                  phrase("statement, in the order of the search"), account.narrowing));
    }
    return finding;
}

void quote_suspects(const std::vector<KernelPlace>& suspects, Finding& finding) {
    for (std::size_t at = 0; at < std::min(suspects.size(), most_suspects_quoted); ++at) {
        finding.evidence.push_back(suspects[at].evidence(phrase("still suspect")).front());
    }
}

std::string line_advice(const KernelPlace& place, Symptom symptom) {
    const std::string kept = say("The kernel is kept as {path}.", {{"path", artifact_path(place.kernel_file)}});
    if (place.operation.empty()) {
        return say(
            "Check the parameters that this statement reads: a wrong dynamic shape or tensor address makes it read "
            "outside them. {kept}",
            {{"kept", kept}});
    }
    const std::string where =
        place.source ? say("the operation at {source}", {{"source", place.source_in_words()}}) : say("this operation");
    return say(
        symptom == Symptom::error
            ? "Check the shapes, offsets and tile sizes of {where}. If they are right, report it to PyPTO. {kept}"
            : "Check the shapes and loop counts of {where}. If they are right, report it to PyPTO. {kept}",
        {{"where", Text(where)}, {"kept", kept}});
}

std::string kept_as(const DisplacedFile& file) { return artifact_path("displaced" + file.copy); }

Json kept_facts(const std::vector<DisplacedFile>& kept) {
    Json list = Json::array();
    for (const DisplacedFile& file : kept) list.push(Json::object({{"file", file.path}, {"copy", kept_as(file)}}));
    return list;
}

}  // namespace

Finding faulty_line(const KernelPlace& place, const std::vector<KernelPlace>& needs, bool needs_more,
                    const Account& account) {
    Finding finding{.rule = "faulty-line", .advice = line_advice(place, account.symptom), .role = Role::cause};
    std::vector<std::string> needed;
    Json needed_facts = Json::array();
    for (const KernelPlace& need : needs) {
        needed.push_back(with_source(need));
        needed_facts.push(need.facts());
    }
    const auto with_needs = [&](const Text& claim) {
        if (needs.empty()) return say("{subject}.", {{"subject", claim}});
        return say_counted(needs.size(), "{claim}, once {needed} has run.", "{claim}, once {needed} have run.",
                           {{"claim", claim}, {"needed", say_joined(needed, " and ")}});
    };
    const bool is_error = account.symptom == Symptom::error;
    const Text fault(the_fault(account));
    finding.message =
        with_needs(say("The {fault} comes from {statement} of {kernel}",
                       {{"fault", fault}, {"statement", statement_in_words(place)}, {"kernel", place.kernel_file}}));
    finding.verdict =
        say_list({with_needs(say("The {fault} comes from {statement} of kernel {kernel}",
                                 {{"fault", fault}, {"statement", with_source(place)}, {"kernel", place.kernel_file}})),
                  say(is_error ? "With it off, the test ran {times} without the error."
                               : "With it off, the test ran {times} without the hang.",
                      {{"times", kit::counted(account.clean_runs, "time")}})},
                 " ");
    finding.evidence = place.evidence(say(is_error ? "no error with this off" : "no hang with this off"));
    for (const KernelPlace& need : needs) finding.evidence.push_back(need.evidence(phrase("must run too")).front());
    describe_place(place, finding);
    finding.facts.set("symptom", symptom_name(account.symptom)).set("needs", needed_facts).set("flaky", account.flaky);
    if (place.operation.empty()) {
        finding.details.push_back(
            {phrase("note"), phrase("it was turned off together with all that follows it in the kernel")});
    }
    if (needs_more)
        finding.details.push_back(
            {phrase("note"), phrase("it may need further earlier operations; those were not searched for")});
    return with_account(finding, account);
}

Finding faulty_kernel(const std::vector<KernelPlace>& suspects, const std::string& reason, const Account& account) {
    const KernelPlace& first = suspects.front();
    std::set<std::size_t> lines;
    for (const KernelPlace& place : suspects) lines.insert(place.line);
    Finding finding{
        .rule = "faulty-kernel",
        .message =
            say("The {fault} comes from kernel {kernel_file}, likely from {statement}.",
                {{"fault", Text(the_fault(account))},
                 {"kernel_file", first.kernel_file},
                 {"statement", lines.size() == 1 ? statement_in_words(first)
                                                 : say("one of {suspects} statements in {lines}",
                                                       {{"suspects", suspects.size()},
                                                        {"lines", lines_in_words(*lines.begin(), *lines.rbegin())}})}}),
        .advice = say("Read those lines in {path}; --cce-file with --cce-line gives the Python line of each.",
                      {{"path", artifact_path(first.kernel_file)}}),
        .facts = Json::object({{"kernel_file", first.kernel_file},
                               {"func_hash", first.facts()["func_hash"]},
                               {"lines", std::vector<std::size_t>(lines.begin(), lines.end())},
                               {"symptom", symptom_name(account.symptom)}}),
        .role = Role::cause,
        .details = {
            {phrase("note"), say("the search could not get to one line: {reason}", {{"reason", Text(reason)}})}}};
    quote_suspects(suspects, finding);
    return with_account(finding, account);
}

Finding framework_fault(bool with_no_kernel_called, const Account& account) {
    const bool hangs = account.symptom == Symptom::hang;
    return with_account(
        {.rule = "framework-fault",
         .message =
             say(with_no_kernel_called ? "The {fault} stays with every kernel's body empty and with no kernel called, "
                                         "so no kernel causes it: it is likely in PyPTO's scheduler or below it."
                                       : "The {fault} stays with every kernel's body empty, so no kernel causes it: it "
                                         "is likely in PyPTO's scheduler or below it.",
                 {{"fault", Text(the_fault(account))}}),
         .advice = say_list({hangs ? say("If the test is only slow, raise --test-timeout.") : Text(),
                             say("Check that the device and the CANN release suit this PyPTO, then report it to PyPTO "
                                 "with the test's logs.")},
                            " "),
         .facts = Json::object({{"symptom", symptom_name(account.symptom)}}),
         .role = Role::cause},
        account);
}

Finding kernel_cleared(const std::string& kernel_file, const Account& account) {
    return with_account(
        {.rule = "kernel-cleared",
         .message = say("The {fault} stays with {kernel_file} emptied, so it has a cause outside that kernel.",
                        {{"fault", Text(the_fault(account))}, {"kernel_file", kernel_file}}),
         .advice = phrase("Run this again without --cce-file to search all kernels."),
         .facts = Json::object({{"kernel_file", kernel_file}})},
        account);
}

Finding not_reproduced(const RunResult& last, const Account& account) {
    const auto& build_failure = last.signs.undefined_symbol ? last.signs.undefined_symbol : last.signs.build_failure;
    const bool passed = last.exit.status == 0 && !build_failure && !last.signs.other_failure;
    const char* const pattern =
        passed ? phrase("The test passed and showed no AI Core error in {runs}, so there is nothing to search for.")
        : build_failure ? phrase(
                              "The test could not build its kernels and showed no AI Core error in {runs}, so there is "
                              "nothing to search for.")
        : last.signs.other_failure ? phrase(
                                         "The test ended in an error of the device and showed no AI Core error in "
                                         "{runs}, so there is nothing to search for.")
                                   : phrase(
                                         "The test exited with status {status} and showed no AI Core error in {runs}, "
                                         "so there is nothing to search for.");
    Finding finding{
        .rule = "not-reproduced",
        .message = say(pattern, {{"status", last.exit.status}, {"runs", kit::counted(account.runs, "run")}}),
        .advice = passed ? phrase("If the fault is rare, raise --confirm. If the test reports it in other words, "
                                  "give them in --error-pattern.")
                         : phrase("Mend this failure first. If it is the fault that you seek, give its words in "
                                  "--error-pattern."),
        .facts = Json::object({{"exit_status", last.exit.status}})};
    const auto& other = last.signs.other_failure ? last.signs.other_failure : last.last_line;
    if (const auto& seen = build_failure ? build_failure : other) finding.evidence.push_back(*seen);
    return with_account(finding, account);
}

Finding inconclusive(const std::string& reason, const std::string& advice, const std::vector<KernelPlace>& suspects,
                     const Account& account) {
    Finding finding{.rule = "inconclusive",
                    .message = say("The search has no answer: {reason}.", {{"reason", Text(reason)}}),
                    .advice = advice,
                    .facts = Json::object({{"reason", reason}})};
    if (!suspects.empty()) {
        std::set<std::string> kernels;
        Json listed = Json::array();
        for (const KernelPlace& place : suspects) {
            kernels.insert(place.kernel_file);
            if (listed.size() < most_suspects_listed) listed.push(place.facts());
        }
        finding.facts.set("suspect_count", suspects.size()).set("suspects", listed);
        finding.details.push_back(
            {phrase("suspect"), suspects.size() == 1 ? with_source(suspects.front())
                                                     : say("{statements} in {kernels}",
                                                           {{"statements", kit::counted(suspects.size(), "statement")},
                                                            {"kernels", kit::counted(kernels.size(), "kernel")}})});
        quote_suspects(suspects, finding);
    }
    return with_account(finding, account);
}

Finding source_line(const KernelPlace& place) {
    Finding finding{.rule = "source-line", .evidence = place.evidence("")};
    finding.message = place.source ? say("{statement} of {kernel_file} comes from {source}.",
                                         {{"statement", statement_in_words(place)},
                                          {"kernel_file", place.kernel_file},
                                          {"source", place.source_in_words()}})
                                   : say("Line {line} of {kernel_file} has no known Python line.",
                                         {{"line", place.line}, {"kernel_file", place.kernel_file}});
    finding.verdict = finding.message;
    describe_place(place, finding);
    return finding;
}

Finding serial_compile() {
    return {.rule = "serial-compile",
            .message = phrase(
                "The kept kernels did not link, so they were generated again with global.codegen.parallel_compile 1."),
            .advice = phrase("Use that setting too when you edit kept kernels by hand.")};
}

Finding recovered(const std::vector<std::string>& files, const std::vector<DisplacedFile>& kept) {
    Finding finding{
        .rule = "recovered",
        .message = say_counted(
            files.size(), "An earlier run was killed before it could clean up; {count} file is now as before it.",
            "An earlier run was killed before it could clean up; {count} files are now as before it."),
        .facts = Json::object({{"files", files}})};
    for (std::size_t at = 0; at < std::min(files.size(), most_suspects_quoted); ++at) {
        finding.details.push_back({phrase("file"), files[at]});
    }
    if (files.empty()) {
        finding.message = say("An earlier run was stopped, and had set aside {files}.",
                              {{"files", kit::counted(kept.size(), "file")}});
        for (std::size_t at = 0; at < std::min(kept.size(), most_suspects_quoted); ++at) {
            finding.details.push_back({phrase("file"), kept[at].path});
        }
    }
    if (!kept.empty()) {
        finding.facts.set("kept", kept_facts(kept));
        finding.advice = say("If you changed any of them since, what they held is in {path}.",
                             {{"path", artifact_path("displaced")}});
    }
    return finding;
}

Finding files_displaced(const std::vector<DisplacedFile>& kept) {
    Finding finding{.rule = "files-displaced",
                    .message = say("Changes made during the search had to be undone, and are kept: {files}.",
                                   {{"files", kit::counted(kept.size(), "file")}}),
                    .advice = phrase("If they are yours, copy them back before you delete the output folder."),
                    .facts = Json::object({{"kept", kept_facts(kept)}})};
    for (const DisplacedFile& file : kept) {
        finding.details.push_back(
            {phrase("file"), say("{path} is kept as {copy}", {{"path", file.path}, {"copy", kept_as(file)}})});
    }
    return finding;
}

}  // namespace npudiag::bisector
