// What makes a file a run.db. schema.sql has the tables.
#pragma once

#include <functional>
#include <string>

#include "store/sqlite.hpp"

namespace npudiag::host {

constexpr const char* store_name = "run.db";
constexpr int store_format = 2;

bool is_run_folder(const std::string& folder);

// With empty tables, in a transaction that is still open.
Database create_store(const std::string& path);
std::string usual_room_for_copy();
// `place` is an output folder or its run.db. Throws WrongCall if there is no run of a format that we know.
// A run that was killed is read from a copy, within the folder that `room_for_copy` gives.
Database open_store(const std::string& place, const std::function<std::string()>& room_for_copy = usual_room_for_copy);

}  // namespace npudiag::host
