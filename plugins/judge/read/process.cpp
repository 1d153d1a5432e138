#include "read/process.hpp"

namespace judge {

Process Process::of(const kit::Process& whole) {
    return {Name(whole.machine), Number(whole.pid),    Name(whole.tag),        Name(whole.file),
            Number(whole.rank),  Number(whole.device), Number(whole.name_pid), Number(whole.physical_device),
            Name(whole.start)};
}

kit::Process Process::whole() const {
    return {machine, pid, tag, file, rank, device, name_pid, physical_device, start};
}

Place Place::of(const kit::Place& whole) {
    return {whole.line, whole.piece, Name(whole.file), Name(whole.time), Name(whole.clock)};
}

Life Life::of(const kit::Life& whole) {
    return {.process = Process::of(whole.process),
            .started = Name(whole.started),
            .first_seen = Name(whole.first_seen),
            .last_seen = Name(whole.last_seen),
            .is_roughly_dated = whole.is_roughly_dated,
            .works = whole.works,
            .may_work = whole.may_work,
            .finished = whole.finished,
            .is_system = whole.is_system,
            .host = Name(whole.host),
            .world = Name(whole.world),
            .world_size = whole.world_size,
            .modified_s = whole.modified_s,
            .run_ids = names_of<FewNames>(whole.run_ids),
            .consoles = List<kit::ConsoleEntry>(whole.consoles.begin(), whole.consoles.end()),
            .own_files = names_of<FewNames>(whole.own_files)};
}

kit::Life Life::whole() const {
    kit::Life life{.process = process.whole(),
                   .started = started,
                   .first_seen = first_seen,
                   .last_seen = last_seen,
                   .is_roughly_dated = is_roughly_dated,
                   .modified_s = modified_s,
                   .works = works,
                   .may_work = may_work,
                   .finished = finished,
                   .is_system = is_system,
                   .host = host,
                   .world = world,
                   .world_size = world_size,
                   .consoles = std::vector(consoles.begin(), consoles.end())};
    for (const Name id : run_ids) life.run_ids.insert(id.str());
    for (const Name file : own_files) life.own_files.insert(file.str());
    return life;
}

void Life::add(const kit::Life& other) {
    kit::Life both = whole();
    both.add(other);
    *this = of(both);
}

}  // namespace judge
