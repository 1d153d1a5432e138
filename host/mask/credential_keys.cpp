#include "mask/credential_keys.hpp"

#include <string>

#include "mask/characters.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

// Takes "Key" off "x_apiKey", and leaves "x_api".
std::string take_last_word(std::string_view& text) {
    if (!text.empty() && is_any_of(text.back(), "_-. ")) text.remove_suffix(1);
    std::size_t begin = text.size();
    while (begin > 0 && is_lower_case(text[begin - 1])) --begin;
    if (begin == text.size()) {
        while (begin > 0 && is_upper_case(text[begin - 1])) --begin;
    } else if (begin > 0 && is_upper_case(text[begin - 1])) {
        --begin;
    }
    const std::string_view word = text.substr(begin);
    text.remove_suffix(word.size());
    return kit::lower_case(word);
}

// With capitals folded.
constexpr unsigned last_letters(std::string_view text, std::size_t count = 3) {
    unsigned letters = 0;
    for (const char letter : text.substr(text.size() - std::min(count, text.size())))
        letters = (letters << 8U) | static_cast<unsigned char>(letter) | 0x20U;
    return letters;
}

// Nearly every word of a log fails this test, and costs no more.
bool may_end_a_key(std::string_view name) {
    if (last_letters(name, 2) == last_letters("ak") || last_letters(name, 2) == last_letters("sk")) return true;
    switch (last_letters(name)) {
        case last_letters("key"):
        case last_letters("keys"):
        case last_letters("token"):
        case last_letters("password"):
        case last_letters("passwd"):
        case last_letters("pwd"):
        case last_letters("pass"):
        case last_letters("passphrase"):
        case last_letters("secret"):
        case last_letters("keyid"):
        case last_letters("secretid"):
        case last_letters("credential"):
        case last_letters("credentials"):
        case last_letters("auth"):
        case last_letters("signature"):
        case last_letters("sig"): return true;
        case last_letters("_id"):
        case last_letters("-id"): return name.size() > 6 && is_any_of(name[name.size() - 4], "yYtT");
        case last_letters("authorization"): return name.size() >= 13;
        default: return false;
    }
}

KeyKind kind_of_token(std::string_view qualifier, bool is_variable) {
    if (is_one_of(qualifier, {"access", "api", "auth", "bearer", "git", "github", "gitlab", "hf", "hub", "oauth",
                              "private", "refresh", "secret", "security", "session"})) {
        return KeyKind::certain;
    }
    // A language model's tokens.
    if (is_one_of(qualifier, {"audio", "bos",  "cached", "cls", "end",     "eod",   "eos",  "eot", "first",
                              "image", "last", "mask",   "max", "min",     "new",   "next", "num", "pad",
                              "per",   "sep",  "video",  "unk", "special", "start", "stop"})) {
        return KeyKind::none;
    }
    return is_variable ? KeyKind::certain : KeyKind::needs_mixed;
}

// A compiler has passes too.
KeyKind kind_of_pass(std::string_view qualifier, bool is_variable) {
    if (is_one_of(qualifier, {"admin", "db", "ftp", "proxy", "redis", "smtp", "ssh", "user"})) return KeyKind::certain;
    return is_variable ? KeyKind::needs_mixed : KeyKind::none;
}

bool names_a_secret_key(std::string_view qualifier) {
    return is_one_of(qualifier, {"access", "account", "api", "app", "auth", "client", "encryption", "license",
                                 "private", "secret", "signing", "subscription"});
}

bool is_token_text(std::string_view value) {
    return std::ranges::all_of(value, [](char c) { return is_alphanumeric(c) || is_any_of(c, "_-+/=.~%@!#"); });
}

// Such as 4096, 0x1f00 and 12.5ms.
bool is_quantity(std::string_view value) {
    const std::string_view number = run_of(value, [](char c) { return kit::is_digit(c) || is_any_of(c, ".-/"); });
    return value.starts_with("0x") || (!number.empty() && value.size() - number.size() <= 2);
}

bool is_file_path(std::string_view value) {
    const bool may_be_base64 = value.size() >= 40 && value.find_first_of("._-") == std::string_view::npos &&
                               std::ranges::count_if(value, is_upper_case) > 8;
    return starts_with_any(value, {"/", "./", "../", "~/"}) && !may_be_base64;
}

