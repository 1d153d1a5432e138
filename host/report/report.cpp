#include "report/report.hpp"

namespace npudiag::host {
namespace {

auto* renderer_of(std::string_view format) {
    if (format == "json") return render_json;
    if (format == "markdown") return render_markdown;
    if (format == "sarif") return render_sarif;
    if (format == "html") return render_html;
    return render_text;
}

}  // namespace

int print_report(const std::string& place, const ReportOptions& options) {
    RunView run(place, options.redact);
    try {
        Output out;
        renderer_of(options.format)(run, options, out);
        out.flush();
    } catch (const PipeClosed&) {
        return run.summary().exit_status;
    }
    return run.summary().exit_status;
}

}  // namespace npudiag::host
