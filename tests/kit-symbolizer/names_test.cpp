#include <doctest/doctest.h>

#include "npudiag/kit/symbolizer.hpp"

using namespace npudiag;

TEST_CASE("only C++ names are demangled") {
    CHECK(kit::demangle("_ZN6Kernel7ComputeEi") == "Kernel::Compute(int)");
    CHECK(kit::demangle("f") == "f");
    CHECK(kit::demangle("_ZN6Ker") == "_ZN6Ker");
    CHECK(kit::demangle("").empty());
}

TEST_CASE("a qualified name has no return type and no parameters") {
    const std::vector<std::pair<std::string, std::string>> names{
        {"main", "main"},
        {"void ns::Add<float, 2>(ns::Tensor<float> const&, void (*)(int)) const", "ns::Add<float, 2>"},
        {"ns::Tensor<unsigned int> Take<unsigned int>(ns::Queue&)", "Take<unsigned int>"},
        {"std::enable_if<(3)<(4), void>::type ns::Pad<3>()", "ns::Pad<3>"},
        {"(anonymous namespace)::Step(int) [clone .cold]", "(anonymous namespace)::Step"},
        {"(anonymous namespace)::Step", "(anonymous namespace)::Step"},
        {"K::Run() const::{lambda(int)#1}::operator()(int) const", "K::Run() const::{lambda(int)#1}::operator()"},
        {"K::Run::{unnamed}::operator()", "K::Run::{unnamed}::operator()"},
        {"bool ns::operator< <int>(A, A)", "ns::operator< <int>"},
        {"ns::Ptr::operator->()", "ns::Ptr::operator->"},
        {"ns::Half::operator unsigned int() const", "ns::Half::operator unsigned int"},
        {"void operator_entry<int>(int)", "operator_entry<int>"},
        {"", ""},
        {")", ")"},
    };
    for (const auto& name : names) CHECK(std::string(kit::qualified_name(name.first)) == name.second);
}

TEST_CASE("the outermost scope is the function's own") {
    const std::vector<std::pair<std::string, std::string>> names{
        {"_ZN7AscendC3AddIfEEvi", "AscendC"},
        {"_ZNK7AscendC6TensorIfE3GetEv", "AscendC"},
        {"_ZZN7AscendC3AddEvENKUlvE_clEv", "AscendC"},
        {"_ZNSt6vectorIiE5clearEv", "std"},
        {"_ZSt4moveIiEvv", "std"},
        {"_Z4TakeN7AscendC6TensorE", ""},
        {"_ZN6Kernel3RunEN7AscendC6TensorE", "Kernel"},
        {"AscendC::Tensor<float> Take<float>(AscendC::Queue&)", ""},
        {"void Take<AscendC::Half>()", ""},
        {"void Kernel<AscendC::Half>::Run<int>()", "Kernel"},
        {"void AscendC::Add<float>(int)", "AscendC"},
        {"main", ""},
    };
    for (const auto& name : names) CHECK(std::string(kit::outermost_scope(name.first)) == name.second);
}
