// vLLM's engine quotes a worker's whole error, which may span lines, between these words:
//
//     RuntimeError: Worker failed with error 'TEXT', please check the stack trace above for the root cause
#pragma once

#include <string_view>

namespace npudiag::kit::logs {

constexpr std::string_view raised_quotation_start = "RuntimeError: Worker failed with error '";
constexpr std::string_view quotation_start = raised_quotation_start.substr(raised_quotation_start.find("Worker"));
constexpr std::string_view quotation_end = "', please check";

}  // namespace npudiag::kit::logs
