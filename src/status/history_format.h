// The history: a file for each day, with a line for each event. doc/monitoring.md has the format.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "channels/activity.h"
#include "os/fd.h"

namespace fabric {

constexpr const char* kHistoryFolder = "fabric_history";

// The fields of a line, as text. They are valid while it is being visited.
struct HistoryRecord {
  Time time = 0;
  std::string_view event;  // granted, released or refused
  std::string_view job_id;
  std::string_view job;  // as users type it
  std::string_view user_id;
  std::string_view issued;    // of the Grant, which tells one run of a job from another
  std::string_view channels;  // with commas
  std::string_view nodes;
  std::string_view reason;
};

// With its newline.
std::string history_line(const JobEvent& event);
// Without it. False unless the line is sound.
bool parse_history_line(std::string_view line, HistoryRecord& record);

// The name of the file for that time. Names are in the order of their days.
std::string day_of(Time time);
std::vector<std::string> list_days(const Fd& folder);

struct SkippedRecords {
  uint64_t damaged = 0;
  uint64_t later_format = 0;
};

// Visits the sound records from there to the end. A last line that is still being written is passed
// over.
void read_history(const Fd& file, const std::string& name, SkippedRecords& skipped,
                  const std::function<void(const HistoryRecord&)>& visit);

}  // namespace fabric
