#include "system/installation.hpp"

#include <cstdlib>
#include <filesystem>

namespace npudiag::host {
namespace {

const std::string& installation_prefix() {
    static const std::string prefix = std::filesystem::path(own_binary()).parent_path().parent_path() / "";
    return prefix;
}

// A relative value would let the current folder supply plugins.
std::optional<std::string> absolute_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || value[0] != '/') return std::nullopt;
    return value;
}

std::optional<std::string> user_path(const char* variable, const char* under_home, const char* tail) {
    if (const auto folder = absolute_variable(variable)) return *folder + tail;
    if (const auto home = absolute_variable("HOME")) return *home + under_home + tail;
    return std::nullopt;
}

}  // namespace

const char* host_version() { return NPUDIAG_VERSION; }

const std::string& own_binary() {
    static const std::string path = std::filesystem::read_symlink("/proc/self/exe");
    return path;
}

std::string bundled_plugin_folder() { return installation_prefix() + NPUDIAG_PLUGIN_DIR; }

std::string bundled_data_folder() { return installation_prefix() + NPUDIAG_DATA_DIR; }

std::string authoring_library() { return installation_prefix() + NPUDIAG_TOOLS_DIR "/authoring.so"; }

std::optional<std::string> user_data_folder() { return user_path("XDG_DATA_HOME", "/.local/share", "/npudiag"); }

std::optional<std::string> user_config_file() {
    return user_path("XDG_CONFIG_HOME", "/.config", "/npudiag/config.yaml");
}

std::vector<std::string> data_folders() {
    std::vector<std::string> folders{bundled_data_folder()};
    // A wheel keeps its rules apart, as `pip install --user` would put them among the user's own, and over them.
    const std::string apart = installation_prefix() + "lib/npudiag/data";
    if (std::error_code absent; std::filesystem::is_directory(apart, absent)) folders.insert(folders.begin(), apart);
    // Installed under ~/.local, the two are one.
    if (const auto users = user_data_folder(); users && *users != folders.back()) folders.push_back(*users);
    return folders;
}

}  // namespace npudiag::host
