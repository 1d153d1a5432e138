#include "mask/credential_masker.hpp"

#include "mask/characters.hpp"
#include "mask/credential_forms.hpp"
#include "mask/credential_keys.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"

namespace npudiag::host {
namespace {

constexpr std::size_t most_logins = 10'000;

Credentials credentials_of_line(std::string_view text) {
    return is_line_of_a_key(text) ? Credentials{{text}} : find_credentials(text);
}

// The strings of JSON text, one by one. Building the tree would cost several times the search.
class JsonStrings {
public:
    explicit JsonStrings(std::string_view json) : json_(json) {}

    bool next() {
        const std::size_t open = json_.find('"', end_);
        if (open == std::string_view::npos) return false;
        std::size_t close = open;
        do {
            close = json_.find('"', close + 1);
            if (close == std::string_view::npos) return false;
        } while ((close - json_.find_last_not_of('\\', close - 1)) % 2 == 0);
        note_name(json_.substr(end_, open - end_));
        end_ = close + 1;
        spelling_ = json_.substr(open, end_ - open);
        text_ = spelling_.substr(1, spelling_.size() - 2);
        if (kit::contains(text_, "\\")) {
            decoded_ = kit::parse_json(spelling_);
            text_ = decoded_.string();
        }
        const auto after = std::ranges::find_if(json_.substr(end_), [](unsigned char c) { return c > ' '; });
        is_key_ = after != json_.end() && *after == ':';
        return true;
    }

    // With its quotes and escapes.
    std::string_view spelling() const { return spelling_; }
    std::string_view text() const { return text_; }
    // The format's own word, which a secret must not spoil by being the same.
    bool is_plain_key() const {
        return is_key_ && std::ranges::all_of(text_, [](char c) { return is_lower_case(c) || c == '_'; });
    }

    Credentials credentials() const {
        if (!is_key_ && is_credential(kind_, name_, text_)) return {{text_}};
        return is_plain_key() ? Credentials() : find_credentials(text_);
    }

private:
    // A string may name the next: {"api_key": X}, {"api-key": [X, X]}, ["--api-key", X], {"label": "token", "text": X}.
    void note_name(std::string_view between) {
        const bool leaves = std::ranges::any_of(between, [](char c) { return c == ']' || c == '}' || c == '{'; });
        if (!leaves && kind_ != KeyKind::none) {
            if (is_key_ ? is_one_of(text_, {"text", "value"}) : is_in_list_) return;
        }
        is_in_list_ = is_key_ && kit::contains(between, "[");
        const bool is_its_value = !is_key_ || !kit::contains(between, ",");
        kind_ = leaves || !is_its_value || text_.size() > 64 ? KeyKind::none : kind_of_key(text_);
        if (kind_ == KeyKind::none) return;
        name_ = text_;
        if (!is_key_ && !name_.starts_with("--"))
            kind_ = kit::contains(name_, "/") ? KeyKind::none : less_certain(kind_);
    }

    std::string_view json_;
    std::size_t end_ = 0;
    std::string_view spelling_;
    std::string_view text_;
    Json decoded_;
    bool is_key_ = false;
    // Of what names the present string.
    std::string name_;
    KeyKind kind_ = KeyKind::none;
    bool is_in_list_ = false;
};

// Without a Windows domain, or the rest of a mail address.
std::string_view bare_login_name(std::string_view name) {
    for (const std::string_view mark : {"\\", "%5C", "%5c"}) {
        if (const std::size_t at = name.rfind(mark); at != std::string_view::npos) name.remove_prefix(at + mark.size());
    }
    return name.substr(0, std::min(name.find('@'), name.find("%40")));
}

}  // namespace

LoginDigest LoginDigest::of(std::string_view name) {
    const std::uint64_t hash = kit::stable_hash(kit::lower_case(name));
    return {name.size(), static_cast<std::uint32_t>(hash ^ (hash >> 32U))};
}

std::string with_stars(std::string_view text, const Credentials& credentials) {
    std::string masked(text);
    for (const Credential& credential : credentials)
        std::fill_n(masked.begin() + (credential.text.data() - text.data()), credential.text.size(), '*');
    return masked;
}

void CredentialMasker::learn(const Credential& credential) {
    ++learned_;
    if (!credential.is_login_name) {
        secrets_.add(credential.text);
    } else if (const std::string_view name = bare_login_name(credential.text);
               !name.empty() && logins_.size() < most_logins) {
        logins_.insert(LoginDigest::of(name));
    }
}

void CredentialMasker::learn_text(std::string_view text) {
    for (const Credential& credential : credentials_of_line(text)) learn(credential);
}

void CredentialMasker::learn_json(std::string_view json) {
    for (JsonStrings string(json); string.next();) {
        for (const Credential& credential : string.credentials()) learn(credential);
    }
}

std::string CredentialMasker::masked(std::string_view text) {
    Credentials found = credentials_of_line(text);
    for (const Credential& credential : found) learn(credential);
    secrets_.find(text, found);
    return with_stars(text, found);
}

std::string CredentialMasker::masked_json(std::string_view json) {
    const std::uint64_t learned_before = learned_;
    learn_json(json);
    const bool has_named_ones = learned_ != learned_before;
    if (!has_named_ones && secrets_.is_empty()) return std::string(json);
    std::string masked;
    const char* copied = json.data();
    for (JsonStrings string(json); string.next();) {
        Credentials found = has_named_ones ? string.credentials() : Credentials();
        if (!string.is_plain_key()) secrets_.find(string.text(), found);
        if (found.empty()) continue;
        masked.append(copied, string.spelling().data());
        Json(with_stars(string.text(), found)).dump_to(masked);
        copied = string.spelling().data() + string.spelling().size();
    }
    return masked.append(copied, json.data() + json.size());
}

}  // namespace npudiag::host
