#pragma once

#include <sys/mman.h>

#include <memory>

#include "npudiag/say.hpp"
#include "system/descriptor.hpp"

namespace npudiag::host {

// Zeros that later forks share with us. Only pages that are written take memory. Throws std::system_error.
template <class Value>
std::shared_ptr<Value> memory_that_forks_share(std::size_t count = 1) {
    const std::size_t size = count * sizeof(Value);
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) throw_errno(phrase("cannot get memory"));
    return {new (memory) Value, [size](Value* value) { munmap(value, size); }};
}

}  // namespace npudiag::host
