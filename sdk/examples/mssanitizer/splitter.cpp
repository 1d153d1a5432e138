#include "splitter.hpp"

#include <npudiag/kit/text.hpp>

namespace mssanitizer {
namespace {

namespace kit = npudiag::kit;
using npudiag::Severity;

// Takes `prefix` and the spaces after it off `text`, if it starts so.
bool take(std::string_view& text, std::string_view prefix) {
    if (text.substr(0, prefix.size()) != prefix) return false;
    text = kit::trim(text.substr(prefix.size()));
    return true;
}

std::optional<Severity> take_level(std::string_view& text) {
    if (take(text, "====== ERROR:")) return Severity::error;
    if (take(text, "====== WARNING:")) return Severity::warning;
    if (take(text, "====== INFO:")) return Severity::note;
    return std::nullopt;
}

}  // namespace

bool is_checker_line(std::string_view line) {
    line = kit::trim(line);
    return take(line, "[mssanitizer]") || take_level(line);
}

void Splitter::feed(const npudiag::Evidence& line) {
    std::string_view text = kit::trim(line.text);
    if (const auto level = take_level(text)) {
        finish();
        open_ = RecordText{line, *level, std::string(text)};
    } else if (take(text, "[mssanitizer]")) {
        if (take(text, "Warning:") && kit::contains(text, "was not reset to default")) {
            on_record_({line, Severity::warning, std::string(text)});
        }
    } else if (open_ && take(text, "======")) {
        if (take(text, "SUMMARY:")) return finish();
        if (text.rfind("Direct leak of", 0) == 0) {
            // Each leak is a record of its own, with the level of the LeakCheck line above them all.
            RecordText leak{line, open_->level, std::string(text)};
            if (!kit::contains(open_->title, "LeakCheck")) finish();
            open_ = std::move(leak);
        } else if (!text.empty() && text.front() != '=') {
            open_->body.emplace_back(text);
        }
    }
}

void Splitter::finish() {
    if (open_) on_record_(*open_);
    open_.reset();
}

}  // namespace mssanitizer
