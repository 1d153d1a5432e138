// A small JSON value for facts and records, so that a plugin needs no library. C++17, header only.
// To parse text into one, see kit/json_parse.hpp.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "npudiag/utf8.hpp"

namespace npudiag {

// An address or mask as reports spell it: "0x1a2b".
inline std::string hex(std::uint64_t value) {
    char text[24];
    const int size = std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(value));
    return {text, static_cast<std::size_t>(size)};
}

// Reading never throws: a missing member is null, and a value of another type gives the fallback.
// Objects keep their order and are searched linearly, so put large collections in arrays.
class Json {
public:
    enum class Type : std::uint8_t { null, boolean, integer, large_unsigned, real, string, array, object };

    Json() = default;
    Json(bool value) : type_(Type::boolean), bits_(value ? 1 : 0) {}
    Json(double value) : type_(Type::real), real_(value) {}
    Json(std::string value) : type_(Type::string), text_(std::move(value)) {}
    Json(std::string_view value) : Json(std::string(value)) {}
    Json(const char* value) : Json(std::string(value)) {}

    template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
    Json(Integer value) : type_(Type::integer), bits_(static_cast<std::uint64_t>(+value)) {
        if (std::is_unsigned_v<Integer> && bits_ > static_cast<std::uint64_t>(INT64_MAX)) type_ = Type::large_unsigned;
    }
    template <class Value>
    Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
    template <class Value>
    Json(const std::vector<Value>& values) : type_(Type::array), items_(values.begin(), values.end()) {}

    static Json array(std::initializer_list<Json> items = {}) {
        Json made;
        made.type_ = Type::array;
        made.items_.assign(items.begin(), items.end());
        return made;
    }
    static Json object() {
        Json made;
        made.type_ = Type::object;
        return made;
    }
    // Null members are left out, as an unknown fact is: Json::object({{"device", maybe_device}}).
    static Json object(std::initializer_list<std::pair<std::string_view, Json>> members) {
        Json made = object();
        made.reserve(members.size());
        for (const auto& member : members) made.set(member.first, member.second);
        return made;
    }

    // Null for an empty text, so that an object leaves it out.
    static Json unless_empty(std::string_view text) { return text.empty() ? Json() : Json(text); }

    // Sets or replaces a member; null removes it.
    Json& set(std::string_view key, Json value) {
        type_ = Type::object;
        const std::size_t at = position(key);
        if (at == keys_.size()) {
            if (!value.is_null()) append_member(std::string(key), std::move(value));
        } else if (value.is_null()) {
            keys_.erase(keys_.begin() + static_cast<std::ptrdiff_t>(at));
            items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(at));
        } else {
            items_[at] = std::move(value);
        }
        return *this;
    }
    // For a key that is known to be new: no search, and null is kept.
    void append_member(std::string key, Json value) {
        type_ = Type::object;
        keys_.push_back(std::move(key));
        items_.push_back(std::move(value));
    }
    void reserve(std::size_t size) {
        if (is_object()) keys_.reserve(size);
        items_.reserve(size);
    }
    Json& push(Json value) {
        type_ = Type::array;
        items_.push_back(std::move(value));
        return *this;
    }

    Type type() const { return type_; }
    bool is_null() const { return type_ == Type::null; }
    bool is_integer() const { return type_ == Type::integer || type_ == Type::large_unsigned; }
    bool is_number() const { return is_integer() || type_ == Type::real; }
    bool is_string() const { return type_ == Type::string; }
    bool is_array() const { return type_ == Type::array; }
    bool is_object() const { return type_ == Type::object; }

    bool boolean() const { return type_ == Type::boolean && bits_ != 0; }
    std::optional<std::int64_t> optional_integer() const {
        if (type_ != Type::integer) return std::nullopt;
        return static_cast<std::int64_t>(bits_);
    }
    std::int64_t integer(std::int64_t fallback = 0) const { return optional_integer().value_or(fallback); }
    std::uint64_t unsigned_integer(std::uint64_t fallback = 0) const {
        return type_ == Type::large_unsigned || integer(-1) >= 0 ? bits_ : fallback;
    }
    double number(double fallback = 0) const {
        if (type_ == Type::large_unsigned) return static_cast<double>(bits_);
        if (type_ == Type::integer) return static_cast<double>(integer());
        return type_ == Type::real ? real_ : fallback;
    }
    const std::string& string() const { return text_; }

    // An array's items, or an object's values in the order of keys().
    const std::vector<Json>& items() const { return items_; }
    std::vector<Json>& items() { return items_; }
    const std::vector<std::string>& keys() const { return keys_; }
    std::size_t size() const { return items_.size(); }
    bool has(std::string_view key) const { return position(key) < keys_.size(); }
    const Json& operator[](std::string_view key) const {
        const std::size_t found = position(key);
        return found < keys_.size() ? items_[found] : none();
    }
    const Json& at(std::size_t index) const { return index < items_.size() ? items_[index] : none(); }

    // Compact, and always valid UTF-8. NaN and infinities become "nan", "inf" and "-inf".
    std::string dump() const {
        std::string out;
        dump_to(out);
        return out;
    }
    void dump_to(std::string& out) const {
        switch (type_) {
            case Type::null: out += "null"; break;
            case Type::boolean: out += bits_ != 0 ? "true" : "false"; break;
            case Type::integer: out += std::to_string(integer()); break;
            case Type::large_unsigned: out += std::to_string(bits_); break;
            case Type::real: dump_real(out); break;
            case Type::string: dump_string(text_, out); break;
            case Type::array:
            case Type::object: dump_items(out); break;
        }
    }

