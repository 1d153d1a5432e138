# A kernel's CPU-mode test in CI: warnings fail too, and the report is for the pull request.
plugins: [npuchk]
fail-on: warning
format: sarif
