#include "settings.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "npudiag/kit/files.hpp"
#include "npudiag/kit/json_parse.hpp"
#include "npudiag/kit/text.hpp"
#include "npudiag/plugin.hpp"
#include "npudiag/say.hpp"

namespace npudiag::dump {
namespace {

TensorId parse_tensor_id(std::string_view text, std::string_view option) {
    text = kit::trim(text);
    const std::size_t dot = text.find_first_of(".:");
    const auto index = dot == std::string_view::npos ? std::nullopt : kit::parse_unsigned(text.substr(dot + 1));
    for (const Kind kind : {Kind::input, Kind::output, Kind::tiling, Kind::buffer, Kind::workspace}) {
        if (index && text.substr(0, dot) == kind_name(kind)) return {kind, *index};
    }
    throw UsageError(say("--{option}: '{text}' names no tensor; write it like input.0 or output.1",
                         {{"option", option}, {"text", text}}));
}

const kit::DataType* parse_type(std::string_view name) {
    const kit::DataType* type = kit::data_type_named(name);
    if (type != nullptr && type->readable()) return type;
    const std::vector<std::string> names = kit::readable_type_names();
    const std::vector<std::string> near = kit::nearest(name, names);
    throw UsageError(type != nullptr || near.empty()
                         ? say("--dtype: '{name}' is no type that can be decoded; choose from {names}",
                               {{"name", name}, {"names", kit::join(names, ", ")}})
                         : say("--dtype: '{name}' is no type that can be decoded; did you mean {near}?",
                               {{"name", name}, {"near", near[0]}}));
}

KernelTypes read_kernel_json(const std::string& path) {
    const std::optional<std::string> content = kit::read_file(path, max_kernel_json_bytes);
    if (!content) {
        throw UsageError(
            say("--kernel-json: cannot read {path}: {cause}", {{"path", path}, {"cause", kit::system_cause()}}));
    }
    try {
        if (auto types = parse_kernel_json(*content, kit::base_name(path))) return std::move(*types);
    } catch (const kit::JsonError& error) {
        throw UsageError(
            say("--kernel-json: {path} is not valid JSON: {cause}", {{"path", path}, {"cause", Text(error.what())}}));
    }
    // A JIT-compiled kernel's JSON is the right file, and still names no types.
    return {std::string(kit::base_name(path))};
}

std::uint64_t positive_option(const Run& run, const char* name, std::int64_t most = INT64_MAX) {
    const std::int64_t value = run.integer(name);
    if (value < 1)
        throw UsageError(say("--{name}: {value} is too small; give at least 1", {{"name", name}, {"value", value}}));
    if (value > most)
        throw UsageError(say("--{name}: {value} is too large; give at most {most}",
                             {{"name", name}, {"value", value}, {"most", most}}));
    return static_cast<std::uint64_t>(value);
}

TypeChoice parse_type_choice(std::string_view text) {
    TypeChoice choice;
    for (const std::string_view item : kit::split(text, ',')) {
        const std::size_t equals = item.find('=');
        if (equals == std::string_view::npos) {
            if (choice.for_all != nullptr) {
                throw UsageError(
                    phrase("--dtype: say which tensor has which type, like input.0=float16,input.1=int32"));
            }
            choice.for_all = parse_type(item);
            continue;
        }
        const TensorId id = parse_tensor_id(item.substr(0, equals), "dtype");
        if (id.first != Kind::input && id.first != Kind::output) {
            throw UsageError(say("--dtype: only inputs and outputs have a type, not '{item}'", {{"item", item}}));
        }
        choice.by_tensor[id] = parse_type(item.substr(equals + 1));
    }
    return choice;
}

std::set<TensorId> parse_tensor_list(std::string_view text) {
    std::set<TensorId> ids;
    for (const std::string_view item : kit::split(text, ',')) ids.insert(parse_tensor_id(item, "tensor"));
    return ids;
}

Shape parse_shape_option(std::string_view text, std::uint64_t most_rank) {
    std::string dims(text);
    std::replace(dims.begin(), dims.end(), 'x', ',');
    Shape shape;
    for (const std::string_view item : kit::split(dims, ',')) {
        const std::optional<std::int64_t> dim = kit::parse_integer(kit::trim(item));
        if (!dim || *dim < 1)
            throw UsageError(say("--shape: '{text}' is no list of sizes like 1,3,224,224", {{"text", text}}));
        shape.push_back(*dim);
    }
    if (shape.size() > most_rank) {
        throw UsageError(say("--shape has more than {most_rank} dimensions; --max-rank raises that limit",
                             {{"most_rank", most_rank}}));
    }
    return shape;
}

}  // namespace

bool Settings::selects(const Tensor& tensor) const {
    return tensors.empty() || tensors.contains({tensor.kind, tensor.index}) ||
           (tensor.kind == Kind::tiling && tensors.contains({Kind::input, tensor.index}));
}

std::vector<Option> declared_options() {
    const Limits limits;
    return {
        {"extract", OptionType::choice, phrase("Which tensors to write; once given, --extract-limit does not apply"),
         "all", "all|non-finite|none"},
        {"extract-limit", OptionType::size,
         phrase("Write no more than this, exception dumps and tensors with NaN or Inf first"), "2GiB"},
        {"dtype", OptionType::text, phrase("The type of untyped tensors or of a bare .bin: NAME, or input.0=NAME,..."),
         "", "", "NAME", true},
        {"kernel-json", OptionType::path, phrase("The kernel's JSON, for the types of an exception dump"), "", "",
         "FILE"},
        {"layout", OptionType::choice, phrase("Convert blocked formats such as FRACTAL_NZ and NC1HWC0 to this order"),
         "stored", "stored|original|ND|NCHW|NHWC|HWCN|NCDHW|NDHWC"},
        {"tensor", OptionType::text, phrase("Write and report only these tensors: input.0,output.1,..."), "", "",
         "LIST", true},
        {"shape", OptionType::text, phrase("The original shape of those tensors, such as 2,3"), "", "", "DIMS"},
        {"raw", OptionType::flag, phrase("Also write each payload, as it is stored, to a .bin file")},
        {"names", OptionType::choice, phrase("Name the files as this tool does"), "npudiag",
         "npudiag|msaccucmp|msaicerr"},
        {"max-header-size", OptionType::size, phrase("The largest header that is read"), "16MiB"},
        {"max-tensors", OptionType::integer, phrase("The most tensors in one dump"), std::to_string(limits.tensors)},
        {"max-rank", OptionType::integer, phrase("The most dimensions in one shape"), std::to_string(limits.rank)},
    };
}

Settings read_settings(const Run& run) {
    // More would not fit the header of a .npy file.
    constexpr std::int64_t highest_max_rank = 2048;
    Settings settings;
    settings.limits = {positive_option(run, "max-header-size"), positive_option(run, "max-tensors"),
                       positive_option(run, "max-rank", highest_max_rank)};
    const std::string extract = run.text("extract");
    settings.extract = extract == "none" ? Extract::none : extract == "all" ? Extract::all : Extract::non_finite;
    if (!run.given("extract")) settings.extract_limit_bytes = run.integer("extract-limit");
    if (run.given("dtype")) settings.types = parse_type_choice(kit::join(run.texts("dtype"), ","));
    if (run.given("kernel-json")) settings.kernel_types = read_kernel_json(run.text("kernel-json"));
    if (run.given("tensor")) settings.tensors = parse_tensor_list(kit::join(run.texts("tensor"), ","));
    if (run.given("shape")) settings.shape = parse_shape_option(run.text("shape"), settings.limits.rank);
    settings.layout = settings.shape && !run.given("layout") ? "original" : run.text("layout");
    if (settings.layout == "stored") settings.layout.clear();
    settings.raw = run.flag("raw");
    const std::string names = run.text("names");
    if (names != "npudiag") settings.naming = names == "msaicerr" ? Naming::msaicerr : Naming::msaccucmp;
    return settings;
}

}  // namespace npudiag::dump
