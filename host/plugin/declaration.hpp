// What an analyzer declares, copied out of its plugin.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "npudiag/abi.h"

namespace npudiag::host {

// The host's own findings, on input that it cannot read, go under this name.
constexpr const char* host_name = "npudiag";

struct RuleDeclaration {
    std::string id;
    npudiag_severity severity = NPUDIAG_ERROR;
    std::string summary;
    std::string explanation;

    template <class Io>
    void fields(Io& io) {
        io(id, severity, summary, explanation);
    }
};

struct OptionDeclaration {
    std::string name;
    npudiag_option_type type = NPUDIAG_OPTION_TEXT;
    std::string help;
    std::string default_value;
    std::string value_name;
    std::uint64_t flags = 0;
    std::string choices;

    bool is(std::uint64_t flag) const { return (flags & flag) != 0; }

    template <class Io>
    void fields(Io& io) {
        io(name, type, help, default_value, value_name, flags, choices);
    }
};

struct Declaration {
    std::string name;
    std::string version;
    std::string summary;
    std::string help;
    std::uint16_t abi_major = 0;
    std::uint16_t abi_minor = 0;
    std::vector<std::string> after;
    std::vector<OptionDeclaration> options;
    std::vector<RuleDeclaration> rules;
    bool validates = false;
    bool scans = false;
    bool concludes = false;
    bool explains = false;
    std::vector<std::string> needs{};  // these are in `after` too
    bool defaults_are_valid = false;
    std::vector<std::string> concludes_from{};

    template <class Io>
    void fields(Io& io) {
        io(name, version, summary, help, abi_major, abi_minor, after, options, rules, validates, scans, concludes,
           explains, needs, defaults_are_valid, concludes_from);
    }
};

// Names become flags, YAML keys and folder names.
bool is_plain_name(std::string_view name);

// Both throw AbiViolation.
Declaration read_declaration(const npudiag_analyzer& analyzer);
RuleDeclaration read_rule(const npudiag_rule& rule);

// The rules that every analyzer has without declaring them.
const std::vector<RuleDeclaration>& common_rules();
// The host's alone.
const RuleDeclaration& job_failed_rule();

// "error", "warning", "note"; "fault", "cause", "consequence". Empty for any other code.
std::string_view severity_name(npudiag_severity severity);
std::string_view role_name(npudiag_role role);

}  // namespace npudiag::host
