// Every format renders from run.db alone, and knows no analyzer.
#pragma once

#include <string>

#include "report/output.hpp"
#include "report/run_view.hpp"

namespace npudiag::host {

struct ReportOptions {
    std::string format;
    bool show_all = false;
    bool redact = false;
};

// Prints the stored run, and gives its exit status.
int print_report(const std::string& place, const ReportOptions& options);

void render_json(RunView& run, const ReportOptions& options, Output& out);
void render_html(RunView& run, const ReportOptions& options, Output& out);
void render_markdown(RunView& run, const ReportOptions& options, Output& out);
void render_sarif(RunView& run, const ReportOptions& options, Output& out);
void render_text(RunView& run, const ReportOptions& options, Output& out);

}  // namespace npudiag::host
