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
constexpr const char* too_deep_for_us = phrase("values are nested more than {most_depth} deep");

// Takes RapidJSON's events. It stops at the limit of depth, which also bounds the parser's recursion.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
public:
    explicit JsonBuilder(std::uint64_t most_depth) : most_depth_(most_depth) {
        constexpr std::size_t usual_values = 8;
        keys_.reserve(usual_values);
        values_.reserve(usual_values);
    }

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
        keys_.push_back(to_valid_utf8({name, size}));
        return true;
    }
    bool StartObject() { return ++depth_ <= most_depth_; }
    bool StartArray() { return ++depth_ <= most_depth_; }
    bool EndObject(rapidjson::SizeType size) {
        Json object = Json::object();
        object.reserve(size);
        for (std::size_t left = size; left > 0; --left)
            object.append_member(std::move(keys_[keys_.size() - left]), std::move(values_[values_.size() - left]));
        keys_.resize(keys_.size() - size);
        return close(std::move(object), size);
    }
    bool EndArray(rapidjson::SizeType size) {
        Json array = Json::array();
        array.items().assign(std::move_iterator(values_.end() - size), std::move_iterator(values_.end()));
        return close(std::move(array), size);
    }
    // NOLINTEND(readability-identifier-naming)

    Json take() { return std::move(values_.at(0)); }

private:
    bool add(Json&& value) {
        values_.push_back(std::move(value));
        return true;
    }
    bool close(Json&& finished, std::size_t size) {
        --depth_;
        values_.resize(values_.size() - size);
        return add(std::move(finished));
    }

    std::uint64_t most_depth_;
    std::uint64_t depth_ = 0;
    // Of the open objects and arrays, which are made once their size is known.
    std::vector<std::string> keys_;
    std::vector<Json> values_;
};

class JsonChecker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonChecker> {
public:
    explicit JsonChecker(std::uint64_t most_depth) : most_depth_(most_depth) {}

    // NOLINTBEGIN(readability-identifier-naming): the library's names
    bool StartObject() { return ++depth_ <= most_depth_; }
    bool StartArray() { return ++depth_ <= most_depth_; }
    bool EndObject(rapidjson::SizeType /*size*/) { return close(Json::Type::object); }
    bool EndArray(rapidjson::SizeType /*size*/) { return close(Json::Type::array); }
    // NOLINTEND(readability-identifier-naming)

    Json::Type take() const { return last_closed_; }

private:
    bool close(Json::Type type) {
        --depth_;
        last_closed_ = type;
        return true;
    }

    std::uint64_t most_depth_;
    std::uint64_t depth_ = 0;
    Json::Type last_closed_ = Json::Type::null;
};

[[noreturn]] void throw_at(std::string_view text, std::size_t offset, std::string_view cause) {
    const std::string_view above = text.substr(0, offset);
    if (cause.ends_with('.')) cause.remove_suffix(1);
    throw JsonError(say("parse error at line {line}, column {column}: {cause}",
                        {{"line", std::ranges::count(above, '\n') + 1},
                         {"column", above.size() - (above.rfind('\n') + 1) + 1},
                         {"cause", offset < text.size() ? Text(cause) : say("the text ends too soon")}}));
}

template <class Handler, unsigned Dialect = 0>
auto parse_with(std::string_view text, std::uint64_t most_depth, const char* too_deep) {
    if (const std::size_t valid = utf8_valid_size(text); valid < text.size())
        throw_at(text, valid, phrase("it is not UTF-8"));
    std::string copy(text);
    rapidjson::InsituStringStream stream(copy.data());
    Handler handler(most_depth);
    constexpr unsigned flags = Dialect | rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, handler);
    if (result.Code() == rapidjson::kParseErrorTermination)
        throw JsonError(say(too_deep, {{"most_depth", with_commas(most_depth)}}));
    if (result.IsError()) throw_at(text, result.Offset(), rapidjson::GetParseError_En(result.Code()));
    return handler.take();
}

}  // namespace

Json parse_json(std::string_view text) { return parse_with<JsonBuilder>(text, default_json_depth, too_deep_for_us); }

Json::Type check_json(std::string_view text) {
    return parse_with<JsonChecker>(text, default_json_depth, too_deep_for_us);
}

Json parse_json_file(std::string_view content) {
    const npudiag_host* host = detail::listening_host;
    const bool can_ask = host != nullptr && NPUDIAG_HAS(npudiag_host, host, most_json_depth);
    const std::uint64_t depth = can_ask ? host->most_json_depth(detail::listening_run) : default_json_depth;
    return parse_with<JsonBuilder, rapidjson::kParseCommentsFlag>(
        to_valid_utf8(decode_text(content)), depth,
        phrase("values are nested more than {most_depth} deep; --max-json-depth raises that"));
}

}  // namespace npudiag::kit
