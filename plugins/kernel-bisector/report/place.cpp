#include "report/place.hpp"

#include <fmt/core.h>

#include "npudiag/kit/source_finder.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/say.hpp"

namespace npudiag::bisector {

Json KernelPlace::facts() const {
    Json facts = Json::object({{"kernel_file", kernel_file}});
    if (!func_hash.empty()) facts.set("func_hash", func_hash);
    facts.set("line", line).set("end_line", end_line).set("code", code);
    if (!origin.opcode.empty()) facts.set("opcode", origin.opcode).set("op_magic", origin.op_magic);
    if (!origin.file.empty()) facts.set("source_file", origin.file).set("source_line", origin.line);
    return facts;
}

std::string KernelPlace::source_in_words() const {
    return origin.file.empty() ? "" : fmt::format("{}:{}", kit::base_name(origin.file), origin.line);
}

std::vector<Evidence> KernelPlace::evidence(const std::string& label) const {
    std::vector<Evidence> lines{Evidence{kernel_file, line, code}.mark(operation.empty() ? code : operation, label)};
    if (source && !source->snippet.empty()) lines.push_back({origin.file, origin.line, kit::source_line(*source)});
    return lines;
}

KernelPlace place_of(const Kernel& kernel, std::size_t statement) {
    const Statement& own = kernel.statements[statement];
    KernelPlace place{kernel.file_name, kernel.func_hash, own.line, own.end_line, kernel.code(own)};
    if (own.kind == StatementKind::operation) {
        place.operation = own.name;
    } else {
        place.origin.gap = phrase("it is no tile operation");
    }
    return place;
}

KernelPlace place_of_line(const Kernel& kernel, std::size_t line) {
    if (const auto statement = kernel.statement_at(line)) return place_of(kernel, *statement);
    const std::string code(kit::trim(kit::split(kernel.text, '\n').at(line - 1)));
    return {kernel.file_name,
            kernel.func_hash,
            line,
            line,
            code,
            "",
            {.gap = phrase("it is no statement of the kernel's body")}};
}

}  // namespace npudiag::bisector
