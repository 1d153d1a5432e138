npudiag_bundle_plugin(aicerr-collector
    SOURCES
        collection.cpp conclude.cpp conclusions.cpp core_line.cpp decode.cpp device_record.cpp dump_names.cpp
        dump_values.cpp dumper_lines.cpp error_tables.cpp event_order.cpp explain.cpp fault_finding.cpp
        file_finder.cpp file_index.cpp graph_files.cpp incident.cpp info_file.cpp info_sections.cpp input_files.cpp
        join_process.cpp kernel_files.cpp kernel_name.cpp listing.cpp log_fields.cpp messages.cpp objdump.cpp
        read_incidents.cpp scan.cpp side_findings.cpp source_locator.cpp speaker_log.cpp stored_incident.cpp
        tiling.cpp wording.cpp
    LIBRARIES npudiag::kit-logs npudiag::kit-symbolizer)
npudiag_embed(aicerr-collector-core aicerr_error_bits tables/error-bits.tsv)
npudiag_embed(aicerr-collector-core aicerr_register_fields tables/register-fields.tsv)
npudiag_embed(aicerr-collector-core aicerr_error_types tables/error-types.tsv)
npudiag_embed(aicerr-collector-core aicerr_advice tables/advice.tsv)
