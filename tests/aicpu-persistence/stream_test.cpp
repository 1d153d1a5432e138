#include <doctest/doctest.h>

#include <random>

#include "memory_input.hpp"

namespace {

using aicpu::Problem;
using aicpu::testing::Imported;
using aicpu::testing::MemoryInput;
using Texts = std::vector<std::string>;

const std::string stem = "device_0/data/aicpu.data.0";

std::string node_records(std::uint16_t count) {
    std::string stream;
    for (std::uint16_t task = 0; task < count; ++task) stream += aicpu::testing::node_record(task);
    return stream;
}

Imported import_sliced(std::string_view stream, std::size_t slice_bytes = 1U << 20U, std::size_t block_bytes = 4096) {
    MemoryInput input(block_bytes);
    input.add_sliced(stem, stream, slice_bytes);
    return input.import();
}

// Of the slices only: these inputs have no side files.
Texts slice_problems(const Imported& imported) {
    Texts found;
    for (const Problem& problem : imported.result.problems) {
        const std::size_t at = problem.file.find("slice_");
        if (at == std::string::npos) continue;
        found.push_back(problem.file.substr(at) + (problem.missing_slices
                                                       ? " missing " + std::to_string(*problem.missing_slices)
                                                       : " at " + std::to_string(problem.offset.value_or(0))));
    }
    return found;
}

}  // namespace

TEST_CASE("a stream cut at any byte keeps each whole record, and says where the rest began") {
    const std::string stream = node_records(4);
    const Texts all = import_sliced(stream).rows;
    REQUIRE(all.size() == 4);
    for (std::size_t size = 0; size <= stream.size(); ++size) {
        const Imported cut = import_sliced(std::string_view(stream).substr(0, size));
        const auto whole = static_cast<std::ptrdiff_t>(size / 256);
        REQUIRE(cut.rows == Texts(all.begin(), all.begin() + whole));
        REQUIRE(cut.bytes_accounted() == size);
        REQUIRE(slice_problems(cut) ==
                (size % 256 == 0 ? Texts{} : Texts{"slice_0 at " + std::to_string(whole * 256)}));
    }
}

TEST_CASE("a stream that starts at any byte, as after ageing, gives one finding and each whole record") {
    const std::string stream = node_records(3);
    for (std::size_t lost = 0; lost <= stream.size(); ++lost) {
        MemoryInput input;
        input.add(stem + ".slice_2", stream.substr(lost));
        const Imported imported = input.import();
        REQUIRE(imported.rows.size() == (stream.size() - lost) / 256);
        REQUIRE(imported.bytes_accounted() == stream.size() - lost);
        REQUIRE(slice_problems(imported) == Texts{"slice_0 missing 2"});
    }
}

TEST_CASE("slice and block boundaries change nothing, with or without damage") {
    std::mt19937 random(5);
    for (int round = 0; round < 150; ++round) {
        std::string stream = node_records(12);
        for (int fault = 0; fault < round % 4; ++fault) stream.insert(random() % stream.size(), random() % 300, '\x5a');
        const Imported plain = import_sliced(stream);
        const Imported pieces = import_sliced(stream, 20 + (random() % 700), 1 + (random() % 300));
        REQUIRE(plain.rows.size() >= 9);
        REQUIRE(pieces.rows == plain.rows);
        REQUIRE(pieces.result.summary.bytes == plain.result.summary.bytes);
        REQUIRE(pieces.bytes_accounted() == stream.size());
    }
}

TEST_CASE("a bad header costs one record, and is placed in the slice where it starts") {
    std::string stream = node_records(8);
    stream[1024] = 'X';
    const Imported imported = import_sliced(stream, 1000);
    CHECK(imported.rows.size() == 7);
    CHECK(imported.result.summary.bytes.at("damaged") == 256);
    CHECK(slice_problems(imported) == Texts{"slice_1 at 24"});
}

TEST_CASE("no record spans a slice whose size is not that of its .done file") {
    MemoryInput input;
    input.add_sliced(stem, node_records(8), 1000);
    input.add(stem + ".slice_1.done", "filesize: 1000\nendtime  :5\n");
    CHECK(input.import().rows.size() == 8);
    input.add(stem + ".slice_0.done", "filesize:9000000000000000000\n");
    CHECK(input.import().rows.size() == 7);
    CHECK(slice_problems(input.import()) == Texts{"slice_0 at 1000"});
}

TEST_CASE("a .done file with no slice shows that the last slices are gone") {
    MemoryInput input;
    input.add(stem + ".slice_0", node_records(2).substr(0, 300));
    input.add(stem + ".slice_2.done", "filesize:300\n");
    CHECK(slice_problems(input.import()) == Texts{"slice_1 missing 2"});
}

TEST_CASE("text pieces cut at any byte never give a row with a shortened number") {
    const std::string piece = std::string("Node:GetNext, queue size:3, Run start:1000, Run end:1040\n") + '\0';
    const std::string stream = piece + piece;
    for (std::size_t size = 0; size <= stream.size(); ++size) {
        MemoryInput input(7);
        input.add_sliced("data/DATA_PREPROCESS.dev.AICPUMI.0", stream.substr(0, size), 50);
        const Imported imported = input.import();
        REQUIRE(imported.rows == Texts(size / piece.size(), "DataQueue|GetNext|3|1000|1040|40.000000"));
        REQUIRE(slice_problems(imported).size() == (size % piece.size() == 0 ? 0 : 1));
        REQUIRE(imported.bytes_accounted() == size);
    }
}
