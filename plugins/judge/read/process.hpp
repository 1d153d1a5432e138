// The kit's Process, Place and Life, in a quarter of the room. The kit's headers explain the members.
#pragma once

#include <algorithm>
#include <cstdint>

#include "npudiag/kit/log_life.hpp"
#include "read/list.hpp"
#include "read/name.hpp"
#include "read/number.hpp"

namespace judge {

namespace kit = npudiag::kit;

struct Process {
    Name machine{};
    Number pid{};
    Name tag{};
    Name file{};
    Number rank{};
    Number device{};
    Number name_pid{};
    Number physical_device{};
    Name start{};

    static Process of(const kit::Process& whole);
    kit::Process whole() const;
    std::string describe() const { return whole().describe(); }
};

struct Place {
    std::uint64_t line = 0;
    std::uint32_t piece = 0;
    Name file{};
    Name time{};
    Name clock{};

    static Place of(const kit::Place& whole);
    operator kit::Place() const { return {file, line, piece, time, clock}; }
};

struct Life {
    Process process{};
    Name started{};
    Name first_seen{};
    Name last_seen{};
    bool is_roughly_dated = false;
    bool works = false;
    bool may_work = false;
    bool finished = false;
    bool is_system = false;
    Name host{};
    Name world{};
    std::int64_t world_size = 0;
    std::int64_t modified_s = 0;
    FewNames run_ids{};
    List<kit::ConsoleEntry> consoles{};
    FewNames own_files{};  // sorted

    static Life of(const kit::Life& whole);
    kit::Life whole() const;
    void add(const kit::Life& other);
    bool owns(std::string_view file) const { return std::ranges::binary_search(own_files, file, {}, &Name::view); }
};

}  // namespace judge
