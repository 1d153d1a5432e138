#include "config/config_file.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/kit/yaml.hpp"
#include "npudiag/say.hpp"
#include "system/errors.hpp"

namespace npudiag::host {
namespace {

using kit::YamlError;
using kit::YamlNode;

class ConfigReader {
public:
    explicit ConfigReader(std::string path)
        : path_(std::move(path)), folder_(std::filesystem::absolute(path_).parent_path()) {}

    Layer read(const YamlNode& documents) {
        for (const YamlNode::Pointer& document : documents.items) read_top(*document);
        return std::move(layer_);
    }

private:
    void read_top(const YamlNode& document) {
        for_each_key(document, phrase("the file"), [&](const YamlNode& key, const YamlNode& value) {
            if (key.text != "analyzers") return assign("", key, value);
            for_each_key(value, "'analyzers'", [&](const YamlNode& analyzer, const YamlNode& options) {
                layer_.push_back({analyzer.text, "", {}, origin(analyzer)});
                for_each_key(options, "'" + analyzer.text + "'", [&](const YamlNode& option, const YamlNode& given) {
                    assign(analyzer.text, option, given);
                });
            });
        });
    }

    template <class Visit>
    static void for_each_key(const YamlNode& map, const std::string& what, Visit visit) {
        if (map.kind == YamlNode::Kind::nothing) return;
        if (map.kind != YamlNode::Kind::map)
            throw YamlError(map.line, say("{what} must hold lines of the form 'key: value'", {{"what", Text(what)}}));
        std::set<std::string> seen;
        for (std::size_t at = 0; at + 1 < map.items.size(); at += 2) {
            const YamlNode& key = *map.items[at];
            if (key.text.empty()) throw YamlError(key.line, phrase("a key must be a plain name"));
            if (!seen.insert(key.text).second)
                throw YamlError(key.line, say("'{name}' is given twice", {{"name", key.text}}));
            visit(key, *map.items[at + 1]);
        }
    }

    void assign(const std::string& analyzer, const YamlNode& key, const YamlNode& value) {
        Assignment assignment{analyzer, key.text, {}, origin(key), folder_};
        if (value.kind == YamlNode::Kind::text) assignment.values.push_back(value.text);
        if (value.kind == YamlNode::Kind::list) {
            for (const YamlNode::Pointer& item : value.items) {
                if (item->kind != YamlNode::Kind::text)
                    throw YamlError(key.line, say("the items of '{name}' must be plain values", {{"name", key.text}}));
                assignment.values.push_back(item->text);
            }
        }
        // A misspelt section is better named as an unknown key, so a map is refused only once the key is known.
        assignment.is_map = value.kind == YamlNode::Kind::map;
        layer_.push_back(std::move(assignment));
    }

    std::string origin(const YamlNode& node) const { return fmt::format("{}:{}", path_, node.line); }

    std::string path_;
    std::string folder_;
    Layer layer_;
};

}  // namespace

Layer read_config_file(const std::string& path, std::uint64_t most_bytes) {
    const auto content = kit::read_file(path, most_bytes + 1);
    if (!content) {
        const Text cause = errno == EINVAL ? say("it is no regular file") : kit::system_cause();
        throw WrongCall(say("cannot read the configuration {path}: {cause}", {{"path", path}, {"cause", cause}}));
    }
    if (content->size() > most_bytes)
        throw WrongCall(say("the configuration {path} has more than {size}; --max-config-size raises that",
                            {{"path", path}, {"size", kit::size_in_words(most_bytes)}}));
    try {
        return ConfigReader(path).read(kit::parse_yaml(*content, most_bytes, "--max-config-size"));
    } catch (const YamlError& error) {
        throw WrongCall(
            say("{path}:{line}: {cause}", {{"path", path}, {"line", error.line}, {"cause", Text(error.what())}}));
    }
}

}  // namespace npudiag::host
