// The host runs itself again to get a worker.
#pragma once

namespace npudiag::host {

constexpr const char* worker_argument = "--worker";
// A socket: the job comes in, and messages go out.
constexpr int worker_socket = 3;
// A file with the input index, for a scan.
constexpr int worker_index = 4;

[[noreturn]] void worker_main();

}  // namespace npudiag::host
