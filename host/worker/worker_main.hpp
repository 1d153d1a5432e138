// The life of a worker, from the fork on. It is not exec'd: loading the host's libraries anew would cost each of the
// forty workers of a run more than its work on a small input, and a scan would need its own copy of the index.
#pragma once

#include "worker/job.hpp"

namespace npudiag::host {

// Messages go out through `socket`. `hits` is the hit file of the shared search, or -1; the host shuts its side of the
// socket once that may be read. All signals must be blocked, and the host must have had no other thread.
[[noreturn]] void worker_main(const Job& job, const InputIndex& index, int socket, int hits,
                              std::vector<int> open_in_host) noexcept;

}  // namespace npudiag::host
