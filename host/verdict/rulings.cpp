#include "verdict/rulings.hpp"

namespace npudiag::host {
namespace {

constexpr const char* make_tables = R"(
    CREATE TEMP TABLE event_rulings (event INTEGER PRIMARY KEY, judge, job, standing, set_aside, note, follows, verdict);
    CREATE TEMP TABLE file_rulings (analyzer, file, judge, job, standing, set_aside, PRIMARY KEY (analyzer, file)))";

constexpr const char* rule_on_events = R"(
    INSERT OR REPLACE INTO event_rulings
    SELECT CAST(json_extract(json, '$.event') AS INTEGER), analyzer, json_extract(json, '$.job'),
           json_extract(json, '$.standing'), json_extract(json, '$.set_aside') IS 1, json_extract(json, '$.note') IS 1,
           json_extract(json, '$.follows'), CASE json_type(json, '$.verdict') WHEN 'array' THEN json_extract(json, '$.verdict') END
    FROM records WHERE id > ? AND scan_id IS NULL AND kind = 'npudiag.ruling')";

constexpr const char* rule_on_files = R"(
    INSERT OR REPLACE INTO file_rulings
    SELECT json_extract(json, '$.analyzer'), json_extract(json, '$.file'), analyzer, json_extract(json, '$.job'),
           json_extract(json, '$.standing'), json_extract(json, '$.set_aside') IS 1
    FROM records WHERE id > ? AND scan_id IS NULL AND kind = 'npudiag.file-ruling')";

// Of several findings with one first event, the later get only the job.
constexpr const char* apply_to_events = R"(
    INSERT OR IGNORE INTO rulings
    SELECT finding_id, CASE WHEN is_first THEN judge END, job, standing, set_aside,
           CASE WHEN set_aside OR (note AND is_first) THEN severity END, CASE WHEN is_first THEN verdict END
    FROM (SELECT finding_id, severity, event_rulings.*,
                 finding_id = (SELECT min(finding_id) FROM finding_events AS other
                               WHERE other.event = own.event AND other.position = 0) AS is_first
          FROM finding_events AS own JOIN event_rulings USING (event) JOIN findings ON id = finding_id
          WHERE position = 0 AND finding_id NOT IN (SELECT finding_id FROM rulings)))";

constexpr const char* apply_to_files = R"(
    INSERT OR IGNORE INTO rulings
    SELECT id, NULL, job, standing, set_aside, CASE WHEN set_aside THEN severity END, NULL
    FROM findings CROSS JOIN file_rulings
    WHERE EXISTS (SELECT 1 FROM file_rulings) AND file_rulings.analyzer = findings.analyzer
          AND file = json_extract(evidence, '$[0].file'))";

constexpr const char* demote_findings = R"(
    UPDATE findings SET severity = 'note'
    WHERE id IN (SELECT finding_id FROM rulings WHERE own_severity != 'note') AND severity != 'note')";

}  // namespace

RulingApplier::RulingApplier(Database& database) : database_(database) {
    database_.execute(make_tables);
    for (const char* sql : {rule_on_events, rule_on_files}) readers_.push_back(database_.prepare(sql));
    for (const char* sql : {apply_to_events, apply_to_files, demote_findings})
        appliers_.push_back(database_.prepare(sql));
}

void RulingApplier::apply_new() {
    for (Statement& reader : readers_) reader.run(last_record_read_);
    last_record_read_ = database_.number("SELECT max(id) FROM records");
    for (Statement& applier : appliers_) applier.run();
}

// An event that no finding cites passes its followers on to its own cause. The depth is bounded against a cycle.
void RulingApplier::add_links() {
    database_.execute(R"(
        WITH RECURSIVE causes (follower, event, depth) AS (
            SELECT finding_id, follows, 0
            FROM rulings JOIN finding_events USING (finding_id) JOIN event_rulings USING (event)
            WHERE rulings.judge IS NOT NULL AND position = 0 AND finding_id NOT IN (SELECT follower FROM links)
            UNION ALL
            SELECT follower, follows, depth + 1 FROM causes JOIN event_rulings USING (event)
            WHERE depth < 8 AND NOT EXISTS (SELECT 1 FROM finding_events WHERE finding_events.event = causes.event))
        INSERT INTO links
        SELECT NULL, follower, min(finding_id) AS cause FROM causes JOIN finding_events USING (event)
        GROUP BY follower HAVING cause != follower)");
}

}  // namespace npudiag::host
