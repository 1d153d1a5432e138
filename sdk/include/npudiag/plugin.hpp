// Turns a C++ declaration into a plugin: fill in an Analyzer, and name its maker in NPUDIAG_PLUGIN.
// C++17, header only. abi.h says what each member means.
#pragma once

#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "npudiag/abi.h"
#include "npudiag/run.hpp"
#include "npudiag/say.hpp"

namespace npudiag {

enum class OptionType : std::uint8_t {
    text = NPUDIAG_OPTION_TEXT,
    flag = NPUDIAG_OPTION_FLAG,
    integer = NPUDIAG_OPTION_INTEGER,
    number = NPUDIAG_OPTION_NUMBER,
    size = NPUDIAG_OPTION_SIZE,
    choice = NPUDIAG_OPTION_CHOICE,
    path = NPUDIAG_OPTION_PATH
};

struct Option {
    std::string name{};
    OptionType type = OptionType::text;
    std::string help{};
    std::string default_value{};
    std::string choices{};
    std::string value_name{};
    bool repeatable = false;
    bool standalone = false;
    bool active = false;
};

enum class Scanned : std::uint8_t { something, nothing };

struct Analyzer {
    std::string name{};
    std::string version{};
    std::string summary{};
    std::string help{};
    std::vector<std::string> after{};
    std::vector<Option> options{};
    std::vector<Rule> rules{};
    void (*validate)(const Run&) = nullptr;
    Scanned (*scan)(const Run&) = nullptr;
    void (*conclude)(const Run&) = nullptr;
    void (*explain)(const Run&, std::string_view id) = nullptr;
    std::vector<std::string> needs{};
    bool defaults_are_valid = false;
    std::vector<std::string> concludes_from{};
};

namespace detail {

inline npudiag_option option_to_abi(const Option& option) {
    npudiag_option out{};
    out.struct_size = sizeof out;
    out.type = static_cast<npudiag_option_type>(option.type);
    if (option.repeatable) out.flags |= NPUDIAG_OPTION_REPEATABLE;
    if (option.standalone) out.flags |= NPUDIAG_OPTION_STANDALONE;
    if (option.active) out.flags |= NPUDIAG_OPTION_ACTIVE;
    out.name = option.name.c_str();
    out.help = option.help.c_str();
    out.default_value = option.default_value.empty() ? nullptr : option.default_value.c_str();
    out.choices = option.choices.c_str();
    out.value_name = option.value_name.c_str();
    return out;
}

// No exception may reach the host.
template <class Work>
npudiag_status guarded(const npudiag_host* host, npudiag_run* run, Work work) noexcept {
    listening_host = host;
    listening_run = run;
    try {
        return work(Run(host, run));
    } catch (const Cancelled&) {
        return NPUDIAG_CANCELLED;
    } catch (const UsageError& error) {
        host->set_error(run, error.what());
        return NPUDIAG_BAD_USAGE;
    } catch (const std::bad_alloc&) {
        host->set_error(run, phrase("out of memory"));
    } catch (const std::exception& error) {
        host->set_error(run, error.what());
    } catch (...) {
        host->set_error(run, phrase("it threw an exception of an unknown type"));
    }
    return NPUDIAG_FAILED;
}

template <Analyzer (*Make)()>
class Entry {
public:
    static const npudiag_analyzer* get() { return &instance().out_; }

private:
    static std::string with_commas_between(const std::vector<std::string>& names) {
        std::string joined;
        for (const std::string& name : names) joined.append(joined.empty() ? "" : ",").append(name);
        return joined;
    }

    Entry() : analyzer_(Make()), rules_(to_abi(analyzer_.rules)) {
        after_ = with_commas_between(analyzer_.after);
        needs_ = with_commas_between(analyzer_.needs);
        concludes_from_ = with_commas_between(analyzer_.concludes_from);
        for (const Option& option : analyzer_.options) options_.push_back(option_to_abi(option));
        out_.struct_size = sizeof out_;
        out_.abi_major = NPUDIAG_ABI_MAJOR;
        out_.abi_minor = 0;  // the wrapper needs nothing newer, whichever header it is built with
        out_.name = analyzer_.name.c_str();
        out_.version = analyzer_.version.c_str();
        out_.summary = analyzer_.summary.c_str();
        out_.help = analyzer_.help.c_str();
        out_.after = after_.c_str();
        out_.needs = needs_.c_str();
        out_.defaults_are_valid = analyzer_.defaults_are_valid ? 1 : 0;
        out_.concludes_from = concludes_from_.c_str();
        out_.options = options_.data();
        out_.option_count = static_cast<std::uint32_t>(options_.size());
        out_.option_stride = sizeof(npudiag_option);
        out_.rules = rules_.data();
        out_.rule_count = static_cast<std::uint32_t>(rules_.size());
        out_.rule_stride = sizeof(npudiag_rule);
        if (analyzer_.validate != nullptr) out_.validate = call<&Analyzer::validate>;
        if (analyzer_.scan != nullptr) out_.scan = scan;
        if (analyzer_.conclude != nullptr) out_.conclude = call<&Analyzer::conclude>;
        if (analyzer_.explain != nullptr) out_.explain = explain;
    }

    static const Entry& instance() {
        static const Entry entry;
        return entry;
    }

    template <void (*Analyzer::*Callback)(const Run&)>
    static npudiag_status call(const npudiag_host* host, npudiag_run* run) {
        return guarded(host, run, [](const Run& wrapped) {
            (instance().analyzer_.*Callback)(wrapped);
            return NPUDIAG_OK;
        });
    }
    static npudiag_status scan(const npudiag_host* host, npudiag_run* run) {
        return guarded(host, run, [](const Run& wrapped) {
            return instance().analyzer_.scan(wrapped) == Scanned::nothing ? NPUDIAG_NOTHING : NPUDIAG_OK;
        });
    }
    static npudiag_status explain(const npudiag_host* host, npudiag_run* run, const char* id) {
        return guarded(host, run, [id](const Run& wrapped) {
            instance().analyzer_.explain(wrapped, id);
            return NPUDIAG_OK;
        });
    }

    Analyzer analyzer_;
    std::vector<npudiag_rule> rules_;
    std::vector<npudiag_option> options_;
    std::string after_;
    std::string needs_;
    std::string concludes_from_;
    npudiag_analyzer out_{};
};

}  // namespace detail
}  // namespace npudiag

// Once in a plugin, outside any namespace. `make` is a function that returns its npudiag::Analyzer.
#define NPUDIAG_PLUGIN(make)                                                      \
    extern "C" const npudiag_analyzer* npudiag_plugin_entry(uint32_t, uint32_t) { \
        try {                                                                     \
            return ::npudiag::detail::Entry<make>::get();                         \
        } catch (...) {                                                           \
            return nullptr;                                                       \
        }                                                                         \
    }
