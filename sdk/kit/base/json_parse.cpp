#include "npudiag/kit/json_parse.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "npudiag/kit/encoding.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::kit {
namespace {

constexpr std::uint64_t default_json_depth = 256;

// Takes RapidJSON's events. It stops at the limit of depth, which also bounds the parser's recursion.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
public:
    explicit JsonBuilder(std::uint64_t most_depth) : most_depth_(most_depth) {}

    // NOLINTBEGIN(readability-identifier-naming): the library's names
    bool Null() { return add(Json()); }
    bool Bool(bool value) { return add(value); }
    bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*is_copy*/) {
        if (const auto integer = parse_integer({digits, size})) return add(*integer);
        if (const auto large = parse_unsigned({digits, size})) return add(*large);
        return add(std::strtod(std::string(digits, size).c_str(), nullptr));
    }
    // The library lets half a surrogate pair through, as Python writes one for a stray byte.
    bool String(const char* text, rapidjson::SizeType size, bool /*is_copy*/) {
        return add(to_valid_utf8({text, size}));
    }
    bool Key(const char* name, rapidjson::SizeType size, bool /*is_copy*/) {
        open_.back().key = to_valid_utf8({name, size});
        return true;
    }
    bool StartObject() { return open(Json::object()); }
    bool StartArray() { return open(Json::array()); }
    bool EndObject(rapidjson::SizeType /*size*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*size*/) { return close(); }
    // NOLINTEND(readability-identifier-naming)

    Json take() { return std::move(result_); }

private:
    struct Level {
        Json value;
        std::string key;
    };

    bool add(Json&& value) {
        if (open_.empty()) {
            result_ = std::move(value);
        } else if (open_.back().value.is_object()) {
            open_.back().value.append_member(std::move(open_.back().key), std::move(value));
        } else {
            open_.back().value.push(std::move(value));
        }
        return true;
    }
    bool open(Json&& empty) {
        if (open_.size() >= most_depth_) return false;
        open_.push_back({std::move(empty), {}});
        return true;
    }
    bool close() {
        Json finished = std::move(open_.back().value);
        open_.pop_back();
        return add(std::move(finished));
    }

    std::uint64_t most_depth_;
    std::vector<Level> open_;
    Json result_;
};

[[noreturn]] void throw_at(std::string_view text, std::size_t offset, std::string_view cause) {
    const std::string_view above = text.substr(0, offset);
    if (cause.ends_with('.')) cause.remove_suffix(1);
    throw JsonError(say("parse error at line {line}, column {column}: {cause}",
                        {{"line", std::ranges::count(above, '\n') + 1},
                         {"column", above.size() - (above.rfind('\n') + 1) + 1},
                         {"cause", offset < text.size() ? Text(cause) : say("the text ends too soon")}}));
}

template <unsigned Dialect>
Json parse_with(std::string_view text, std::uint64_t most_depth, const char* too_deep) {
    if (const std::size_t valid = utf8_valid_size(text); valid < text.size())
        throw_at(text, valid, phrase("it is not UTF-8"));
    std::string copy(text);
    rapidjson::InsituStringStream stream(copy.data());
    JsonBuilder builder(most_depth);
    constexpr unsigned flags = Dialect | rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
    if (result.Code() == rapidjson::kParseErrorTermination)
        throw JsonError(say(too_deep, {{"most_depth", with_commas(most_depth)}}));
    if (result.IsError()) throw_at(text, result.Offset(), rapidjson::GetParseError_En(result.Code()));
    return builder.take();
}

}  // namespace

Json parse_json(std::string_view text) {
    return parse_with<0>(text, default_json_depth, phrase("values are nested more than {most_depth} deep"));
}

Json parse_json_file(std::string_view content) {
    const npudiag_host* host = detail::listening_host;
    const bool can_ask = host != nullptr && NPUDIAG_HAS(npudiag_host, host, most_json_depth);
    const std::uint64_t depth = can_ask ? host->most_json_depth(detail::listening_run) : default_json_depth;
    return parse_with<rapidjson::kParseCommentsFlag>(
        to_valid_utf8(decode_text(content)), depth,
        phrase("values are nested more than {most_depth} deep; --max-json-depth raises that"));
}

}  // namespace npudiag::kit
