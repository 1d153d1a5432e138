// usage: embed-packs OUT.cpp PACK...
// A step of the build, which defines built_in_packs; see rules/built_in_packs.hpp.
#include <iostream>
#include <sstream>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/yaml.hpp"

namespace kit = npudiag::kit;

namespace {

void flatten(const kit::YamlNode& node, std::ostream& nodes, std::ostream& texts) {
    nodes << '{' << static_cast<int>(node.kind) << ',' << node.line << ',' << node.items.size() << ','
          << node.text.size() << "},\n";
    for (const unsigned char byte : node.text) texts << '\\' << std::oct << static_cast<int>(byte) << std::dec;
    for (const auto& item : node.items) flatten(*item, nodes, texts);
}

}  // namespace

int main(int argc, char** argv) {
    constexpr std::uint64_t most_bytes = 4U << 20U;
    std::ostringstream source;
    std::ostringstream packs;
    source << "#include \"rules/built_in_packs.hpp\"\nnamespace known_issues {\n";
    for (int at = 2; at < argc; ++at) try {
            const std::string content = kit::read_file(argv[at], most_bytes).value();
            source << "const FlatNode nodes_" << at << "[]{\n";
            packs << '{' << std::hash<std::string_view>()(content) << "U, nodes_" << at << ", \"";
            flatten(kit::parse_yaml(content, most_bytes, "max-pack-size"), source, packs);
            source << "};\n";
            packs << "\"},\n";
        } catch (const kit::YamlError& error) {
            std::cerr << argv[at] << ':' << error.line << ": " << error.what() << '\n';
            return 1;
        }
    source << "const FlatPack packs[]{\n"
           << packs.str() << "};\nconst std::span<const FlatPack> built_in_packs(packs);\n}\n";
    kit::write_file(argv[1], source.str());
}