// Says that there is no secret, or stands where one would: a type, a variable, or a word of a usage line.
bool is_stand_in(std::string_view name, std::string_view value) {
    if (value.find_first_not_of("*.") == std::string_view::npos) return true;
    if (is_any_of(value.front(), "<{") && is_any_of(value.back(), ">}")) return true;
    const auto is_of_variable = [](char c) { return is_upper_case(c) || c == '_'; };
    if (starts_with_any(value, {"${", "$(", "%("}) ||
        (value.starts_with('$') && std::ranges::all_of(value.substr(1), is_of_variable))) {
        return true;
    }
    std::string own_name = kit::lower_case(name.substr(std::min(name.find_first_not_of('-'), name.size())));
    std::ranges::replace(own_name, '-', '_');
    const std::string word = kit::lower_case(value);
    return word == own_name ||
           is_one_of(word, {"none",    "null",    "nil",      "true",     "false",     "yes",     "no",      "on",
                            "off",     "0",       "1",        "-1",       "n/a",       "empty",   "unset",   "str",
                            "string",  "bool",    "optional", "required", "undefined", "missing", "invalid", "%s",
                            "expired", "default", "redacted", "masked",   "hidden",    "set",     "unknown"});
}

}  // namespace

KeyKind kind_of_key(std::string_view name, std::string_view before) {
    if (!may_end_a_key(name)) return KeyKind::none;
    std::string_view rest = name;
    std::string last = take_last_word(rest);
    const bool is_id = last == "id";
    if (is_id) last = take_last_word(rest);
    const bool is_variable = !rest.empty() && std::ranges::none_of(name, is_lower_case);
    const bool is_in_query = ends_with_any(before, {"?", "&", "&amp;"}) || name.starts_with("u0026");
    // "API key" is one name too.
    if (rest.empty() && before.ends_with(' '))
        rest = before.substr(before.size() - std::min<std::size_t>(before.size(), 16));
    const std::string qualifier = take_last_word(rest);

    if (is_one_of(last, {"key", "keys"})) {
        if (names_a_secret_key(qualifier)) return KeyKind::certain;
        if (is_in_query) return KeyKind::needs_mixed;
        return is_variable ? KeyKind::needs_random : KeyKind::none;
    }
    if (ends_with_any(last, {"secret", "apikey", "accesskey", "secretkey", "privatekey"})) return KeyKind::certain;
    if (is_id) return KeyKind::none;
    if (ends_with_any(last, {"password", "passwd", "passphrase", "sshpass", "authtoken", "accesstoken"}))
        return KeyKind::certain;
    if (last == "token") return is_in_query ? KeyKind::certain : kind_of_token(qualifier, is_variable);
    if (last == "pwd") return KeyKind::certain;
    if (last == "pass") return is_in_query ? KeyKind::certain : kind_of_pass(qualifier, is_variable);
    if (is_one_of(last, {"ak", "sk", "sig", "signature"}))
        return is_variable || is_in_query ? KeyKind::needs_mixed : KeyKind::needs_random;
    return is_one_of(last, {"auth", "authorization", "credential", "credentials"}) ? KeyKind::needs_mixed
                                                                                   : KeyKind::none;
}

KeyKind less_certain(KeyKind kind) {
    if (kind == KeyKind::certain) return KeyKind::needs_mixed;
    return kind == KeyKind::none ? kind : KeyKind::needs_random;
}

bool is_credential(KeyKind kind, std::string_view name, std::string_view value) {
    if (kind == KeyKind::none || is_stand_in(name, value) || is_file_path(value)) return false;
    // As in MAX_INPUT_TOKEN=2048.
    const bool counts_tokens = value.size() < 8 && is_quantity(value) && kit::lower_case(name).ends_with("token");
    if (kind == KeyKind::certain) return !counts_tokens;
    if (!is_token_text(value) || is_quantity(value)) return false;
    const bool has_digit = std::ranges::any_of(value, kit::is_digit);
    const bool is_like_a_name = value.find_first_of("_.") != std::string_view::npos;
    if (kind == KeyKind::needs_mixed) return has_digit ? value.size() >= 8 : value.size() >= 16 && !is_like_a_name;
    // Many services issue keys that look like hashes, and a variable is what holds them.
    if (name.ends_with("_KEY") && has_digit && value.size() >= 32 && !is_like_a_name) return true;
    // Hashes have no capitals, and names in camel case have few.
    const auto capitals = static_cast<std::size_t>(std::ranges::count_if(value, is_upper_case));
    return value.size() >= 16 && !is_like_a_name && capitals >= value.size() / (has_digit ? 8 : 4);
}

}  // namespace npudiag::host
