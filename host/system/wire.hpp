// How values pass between the host and its workers. Both are one binary, so the form may change freely.
// JSON will not do: paths and options need not be UTF-8.
//
// A struct takes part by listing its members: template <class Io> void fields(Io& io) { io(a, b); }
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "npudiag/kit/cursor.hpp"

namespace npudiag::host {

class WireWriter {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }
    std::string& bytes() { return bytes_; }

private:
    void put(const std::string& text) {
        put(text.size());
        bytes_ += text;
    }
    template <class Value>
    void put(const std::vector<Value>& values) {
        put(values.size());
        for (const Value& value : values) put(value);
    }
    template <class Value>
    void put(const std::map<std::string, Value>& values) {
        put(values.size());
        for (const auto& [key, value] : values) (*this)(key, value);
    }
    template <class Value>
    void put(const Value& value) {
        if constexpr (std::is_class_v<Value>) {
            const_cast<Value&>(value).fields(*this);
        } else {
            static_assert(!std::is_floating_point_v<Value>);
            const auto number = static_cast<std::uint64_t>(value);
            bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
        }
    }

    std::string bytes_;
};

// Throws kit::DamagedInput: a plugin can scribble on its worker's descriptor.
class WireReader {
public:
    explicit WireReader(std::string_view bytes) : cursor_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (take(values), ...);
    }

private:
    void take(std::string& text) { text = cursor_.take(cursor_.take<std::uint64_t>()); }
    template <class Value>
    void take(std::vector<Value>& values) {
        for (auto left = cursor_.take<std::uint64_t>(); left > 0; --left) take(values.emplace_back());
    }
    template <class Value>
    void take(std::map<std::string, Value>& values) {
        for (auto left = cursor_.take<std::uint64_t>(); left > 0; --left) {
            std::string key;
            take(key);
            take(values[key]);
        }
    }
    template <class Value>
    void take(Value& value) {
        if constexpr (std::is_class_v<Value>) {
            value.fields(*this);
        } else {
            value = static_cast<Value>(cursor_.take<std::uint64_t>());
        }
    }

    kit::Cursor cursor_;
};

template <class Value>
std::string to_wire(const Value& value) {
    WireWriter writer;
    writer(value);
    return std::move(writer.bytes());
}

template <class Value>
Value from_wire(std::string_view bytes) {
    Value value{};
    WireReader reader(bytes);
    reader(value);
    return value;
}

}  // namespace npudiag::host
