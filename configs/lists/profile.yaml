# An msprof profile: AI CPU records to databases and CSV files.
plugins: [aicpu-persistence]
analyzers:
  aicpu-persistence:
    csv: true
