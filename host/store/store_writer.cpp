#include "store/store_writer.hpp"

#include <algorithm>

#include "language/text_origins.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"
#include "store/format.hpp"
#include "store/stored_credentials.hpp"
#include "store/stored_texts.hpp"
#include "system/installation.hpp"
#include "verdict/ranking.hpp"
#include "verdict/verdict.hpp"

namespace npudiag::host {
namespace {

// Ids below these are for the findings that a merge copies.
constexpr std::uint64_t first_problem_id = 1ULL << 32U;

}  // namespace

StoreWriter::StoreWriter(const std::string& path, bool is_merge, const std::string& fail_on)
    : path_(path),
      is_merge_(is_merge),
      database_(create_store(path)),
      insert_finding_(database_.prepare("INSERT OR IGNORE INTO findings VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)")),
      insert_record_(database_.prepare("INSERT INTO records (scan_id, analyzer, kind, json) VALUES (?,?,?,?)")),
      insert_artifact_(database_.prepare("INSERT INTO artifacts VALUES (?,?,?)")),
      insert_event_(database_.prepare("INSERT INTO events VALUES (?)")),
      insert_finding_event_(database_.prepare("INSERT OR IGNORE INTO finding_events VALUES (?,?,?)")),
      rulings_(database_) {
    database_.run("INSERT INTO run VALUES (?, ?, ?, 'running', NULL, NULL)", host_version(), is_merge, fail_on);
}

std::int64_t StoreWriter::add_scan(const ScanRow& scan) {
    database_.run("INSERT INTO scans VALUES (NULL,?,?,?,?,?,?,?,?,?)", scan.uuid, masked(scan.node),
                  scan.node_was_given, scan.host_name, scan.started_at, masker_.masked_json(scan.paths), scan.files,
                  scan.bytes, scan.input_digest);
    if (!scan.node.empty()) nodes_.insert(scan.node);
    return database_.last_row_id();
}

void StoreWriter::add_analyzer(const Declaration& declaration, const OptionValues& given,
                               const std::string& plugin_path) {
    if (!plugin_path.empty()) plugin_paths_.emplace_back(declaration.name, plugin_path);
    Json options = Json::object();
    for (const auto& [name, values] : given) options.set(name, values);
    database_.run("INSERT INTO analyzers VALUES (NULL,?,?,?,?)", declaration.name, declaration.version,
                  Json(declaration.after).dump(), masker_.masked_json(options.dump()));
}

void StoreWriter::add_outcome(ScanId scan, const std::string& analyzer, const Outcome& outcome) {
    database_.run("INSERT INTO outcomes VALUES (?,?,?,?,?,?)", scan, analyzer, status_name(outcome.status),
                  masked(with_origin(scan, outcome.reason)), outcome.files_read, outcome.bytes_read);
}

void StoreWriter::add_result(ScanId scan, const std::string& analyzer, const Message& message) {
    if (const auto* finding = std::get_if<FindingMessage>(&message)) {
        add_finding(scan, analyzer, *finding);
    } else if (const auto* record = std::get_if<RecordMessage>(&message)) {
        add_record(scan, analyzer, *record);
    } else if (const auto* text = std::get_if<TextMessage>(&message)) {
        texts_.add(scan, text->english, {text->pattern, text->arguments});
    } else if (const auto* link = std::get_if<LinkMessage>(&message)) {
        database_.run("INSERT INTO links VALUES (?,?,?)", scan, link->follower, link->cause);
    } else if (const auto* remark = std::get_if<RemarkMessage>(&message)) {
        database_.run("INSERT INTO remarks VALUES (?,?,?)", scan,
                      remark->is_the_hosts ? std::string(host_name) : analyzer,
                      masked(with_origin(scan, remark->text)));
    } else if (const auto* rule = std::get_if<RuleDeclaration>(&message)) {
        database_.run("INSERT OR REPLACE INTO rules VALUES (?,?,?,?,?)", analyzer, rule->id,
                      severity_name(rule->severity), masked(rule->summary), masked(rule->explanation));
    } else if (const auto* problem = std::get_if<InputProblem>(&message)) {
        add_problem(scan, *problem);
    }
}

std::int64_t StoreWriter::add_record(ScanId scan, const std::string& analyzer, const RecordMessage& record) {
    insert_record_.run(scan, analyzer, record.kind, masker_.masked_json(record.json));
    const std::int64_t id = database_.last_row_id();
    if (record.is_event) insert_event_.run(id);
    return id;
}

void StoreWriter::add_finding(ScanId scan, const std::string& analyzer, const FindingMessage& finding) {
    std::string evidence = finding.evidence;
    if (!nodes_.empty()) {
        // After a merge, each path starts with its node.
        Json items = kit::parse_json(evidence);
        for (Json& item : items.items()) {
            const std::string& file = item["file"].string();
            const auto node = is_merge_ ? nodes_.find(file.substr(0, file.find('/'))) : nodes_.begin();
            if (node != nodes_.end() && item.is_object()) item.set("node", *node);
        }
        evidence = items.dump();
    }
    for (const std::string& secret : finding.cut_secrets) masker_.learn({secret});
    for (const std::string& name : finding.cut_login_names) masker_.learn({name, true});
    // First, as the rest may quote a secret of it without its name.
    evidence = masker_.masked_json(evidence);
    insert_finding_.run(finding.id, scan, analyzer, finding.rule, severity_name(finding.severity),
                        role_name(finding.role), finding.order, finding.count, masker_.masked(finding.message),
                        masker_.masked(finding.advice), masker_.masked(finding.verdict), evidence,
                        masker_.masked_json(finding.stack), masker_.masked_json(finding.details),
                        masker_.masked_json(finding.facts), masker_.masked_json(finding.visuals));
    std::size_t position = 0;
    if (!finding.event.empty())
        insert_finding_event_.run(finding.id, position++, add_record(scan, analyzer, {"event", finding.event, true}));
    for (const std::uint64_t event : finding.events) insert_finding_event_.run(finding.id, position++, event);
}

void StoreWriter::add_problem(ScanId scan, const InputProblem& problem, const char* rule) {
    if (!problems_.emplace(problem.path, problem.message).second) return;
    const std::string path = problem.path.empty() ? "." : to_valid_utf8(problem.path);
    FindingMessage finding{first_problem_id + problems_.size(), rule, NPUDIAG_WARNING};
    finding.message = with_origin(scan, to_valid_utf8(problem.message));
    finding.advice = with_origin(scan, to_valid_utf8(problem.advice));
    finding.evidence = Json::array({Json::object({{"file", path}})}).dump();
    add_result(scan, host_name, *std::ranges::find(common_rules(), rule, &RuleDeclaration::id));
    add_finding(scan, host_name, finding);
}

void StoreWriter::add_job_failed(const std::string& message, const std::string& advice) {
    FindingMessage finding{first_problem_id, job_failed_rule().id, NPUDIAG_ERROR};
    finding.message = with_origin(std::nullopt, message);
    finding.advice = advice;
    add_result(std::nullopt, host_name, job_failed_rule());
    add_finding(std::nullopt, host_name, finding);
}

void StoreWriter::add_artifact(const std::string& analyzer, const std::string& path, std::uint64_t size_bytes) {
    insert_artifact_.run(analyzer, masked(path), size_bytes);
}

std::string StoreWriter::with_origin(ScanId scan, const std::string& english) {
    if (const std::optional<TextOrigin> origin = own_origin(to_valid_utf8(english))) {
        add_origins_of(scan, kit::parse_json(origin->arguments), english.size());
        texts_.add(scan, english, *origin);
    }
    return english;
}

void StoreWriter::add_origins_of(ScanId scan, const Json& argument, std::size_t whole_bytes) {
    if (argument.is_string() && argument.string().size() < whole_bytes) with_origin(scan, argument.string());
    for (const Json& item : argument.items()) add_origins_of(scan, item, whole_bytes);
}

void StoreWriter::add_new_logins() {
    if (stored_logins_.size() == masker_.logins().size() || database_.number("SELECT count(*) FROM scans") == 0) return;
    for (const LoginDigest& login : masker_.logins()) {
        if (stored_logins_.insert(login).second) store_login(database_, login);
    }
}

void StoreWriter::commit() {
    add_new_logins();
    database_.execute("COMMIT; BEGIN");
    committed_at_ = std::chrono::steady_clock::now();
}

void StoreWriter::commit_if_due() {
    if (std::chrono::steady_clock::now() > committed_at_ + std::chrono::seconds(1)) commit();
}

void StoreWriter::rank() {
    rulings_.add_links();
    rank_findings(database_);
}

// Most analyzers find nothing in most runs, and their catalogues need not be read.
std::vector<std::string> StoreWriter::paths_of_plugins_with_texts() {
    Statement has_texts = database_.prepare(
        "SELECT 1 FROM records WHERE analyzer = ?1 UNION ALL SELECT 1 FROM rules WHERE analyzer = ?1 UNION ALL "
        "SELECT 1 FROM remarks WHERE analyzer = ?1 UNION ALL SELECT 1 FROM outcomes WHERE analyzer = ?1 AND reason != "
        "''");
    std::vector<std::string> paths;
    for (const auto& [analyzer, path] : plugin_paths_) {
        if (has_texts.bind(analyzer).next()) paths.push_back(path);
    }
    return paths;
}

void StoreWriter::finish(bool was_interrupted) {
    const char* state = was_interrupted ? "interrupted" : "finished";
    const bool has_masked_late = masker_.has_found_any() && mask_stored_credentials(database_, masker_);
    add_new_logins();
    const Judgement judgement = judge(database_, state);
    store_translations(database_, paths_of_plugins_with_texts(), with_origin(std::nullopt, judgement.verdict));
    database_.execute("COMMIT; PRAGMA synchronous = NORMAL");
    // What was overwritten may linger in the unused part of a page.
    if (has_masked_late) database_.execute("VACUUM");
    database_.run("UPDATE run SET state = ?, verdict = ?, exit_status = ?", state, judgement.verdict,
                  judgement.exit_status);
}

}  // namespace npudiag::host
