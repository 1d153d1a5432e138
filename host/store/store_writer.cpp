#include "store/store_writer.hpp"

#include <algorithm>

#include "npudiag/kit/json_parse.hpp"
#include "store/format.hpp"
#include "store/ranking.hpp"
#include "store/verdict.hpp"
#include "system/installation.hpp"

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
      insert_artifact_(database_.prepare("INSERT INTO artifacts VALUES (?,?,?)")) {
    database_.run("INSERT INTO run VALUES (?, ?, ?, 'running', NULL, NULL)", host_version(), is_merge, fail_on);
    commit();
}

std::int64_t StoreWriter::add_scan(const ScanRow& scan) {
    database_.run("INSERT INTO scans VALUES (NULL,?,?,?,?,?,?,?,?,?)", scan.uuid, scan.node, scan.node_was_given,
                  scan.host_name, scan.started_at, scan.paths, scan.files, scan.bytes, scan.input_digest);
    if (!scan.node.empty()) nodes_.insert(scan.node);
    return database_.number("SELECT last_insert_rowid()");
}

void StoreWriter::add_analyzer(const Declaration& declaration, const OptionValues& given) {
    Json options = Json::object();
    for (const auto& [name, values] : given) options.set(name, values);
    database_.run("INSERT INTO analyzers VALUES (NULL,?,?,?,?)", declaration.name, declaration.version,
                  Json(declaration.after).dump(), options.dump());
}

void StoreWriter::add_outcome(ScanId scan, const std::string& analyzer, const Outcome& outcome) {
    database_.run("INSERT INTO outcomes VALUES (?,?,?,?,?,?)", scan, analyzer, status_name(outcome.status),
                  to_valid_utf8(outcome.reason), outcome.files_read, outcome.bytes_read);
}

void StoreWriter::add_result(ScanId scan, const std::string& analyzer, const Message& message) {
    if (const auto* finding = std::get_if<FindingMessage>(&message)) {
        add_finding(scan, analyzer, *finding);
    } else if (const auto* record = std::get_if<RecordMessage>(&message)) {
        insert_record_.run(scan, analyzer, record->kind, record->json);
    } else if (const auto* link = std::get_if<LinkMessage>(&message)) {
        database_.run("INSERT INTO links VALUES (?,?,?)", scan, link->follower, link->cause);
    } else if (const auto* remark = std::get_if<RemarkMessage>(&message)) {
        database_.run("INSERT INTO remarks VALUES (?,?,?)", scan, analyzer, to_valid_utf8(remark->text));
    } else if (const auto* rule = std::get_if<RuleDeclaration>(&message)) {
        database_.run("INSERT OR REPLACE INTO rules VALUES (?,?,?,?,?)", analyzer, rule->id,
                      severity_name(rule->severity), rule->summary, rule->explanation);
    } else if (const auto* problem = std::get_if<InputProblem>(&message)) {
        add_problem(scan, *problem);
    }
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
    insert_finding_.run(finding.id, scan, analyzer, finding.rule, severity_name(finding.severity),
                        role_name(finding.role), finding.order, finding.count, finding.message, finding.advice,
                        finding.verdict, evidence, finding.stack, finding.details, finding.facts, finding.visuals);
}

void StoreWriter::add_problem(ScanId scan, const InputProblem& problem, const char* rule) {
    if (!problems_.emplace(problem.path, problem.cause).second) return;
    const std::string path = problem.path.empty() ? "." : to_valid_utf8(problem.path);
    FindingMessage finding{first_problem_id + problems_.size(), rule, NPUDIAG_WARNING};
    finding.message = path + ' ' + to_valid_utf8(problem.cause) + '.';
    finding.advice = to_valid_utf8(problem.advice);
    finding.evidence = Json::array({Json::object({{"file", path}})}).dump();
    add_result(scan, host_name, *std::ranges::find(common_rules(), rule, &RuleDeclaration::id));
    add_finding(scan, host_name, finding);
}

void StoreWriter::add_artifact(const std::string& analyzer, const std::string& path, std::uint64_t size_bytes) {
    insert_artifact_.run(analyzer, to_valid_utf8(path), size_bytes);
}

void StoreWriter::commit() {
    database_.execute("COMMIT; BEGIN");
    committed_at_ = std::chrono::steady_clock::now();
}

void StoreWriter::commit_if_due() {
    if (std::chrono::steady_clock::now() > committed_at_ + std::chrono::seconds(1)) commit();
}

void StoreWriter::rank() { rank_findings(database_); }

void StoreWriter::finish(bool was_interrupted) {
    const char* state = was_interrupted ? "interrupted" : "finished";
    const Judgement judgement = judge(database_, state);
    database_.execute("COMMIT; PRAGMA synchronous = NORMAL");
    database_.run("UPDATE run SET state = ?, verdict = ?, exit_status = ?", state, judgement.verdict,
                  judgement.exit_status);
}

}  // namespace npudiag::host