private:
    static const Json& none() {
        static const Json null;
        return null;
    }

    std::size_t position(std::string_view key) const {
        std::size_t at = 0;
        while (at < keys_.size() && keys_[at] != key) ++at;
        return at;
    }

    void dump_items(std::string& out) const {
        out += is_object() ? '{' : '[';
        for (std::size_t at = 0; at < items_.size(); ++at) {
            if (at > 0) out += ',';
            if (is_object() && at < keys_.size()) {
                dump_string(keys_[at], out);
                out += ':';
            }
            items_[at].dump_to(out);
        }
        out += is_object() ? '}' : ']';
    }

    void dump_real(std::string& out) const {
        if (!std::isfinite(real_)) {
            out += std::isnan(real_) ? "\"nan\"" : real_ > 0 ? "\"inf\"" : "\"-inf\"";
            return;
        }
        // Older compilers lack to_chars for doubles: take the fewest digits that read back the same.
        char text[32];
        int size = 0;
        for (int digits = 15; digits <= 17; ++digits) {
            size = std::snprintf(text, sizeof text, "%.*g", digits, real_);
            if (std::strtod(text, nullptr) == real_) break;
        }
        const std::string_view written(text, static_cast<std::size_t>(size));
        out += written;
        if (written.find_first_of(".e") == std::string_view::npos) out += ".0";
    }

    static void dump_string(std::string_view text, std::string& out) {
        out += '"';
        const auto is_plain = [](unsigned char byte) {
            return byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\';
        };
        for (std::size_t at = 0; at < text.size();) {
            const std::size_t begin = at;
            while (at < text.size() && is_plain(static_cast<unsigned char>(text[at]))) ++at;
            out.append(text, begin, at - begin);
            if (at == text.size()) break;
            const auto byte = static_cast<unsigned char>(text[at]);
            const std::size_t size = byte < 0x80 ? 1 : utf8_character_size(text.substr(at));
            if (byte == '"' || byte == '\\' || byte == '\n') {
                out += '\\';
                out += byte == '\n' ? 'n' : text[at];
            } else if (byte < 0x20 || byte == 0x7f) {
                out += "\\u00";
                out += "0123456789abcdef"[byte >> 4U];
                out += "0123456789abcdef"[byte & 15U];
            } else {
                out += size == 0 ? "\xef\xbf\xbd" : text.substr(at, size);
            }
            at += size == 0 ? 1 : size;
        }
        out += '"';
    }

    Type type_ = Type::null;
    std::uint64_t bits_ = 0;
    double real_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

}  // namespace npudiag
