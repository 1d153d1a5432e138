// Every run reads the installed packs, and parsing their YAML would take a fifth of a small one. So the build parses
// them, with embed_packs.cpp. The files still count: one that was changed since is parsed like any other.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "npudiag/kit/yaml.hpp"

namespace known_issues {

// In a row of these, a node's items follow it. It holds no pointer, which each loading would have to relocate.
struct FlatNode {
    std::uint8_t kind;
    std::uint32_t line;
    std::uint32_t item_count;
    std::uint32_t text_size;
};

struct FlatPack {
    std::uint64_t content_hash;
    const FlatNode* nodes;
    const char* texts;  // of its nodes, end to end
};

extern const std::span<const FlatPack> built_in_packs;

// Only --test-rules needs those of the bundled packs.
enum class Examples : std::uint8_t { all, users_only };

// What parse_yaml gives, if this is the content of a bundled pack.
std::optional<npudiag::kit::YamlNode> built_in_tree(std::string_view content, Examples examples = Examples::all);

}  // namespace known_issues
