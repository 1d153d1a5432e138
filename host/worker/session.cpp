#include "worker/session.hpp"

#include <sys/stat.h>

#include <cstdio>
#include <system_error>

#include "config/option_value.hpp"
#include "language/language.hpp"
#include "npudiag/kit/files.hpp"
#include "npudiag/say.hpp"
#include "plugin/abi_structs.hpp"
#include "plugin/loader.hpp"
#include "system/installation.hpp"
#include "worker/service_table.hpp"

namespace npudiag::host {
namespace {

npudiag_status call_analyzer(const npudiag_analyzer& analyzer, npudiag_run& run) {
    const npudiag_host* host = &service_table();
    const auto call = [&](npudiag_callback callback) {
        return callback != nullptr ? callback(host, &run) : NPUDIAG_OK;
    };
    switch (run.job().phase) {
        case Phase::validate: return call(analyzer.validate);
        case Phase::scan: return call(analyzer.scan);
        case Phase::conclude: return call(analyzer.conclude);
        case Phase::explain:
            return analyzer.explain != nullptr ? analyzer.explain(host, &run, run.job().explain_id.c_str())
                                               : NPUDIAG_OK;
        case Phase::describe: break;
    }
    return NPUDIAG_OK;
}

}  // namespace

Session::Session(const Job& job, const Declaration& declaration, const InputIndex& index, Channel& channel)
    : job_(job),
      channel_(channel),
      input_(index, job.input_limits, channel),
      results_(job, declaration, channel),
      data_folders_(host::data_folders()) {
    for (const OptionDeclaration& option : declaration.options) {
        std::vector<std::string>& values = options_[option.name];
        if (const auto given = job.given.find(option.name); given != job.given.end()) {
            values = given->second;
        } else if (!option.default_value.empty()) {
            values = {checked_value(option, option.default_value, "")};
        } else if (option.type == NPUDIAG_OPTION_FLAG) {
            values = {"false"};
        }
    }
}

const std::vector<std::string>& Session::option(const char* name) const {
    const auto found = options_.find(std::string(or_empty(name)));
    if (found == options_.end())
        throw AbiViolation(say("read the option '{name}', which it did not declare", {{"name", read_text(name)}}));
    return found->second;
}

const char* Session::output_folder() {
    if (job_.output_folder.empty()) throw AbiViolation(phrase("called output_folder outside scan and conclude"));
    if (mkdir(job_.output_folder.c_str(), 0700) == 0 || errno == EEXIST) return job_.output_folder.c_str();
    set_error(say("cannot make {path}: {cause}", {{"path", job_.output_folder}, {"cause", kit::system_cause()}}));
    return nullptr;
}

ConcludeReader& Session::stored() {
    if (job_.phase != Phase::conclude) throw AbiViolation(phrase("read stored results outside conclude"));
    const std::lock_guard lock(mutex_);
    return stored_ ? *stored_ : stored_.emplace(job_.store_path);
}

std::string Session::translated(const std::string& english) {
    if (speaks_english() || job_.phase != Phase::conclude) return in_language(english);
    ConcludeReader& reader = stored();
    const std::lock_guard lock(mutex_);
    return reader.texts().translated(english);
}

void Session::set_error(const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (error_.empty()) error_ = text;
}

void Session::fail(const std::string& reason) {
    const std::lock_guard lock(mutex_);
    if (failure_.empty()) failure_ = reason;
}

EndMessage Session::end(npudiag_status returned) {
    fail(results_.cap_reason());
    const std::lock_guard lock(mutex_);
    return {failure_.empty() ? returned : NPUDIAG_FAILED, to_valid_utf8(failure_.empty() ? error_ : failure_),
            input_.files_read(), input_.bytes_read()};
}

void execute_job(const Job& job, const InputIndex& index, Channel& channel) {
    npudiag_analyzer analyzer{};
    Declaration declaration;
    try {
        analyzer = load_analyzer(job.plugin_path);
        declaration = read_declaration(analyzer);
        if (job.phase == Phase::describe) channel.send(declaration);
        for (const std::string& path : job.further_plugins) channel.send(read_declaration(load_analyzer(path)));
    } catch (const AbiViolation& refusal) {
        channel.send(EndMessage{NPUDIAG_FAILED, refusal.what()});
        return;
    }
    npudiag_run run(job, declaration, index, channel);
    const npudiag_status returned = call_analyzer(analyzer, run);
    // The host ends the worker as soon as it has the end message.
    std::fflush(nullptr);
    channel.send(run.end(returned));
}

}  // namespace npudiag::host
