#include "report/report.hpp"

namespace npudiag::host {

int print_report(const std::string& place, const ReportOptions& options) {
    RunView run(place);
    try {
        Output out;
        (options.format == "json" ? render_json : render_text)(run, options, out);
        out.flush();
    } catch (const PipeClosed&) {
        return run.summary().exit_status;
    }
    return run.summary().exit_status;
}

}  // namespace npudiag::host
