// Writes a run into run.db, in batches, with its credentials masked.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

#include "mask/credential_masker.hpp"
#include "npudiag/json.hpp"
#include "npudiag/utf8.hpp"
#include "store/sqlite.hpp"
#include "store/text_writer.hpp"
#include "verdict/rulings.hpp"
#include "worker/job.hpp"
#include "worker/outcome.hpp"
#include "worker/protocol.hpp"

namespace npudiag::host {

// The scan that a result belongs to; none for conclude's.
using ScanId = std::optional<std::int64_t>;

struct ScanRow {
    std::string uuid;
    std::string node;
    std::string host_name;
    std::string started_at;
    std::string paths;
    std::uint64_t files = 0;
    std::uint64_t bytes = 0;
    std::string input_digest;
    bool node_was_given = false;
};

class StoreWriter {
public:
    // The file is empty until the first commit.
    StoreWriter(const std::string& path, bool is_merge, const std::string& fail_on);

    // Text that is written straight to the database must go through the masker.
    Database& database() { return database_; }
    CredentialMasker& masker() { return masker_; }
    const std::string& path() const { return path_; }

    std::int64_t add_scan(const ScanRow& scan);
    // The path is empty for one that is not installed.
    void add_analyzer(const Declaration& declaration, const OptionValues& given, const std::string& plugin_path);
    void add_outcome(ScanId scan, const std::string& analyzer, const Outcome& outcome);
    void add_result(ScanId scan, const std::string& analyzer, const Message& message);
    // A finding of the host's own. Each analyzer that reads a damaged file brings the same problem: it counts once.
    void add_problem(ScanId scan, const InputProblem& problem, const char* rule = "damaged-input");
    void add_job_failed(const std::string& message, const std::string& advice);
    void add_artifact(const std::string& analyzer, const std::string& path, std::uint64_t size_bytes);

    // Keeps what a text of the host's own was made from. Gives the text.
    std::string with_origin(ScanId scan, const std::string& english);

    // Makes what is written visible to workers, and safe from SIGKILL.
    void commit();
    void commit_if_due();
    // After each conclude.
    void apply_rulings() { rulings_.apply_new(); }
    // Once all findings are in.
    void rank();
    // Gives the run its verdict and exit status. Nothing may be added after it.
    void finish(bool was_interrupted);

private:
    void add_finding(ScanId scan, const std::string& analyzer, const FindingMessage& finding);
    std::int64_t add_record(ScanId scan, const std::string& analyzer, const RecordMessage& record);
    void add_origins_of(ScanId scan, const Json& argument, std::size_t whole_bytes);
    void add_new_logins();
    std::vector<std::string> paths_of_plugins_with_texts();
    std::string masked(std::string_view text) { return masker_.masked(to_valid_utf8(text)); }

    std::string path_;
    bool is_merge_;
    Database database_;
    Statement insert_finding_;
    Statement insert_record_;
    Statement insert_artifact_;
    Statement insert_event_;
    Statement insert_finding_event_;
    RulingApplier rulings_;
    CredentialMasker masker_;
    TextWriter texts_{database_, masker_};
    std::set<LoginDigest> stored_logins_;
    std::set<std::string> nodes_;
    std::vector<std::pair<std::string, std::string>> plugin_paths_;  // after the analyzer's name
    std::set<std::pair<std::string, std::string>> problems_;
    std::chrono::steady_clock::time_point committed_at_;
};

// Finding ids: each worker gets a range of its own, so that it need not ask for one.
constexpr std::uint64_t first_finding_id(std::size_t position, Phase phase) {
    return (2 * position + (phase == Phase::scan ? 2 : 3)) << 32U;
}

}  // namespace npudiag::host
