npudiag_bundle_plugin(first-failure
    SOURCES cluster.cpp culprit.cpp earlier_runs.cpp hccl_lines.cpp observation.cpp report.cpp wait_graph.cpp wording.cpp
    LIBRARIES npudiag::kit-logs)
