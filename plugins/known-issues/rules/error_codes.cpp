#include "rules/error_codes.hpp"

#include <algorithm>
#include <unordered_map>

#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/run.hpp"
#include "npudiag/say.hpp"
#include "rules/data_files.hpp"

namespace known_issues {

using npudiag::phrase;
using npudiag::say;

namespace kit = npudiag::kit;

namespace {

struct CodeTable {
    std::vector<ErrorCode> rows{};
    std::unordered_map<std::string_view, std::size_t> positions{};
    std::forward_list<std::string> texts{};
};

CodeTable& loaded_codes() {
    static CodeTable table;
    return table;
}

// A spreadsheet puts quotes around a cell that holds a comma or a quote, and doubles the quotes inside.
std::string_view cell_text(std::string_view cell, std::forward_list<std::string>& texts) {
    if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) return cell;
    std::string& text = texts.emplace_front(cell.substr(1, cell.size() - 2));
    for (std::size_t at = text.find("\"\""); at != std::string::npos; at = text.find("\"\"", at + 1)) text.erase(at, 1);
    return text;
}

}  // namespace

std::vector<ErrorCode> parse_code_table(std::string_view content, const std::string& file,
                                        std::forward_list<std::string>& texts) {
    std::vector<ErrorCode> rows;
    for (kit::TableRow& row : kit::table_rows(texts.emplace_front(kit::decode_text(content)), "code")) {
        std::vector<std::string_view>& cells = row.cells;
        for (std::string_view& cell : cells) cell = cell_text(cell, texts);
        if (cells.size() != 5 || cells[3].empty())
            throw npudiag::UsageError(
                say("{file}:{line}: a row needs five cells with tabs between them: code, identifier, area, meaning and "
                    "source",
                    {{"file", file}, {"line", row.line}}));
        // A spreadsheet may have quoted the headings too.
        if (cells[0] == "code") continue;
        rows.push_back({cells[0], cells[1], cells[2], cells[3], cells[4]});
    }
    return rows;
}

void load_error_codes(const std::vector<std::string>& data_folders) {
    constexpr std::uint64_t most_bytes = 4U << 20U;
    constexpr std::size_t ample_rows = 4096;
    CodeTable table;
    table.rows.reserve(ample_rows);
    table.positions.reserve(ample_rows);
    for (const std::string& file : installed_files(data_folders, "codes", {".tsv"})) {
        const std::string content = read_data_file(file, phrase("table of codes"), most_bytes);
        if (content.size() > most_bytes)
            throw npudiag::UsageError(say("{file}: the table of codes is larger than {size}",
                                          {{"file", file}, {"size", kit::size_in_words(most_bytes)}}));
        for (const ErrorCode& row : parse_code_table(content, file, table.texts)) {
            const auto [position, is_new] = table.positions.emplace(row.code, table.rows.size());
            if (is_new) table.rows.emplace_back();
            table.rows[position->second] = row;
        }
    }
    loaded_codes() = std::move(table);
}

const std::vector<ErrorCode>& error_codes() { return loaded_codes().rows; }

const ErrorCode* find_error_code(std::string_view code) {
    const CodeTable& table = loaded_codes();
    const auto found = table.positions.find(code);
    return found != table.positions.end() ? &table.rows[found->second] : nullptr;
}

bool is_numeric_code(std::string_view code) {
    return code.size() == 6 && std::all_of(code.begin(), code.end(), kit::is_digit);
}

bool is_e_code(std::string_view code) {
    return code.size() == 6 && code[0] == 'E' && (kit::is_digit(code[1]) || (code[1] >= 'A' && code[1] <= 'Z')) &&
           std::all_of(code.begin() + 2, code.end(), kit::is_digit);
}

npudiag::Text describe_code(std::string_view code) {
    const ErrorCode* row = find_error_code(code);
    if (row == nullptr) return npudiag::Text(std::string(code));
    return npudiag::say(row->identifier.empty() ? "{code}: {meaning}" : "{code} ({identifier}): {meaning}",
                        {{"code", code}, {"identifier", row->identifier}, {"meaning", npudiag::Text(row->meaning)}});
}

}  // namespace known_issues
