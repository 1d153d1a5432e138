#include "store/stored_texts.hpp"

#include <algorithm>
#include <array>

#include "language/language.hpp"
#include "npudiag/kit/json_parse.hpp"

namespace npudiag::host {
namespace {

// A run with more gets the whole catalogues, so that memory stays bounded.
constexpr std::size_t most_sought_texts = 2000;

// Every string of a run that may be a catalogue's entry.
constexpr std::array shown_texts{
    "SELECT message FROM findings UNION ALL SELECT advice FROM findings",
    "SELECT atom FROM findings, json_tree(details) WHERE type = 'text'",
    "SELECT atom FROM findings, json_tree(visuals) WHERE visuals != '[]' AND type = 'text'",
    "SELECT atom FROM findings, json_tree(evidence) WHERE instr(evidence, '\"label\"') AND key = 'label'",
    "SELECT summary FROM rules UNION ALL SELECT explanation FROM rules",
    "SELECT text FROM remarks UNION ALL SELECT reason FROM outcomes",
    "SELECT json_extract(json, '$.label') FROM records WHERE analyzer IN (SELECT name FROM analyzers) AND "
    "kind = 'npudiag.environment'",
    "SELECT DISTINCT pattern FROM texts",
    "SELECT atom FROM texts, json_tree(arguments) WHERE instr(arguments, '\"text\"') AND key IN ('text', 'between')"};

}  // namespace

void store_translations(Database& database, const std::vector<std::string>& plugin_paths, const std::string& verdict) {
    EnglishTexts shown{verdict};
    for (const char* sql : shown_texts) {
        for (Statement row = database.query(sql); shown.size() <= most_sought_texts && row.next();) {
            if (!shown.contains(row.text(0))) shown.emplace(row.text(0));
        }
    }
    const EnglishTexts* wanted = shown.size() <= most_sought_texts ? &shown : nullptr;
    // What is installed here wins over what a merge has copied.
    Statement insert = database.prepare("INSERT OR REPLACE INTO translations VALUES (?,?,?)");
    for (const char* language : translated_languages) {
        Translations unused;
        read_catalogue_or_warn(host_catalogue(language), unused, wanted);
        for (const std::string& plugin : plugin_paths)
            read_catalogue_or_warn(plugin_catalogue(plugin, language), unused, wanted);
        const auto keep = [&](std::string_view english) {
            const auto found = unused.find(english);
            if (found == unused.end()) return;
            insert.run(language, found->first, found->second);
            unused.erase(found);
        };
        std::ranges::for_each(shown, keep);
        if (wanted != nullptr) continue;
        for (const char* sql : shown_texts) {
            for (Statement row = database.query(sql); row.next();) keep(row.text(0));
        }
    }
}

StoredTexts::StoredTexts(Database& database)
    : origin_(database.prepare("SELECT pattern, arguments FROM texts WHERE english = ?")),
      translator_{language(), [this](const std::string& english) { return origin_of(english); },
                  [this](std::string_view pattern) { return translation_of(pattern); }} {
    Statement row = database.query("SELECT english, translation FROM translations WHERE language = ?", language());
    while (row.next()) translations_.emplace(row.string(0), row.string(1));
}

std::optional<TextOrigin> StoredTexts::origin_of(const std::string& english) {
    if (origin_.bind(english).next()) return TextOrigin{origin_.string(0), origin_.string(1)};
    return recent_origin(english);
}

const std::string* StoredTexts::translation_of(std::string_view pattern) const {
    const auto found = translations_.find(pattern);
    return found != translations_.end() ? &found->second : installed_translation(pattern);
}

void StoredTexts::translate(FindingRow& finding, TranslatedColumns& kept) {
    kept[0] = translated(finding.message);
    kept[1] = translated(finding.advice);
    // An analyzer with no catalogue has not marked its data, and a value that is an entry of ours is so by chance.
    const bool values_are_texts = kept[0] != finding.message || kept[1] != finding.advice;
    kept[2] = with_members_translated(finding.evidence, {"label"}, {}, false);
    kept[3] = with_members_translated(finding.details, {"label"}, {"text"}, values_are_texts);
    kept[4] = with_members_translated(finding.visuals, {"title", "unit", "axis", "columns"},
                                      {"rows", "label", "text", "group", "state"}, values_are_texts);
    finding.message = kept[0];
    finding.advice = kept[1];
    finding.evidence = kept[2];
    finding.details = kept[3];
    finding.visuals = kept[4];
}

void StoredTexts::translate_strings(Json& value, bool is_text) {
    if (value.is_string()) value = is_text ? translator_(value.string()) : translator_.if_composed(value.string());
    for (Json& item : value.items()) translate_strings(item, is_text);
}

std::string StoredTexts::with_members_translated(std::string_view json, Names labels, Names values,
                                                 bool values_are_texts) {
    Json list = kit::parse_json(json);
    const auto translate_members = [&](Json& object, Names names, bool is_text) {
        for (const char* name : names) {
            if (!object.is_object() || !object.has(name)) continue;
            Json member = object[name];
            translate_strings(member, is_text);
            object.set(name, std::move(member));
        }
    };
    for (Json& item : list.items()) {
        translate_members(item, labels, true);
        translate_members(item, values, values_are_texts);
        if (!item.is_object() || !item.has("items")) continue;
        Json inner = item["items"];
        for (Json& part : inner.items()) translate_members(part, values, values_are_texts);
        item.set("items", std::move(inner));
    }
    return list.dump();
}

}  // namespace npudiag::host
