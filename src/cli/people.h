// Users and times, as they are shown.
#pragma once

#include <cstdint>
#include <string>

#include "channels/grant.h"

namespace fabric {

// Empty if the user has no name here.
const std::string& user_name(uint32_t user_id);
std::string user_name_or_id(uint32_t user_id);

// In local time, as Slurm prints it: 2026-03-01T14:05:09.
std::string show_time(Time time);
// "45 s", "12 min", "3 h" or "2 days".
std::string show_span(Time span);

}  // namespace fabric
