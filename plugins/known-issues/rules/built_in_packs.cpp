#include "rules/built_in_packs.hpp"

#include <algorithm>
#include <functional>

namespace known_issues {
namespace {

using npudiag::kit::YamlNode;

void skip_tree(FlatPack& rest) {
    for (std::size_t left = 1; left > 0; --left) {
        left += rest.nodes->item_count;
        rest.texts += rest.nodes++->text_size;
    }
}

YamlNode take_tree(FlatPack& rest, Examples examples) {
    const FlatNode& flat = *rest.nodes++;
    YamlNode node{static_cast<YamlNode::Kind>(flat.kind), flat.line, {rest.texts, flat.text_size}};
    rest.texts += flat.text_size;
    node.items.reserve(flat.item_count);
    for (std::uint32_t at = 0; at < flat.item_count; ++at) {
        const bool is_key = node.kind == YamlNode::Kind::map && at % 2 == 0;
        if (is_key && examples != Examples::all &&
            std::string_view(rest.texts, rest.nodes->text_size).starts_with("example")) {
            skip_tree(rest);
            skip_tree(rest);
            ++at;
        } else {
            node.items.push_back(std::make_shared<const YamlNode>(take_tree(rest, examples)));
        }
    }
    return node;
}

}  // namespace

std::optional<YamlNode> built_in_tree(std::string_view content, Examples examples) {
    const auto found =
        std::ranges::find(built_in_packs, std::hash<std::string_view>()(content), &FlatPack::content_hash);
    if (found == built_in_packs.end()) return std::nullopt;
    FlatPack rest = *found;
    return take_tree(rest, examples);
}

}  // namespace known_issues
