// Lines of the text report, laid out for one terminal. A block is measured before it is printed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace npudiag::host {

constexpr std::size_t unlimited = SIZE_MAX / 2;

enum class Ink : std::uint8_t { plain, bold, dim, error, warning, note, margin, help };
Ink ink_of(std::string_view severity);

struct Terminal {
    std::size_t columns = 100;
    bool has_colour = false;

    std::string paint(Ink ink, std::string_view text) const;
};

// What stands before a paragraph, and how far its other lines are indented.
struct Lead {
    std::string text{};
    Ink ink = Ink::plain;
    std::size_t indent = 0;
};

class TextBlock {
public:
    explicit TextBlock(const Terminal& terminal) : terminal_(terminal) {}

    // As it is: printable, and painted.
    void line(std::string_view text = {});
    // Any text. Its line breaks are kept.
    void paragraph(const Lead& lead, std::string_view text, std::size_t most_lines = unlimited, Ink ink = Ink::plain);
    void append(const TextBlock& other);
    // Something was left out that --all shows.
    void mark_shortened() { is_shortened_ = true; }

    const Terminal& terminal() const { return terminal_; }
    const std::string& text() const { return text_; }
    std::size_t height() const { return height_; }
    bool is_shortened() const { return is_shortened_; }

private:
    Terminal terminal_;
    std::string text_;
    std::size_t height_ = 0;
    bool is_shortened_ = false;
};

}  // namespace npudiag::host
