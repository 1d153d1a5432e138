#include <doctest/doctest.h>

#include <limits>

#include "npudiag/finding.hpp"
#include "npudiag/kit/json_parse.hpp"

namespace kit = npudiag::kit;
using npudiag::Json;
using npudiag::kit::parse_json;

TEST_CASE("JSON keeps order, leaves unknown facts out and keeps 64-bit numbers exact") {
    const std::optional<int> unknown;
    const Json facts = Json::object({{"z", -1}, {"gone", unknown}, {"a", UINT64_MAX}, {"list", std::vector{1, 2}}});
    CHECK(facts.dump() == R"({"z":-1,"a":18446744073709551615,"list":[1,2]})");
    CHECK(parse_json(facts.dump())["a"].unsigned_integer() == UINT64_MAX);
    CHECK(facts["z"].unsigned_integer(7) == 7);
    CHECK(facts["missing"]["deeper"].at(3).is_null());
}

TEST_CASE("doubles read back the same, and non-finite ones are strings") {
    for (const double value : {0.1, 1.0 / 3, 1e300, -2.5e-310, 3.0}) {
        CHECK(parse_json(Json(value).dump()).number() == value);
    }
    CHECK(Json(3.0).dump() == "3.0");
    const double infinity = std::numeric_limits<double>::infinity();
    CHECK(Json::array({infinity, -infinity, std::nan("")}).dump() == R"(["inf","-inf","nan"])");
}

TEST_CASE("any bytes give valid JSON") {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
    CHECK(parse_json(Json(bytes).dump()).string() == npudiag::to_valid_utf8(bytes));
    CHECK(Json("算子\xed\xa0\x80").dump() == "\"算子\uFFFD\uFFFD\uFFFD\"");
}

TEST_CASE("bad JSON is refused with its position, and deep JSON with the limit") {
    CHECK_THROWS_WITH(parse_json("{\n\"a\": }"), doctest::Contains("line 2"));
    CHECK_THROWS_WITH(parse_json(std::string(100000, '[')), doctest::Contains("nested more than 256"));
}

TEST_CASE("a user's JSON file may be UTF-16 or GBK") {
    using namespace std::string_view_literals;
    CHECK(npudiag::kit::parse_json_file("\xff\xfe[\0\x37\0]\0"sv).at(0).integer() == 7);
    CHECK(npudiag::kit::parse_json_file("[\"\xcb\xe3\xd7\xd3\"]\0\0"sv).at(0).string() == "算子");
}

TEST_CASE("a mark stays on its words when stray bytes before it are replaced") {
    npudiag::Evidence evidence{"a.log", 3, "\xff\xff code = 7 end"};
    const auto stored = npudiag::Evidence::from_json(parse_json(evidence.mark("code = 7").to_json().dump()));
    CHECK(stored.text.substr(stored.mark_begin, stored.mark_size) == "code = 7");
}

TEST_CASE("a check refuses what parsing refuses, and tells an object from a list") {
    CHECK(kit::check_json(R"({"a": [1]})") == Json::Type::object);
    CHECK(kit::check_json(R"([{"a": 1}])") == Json::Type::array);
    CHECK(kit::check_json("7") == Json::Type::null);
    for (const std::string& text : {std::string("{"), std::string("[1] 2"), std::string("[\"\xff\"]"),
                                    std::string(257, '[') + std::string(257, ']')}) {
        CHECK_THROWS_AS(kit::check_json(text), kit::JsonError);
        CHECK_THROWS_AS(kit::parse_json(text), kit::JsonError);
    }
}
