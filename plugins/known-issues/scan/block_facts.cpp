#include "scan/block_facts.hpp"

#include <algorithm>
#include <array>

#include "npudiag/kit/text.hpp"

namespace known_issues {
namespace {

const npudiag::Frame* frame_to_name(const std::vector<npudiag::Frame>& stack) {
    const auto own = std::ranges::find(stack, false, &npudiag::Frame::library);
    return own != stack.end() ? &*own : stack.empty() ? nullptr : &stack.front();
}

// "transformers/trainer.py:120"
std::string place_in_package(const npudiag::Frame& frame) {
    return std::string(kit::after(frame.file, "-packages/").value_or(frame.file)) + ':' + std::to_string(frame.line);
}

bool is_in_block(const Signature& signature, const BlockWords& words, Facts& facts) {
    const kit::Block& block = words.block();
    if (!signature.code.empty()) return signature.code == block.code;
    // This spares compiling nearly all of them.
    if (signature.is_regex && !words.has_in_any_case(signature.literal)) return false;
    const auto has_it = [&](const std::string& line) { return signature.find(line, facts).has_value(); };
    return has_it(block.text) || has_it(block.reason) || std::ranges::any_of(block.lines, has_it);
}

// Of the innermost frame; empty if its path does not show one.
std::string package_of(const std::vector<npudiag::Frame>& stack) {
    // Python's own modules and torch only carry out what their caller asks.
    const auto frame = std::ranges::find_if(stack, [](const npudiag::Frame& one) {
        return !one.file.starts_with('<') && !kit::contains(one.file, "-packages/torch/") &&
               (kit::contains(one.file, "-packages/") || !kit::contains(one.file, "/lib/python"));
    });
    if (frame == stack.end()) return "";
    if (const auto installed = kit::after(frame->file, "-packages/"))
        return std::string(installed->substr(0, installed->find_first_of("/.")));
    // A checkout is named as the package in it: vllm-ascend/vllm_ascend.
    std::string path = frame->file;
    std::ranges::replace(path, '-', '_');
    const std::vector<std::string_view> folders = kit::split(path, '/');
    const auto twice = std::ranges::adjacent_find(folders);
    return twice == folders.end() ? "" : std::string(*twice);
}

// The innermost that is not the system's, which only delivers the signal or copies what it was given.
std::string module_of(const std::vector<npudiag::Frame>& stack) {
    for (const npudiag::Frame& frame : stack) {
        const std::string_view name = kit::base_name(frame.module);
        const auto starts_it = [&](std::string_view start) { return name.starts_with(start); };
        constexpr std::array systems{"linux-vdso", "libc.", "libc-", "libpthread", "libstdc++", "libgcc"};
        if (!name.empty() && std::ranges::none_of(systems, starts_it)) return std::string(name);
    }
    return "";
}

}  // namespace

bool BlockWords::has_in_any_case(std::string_view words) const {
    if (in_lower_case_.empty())
        in_lower_case_ = kit::lower_case(block_.text + '\n' + block_.reason + '\n' + kit::join(block_.lines, "\n"));
    return kit::contains(in_lower_case_, kit::lower_case(words));
}

Facts facts_of_call(const kit::Block& block) {
    Facts facts{{"op", block.op},
                {"package", package_of(block.stack)},
                {"statement", block.stack.empty() ? "" : block.stack[0].snippet}};
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

Facts facts_of_block(const kit::Block& block, kit::Fate fate) {
    Facts facts = facts_of_call(block);
    const auto add = [&](const char* name, std::string_view value) {
        if (!value.empty()) facts.emplace(name, value);
    };
    const auto add_number = [&](const char* name, std::optional<std::int64_t> number) {
        if (number) add(name, std::to_string(*number));
    };
    add("fate", fate_names().at(static_cast<std::size_t>(fate)));
    add("text", block.text);
    add("exception", block.exception);
    add("code", block.code);
    add("signal", block.signal);
    add("native_library", module_of(block.stack));
    add_number("exit_status", block.exit_status);
    add_number("worker_rank", block.rank);
    add_number("worker_pid", block.pid);
    if (const npudiag::Frame* frame = frame_to_name(block.stack); frame != nullptr && !frame->file.empty()) {
        add("source", std::string(kit::base_name(frame->file)) + ':' + std::to_string(frame->line));
        add("function", frame->function);
        if (block.stack[0].library && !block.stack[0].file.empty())
            add("library_source", place_in_package(block.stack[0]));
    }
    return facts;
}

bool fits_block(const Rule& rule, const kit::Block& block, Facts& facts) {
    // Whatever its form, a relay says only that a child failed.
    const kit::BlockKind kind = block.clarity == kit::Clarity::relay ? kit::BlockKind::launcher : block.kind;
    return rule.blocks.contains(kind) && (rule.where.contains("fate") || facts.at("fate") == "ended") &&
           fits_words(rule, BlockWords(block), facts);
}

bool fits_words(const Rule& rule, const BlockWords& words, Facts& facts) {
    for (const auto& [field, values] : rule.where) {
        const auto fact = facts.find(field);
        if (fact == facts.end() || std::ranges::count(values, fact->second) == 0) return false;
    }
    Facts captured;
    const auto is_found = [&](const Signature& signature) { return is_in_block(signature, words, captured); };
    if (!rule.parts[0].empty() && std::ranges::none_of(rule.parts[0], is_found)) return false;
    if (std::ranges::any_of(rule.unless, is_found)) return false;
    std::ranges::for_each(rule.facts, is_found);
    captured.merge(facts);
    facts = std::move(captured);
    return true;
}

}  // namespace known_issues
