#include "plugin/declaration.hpp"

#include <algorithm>
#include <set>

#include "config/option_value.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"
#include "system/errors.hpp"

namespace npudiag::host {
namespace {

std::string read_name(const char* given, const char* what) {
    std::string name = read_text(given);
    if (!is_plain_name(name)) {
        throw AbiViolation(say("declares the {what} name '{name}'; use 1 to 64 lower-case letters, digits and '-'",
                               {{"what", Text(what)}, {"name", name}}));
    }
    return name;
}

std::vector<std::string> names_in(const char* list) {
    std::vector<std::string> names;
    for (const std::string_view name : kit::split(or_empty(list), ',')) {
        if (!kit::trim(name).empty()) names.emplace_back(kit::trim(name));
    }
    return names;
}

OptionDeclaration read_option(const npudiag_option& given) {
    OptionDeclaration option{read_name(given.name, phrase("option")),
                             given.type,
                             read_text(given.help),
                             read_text(given.default_value),
                             read_text(given.value_name),
                             given.flags,
                             read_text(given.choices)};
    // A type of a later version is the plugin's to check.
    if (option.type > NPUDIAG_OPTION_PATH) option.type = NPUDIAG_OPTION_TEXT;
    if (option.is(NPUDIAG_OPTION_ACTIVE)) option.flags |= NPUDIAG_OPTION_STANDALONE;
    if (option.type == NPUDIAG_OPTION_CHOICE && option.choices.empty()) {
        throw AbiViolation(say("declares the option '{name}' as a choice, with no choices", {{"name", option.name}}));
    }
    try {
        if (!option.default_value.empty()) checked_value(option, option.default_value, "/");
    } catch (const WrongCall& error) {
        throw AbiViolation(say("declares a wrong default for '{name}': {cause}",
                               {{"name", option.name}, {"cause", Text(error.what())}}));
    }
    return option;
}

template <class Item>
void require_distinct(const std::vector<Item>& items, std::string Item::* name, const char* what) {
    std::set<std::string> seen;
    for (const Item& item : items) {
        if (!seen.insert(item.*name).second)
            throw AbiViolation(say("declares the {what} '{name}' twice", {{"what", Text(what)}, {"name", item.*name}}));
    }
}

}  // namespace

bool is_plain_name(std::string_view name) {
    return !name.empty() && name.size() <= 64 && name[0] != '-' &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

RuleDeclaration read_rule(const npudiag_rule& rule) {
    RuleDeclaration read{read_text(rule.id), rule.severity, read_text(rule.summary), read_text(rule.explanation)};
    if (read.id.empty()) throw AbiViolation(phrase("declares a rule with no id"));
    if (read.severity == NPUDIAG_SEVERITY_OF_RULE) read.severity = NPUDIAG_ERROR;
    if (severity_name(read.severity).empty()) {
        throw AbiViolation(say("declares the rule '{id}' with the unknown severity {severity}",
                               {{"id", read.id}, {"severity", read.severity}}));
    }
    return read;
}

Declaration read_declaration(const npudiag_analyzer& analyzer) {
    Declaration read{read_name(analyzer.name, phrase("analyzer")),
                     read_text(analyzer.version),
                     read_text(analyzer.summary),
                     read_text(analyzer.help),
                     analyzer.abi_major,
                     analyzer.abi_minor};
    if (read.name == host_name) throw AbiViolation(phrase("declares the name 'npudiag', which is the host's"));
    read.after = names_in(analyzer.after);
    read.needs = names_in(analyzer.needs);
    read.after.insert(read.after.end(), read.needs.begin(), read.needs.end());
    for (const auto& option :
         read_array(analyzer.options, analyzer.option_count, analyzer.option_stride, "npudiag_option")) {
        read.options.push_back(read_option(option));
    }
    for (const auto& rule : read_array(analyzer.rules, analyzer.rule_count, analyzer.rule_stride, "npudiag_rule")) {
        read.rules.push_back(read_rule(rule));
    }
    require_distinct(read.options, &OptionDeclaration::name, phrase("option"));
    require_distinct(read.rules, &RuleDeclaration::id, phrase("rule"));
    read.validates = analyzer.validate != nullptr;
    read.defaults_are_valid = analyzer.defaults_are_valid != 0;
    read.concludes_from = names_in(analyzer.concludes_from);
    read.scans = analyzer.scan != nullptr;
    read.concludes = analyzer.conclude != nullptr;
    read.explains = analyzer.explain != nullptr;
    if (!read.scans && !read.concludes) throw AbiViolation(phrase("declares neither scan nor conclude"));
    return read;
}

const std::vector<RuleDeclaration>& common_rules() {
    static const std::vector<RuleDeclaration> rules{
        {"damaged-input", NPUDIAG_WARNING, phrase("An input file could not be read whole"),
         phrase(
             "The file is cut short, damaged, unreadable or past a limit. All that could be read is reported, but the "
             "rest may hold more.\nFiles of a crashed job often end early. If it was whole on the machine that ran the "
             "job, copy it again. If the finding names a limit, raise that.")},
        {"missing-input", NPUDIAG_WARNING, phrase("A file that the analysis needs is not in the input"),
         phrase("Other input names this file, or a check needs it. The checks that rest on it were not made.\nCopy it "
                "from the machine that ran the job into the input folder, and run again.")}};
    return rules;
}

const RuleDeclaration& job_failed_rule() {
    static const RuleDeclaration rule{
        "job-failed", NPUDIAG_ERROR, phrase("The job failed, and no known error says why"),
        phrase("`npudiag launch` saw the job end with a status other than 0, or of a signal, and no analyzer found an "
               "error in its output or its logs.\n"
               "The cause may be in the program's own words at the end of its output, or in a file that launch did not "
               "read. Signal 9 often comes from the kernel or a scheduler, when memory runs out.")};
    return rule;
}

std::string_view severity_name(npudiag_severity severity) {
    switch (severity) {
        case NPUDIAG_ERROR: return "error";
        case NPUDIAG_WARNING: return "warning";
        case NPUDIAG_NOTE: return "note";
        default: return "";
    }
}

std::string_view role_name(npudiag_role role) {
    switch (role) {
        case NPUDIAG_FAULT: return "fault";
        case NPUDIAG_CAUSE: return "cause";
        case NPUDIAG_CONSEQUENCE: return "consequence";
        default: return "";
    }
}

}  // namespace npudiag::host
