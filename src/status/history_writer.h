#pragma once

#include <string>
#include <unordered_set>

#include "status/history_format.h"

namespace fabric {

// Adds events to the history, each once, and drops the days that are too old. Failures throw Error,
// and what was not written is kept for the next try.
class HistoryWriter {
 public:
  HistoryWriter(Time keep, bool is_private) : keep_(keep), is_private_(is_private) {}

  // A controller that takes control may repeat its predecessor's last releases, and may have
  // running jobs that the history lacks. `holders` is its first list of jobs.
  void resume(Time taken_over, std::string holders);
  void add(const JobEvent& event);
  void write(const Fd& status_folder, Time now);
  uint64_t events_lost() const { return events_lost_; }

 private:
  void catch_up(const Fd& folder);
  void append(const Fd& folder, Time now);

  const Time keep_;
  const bool is_private_;
  Time taken_over_ = 0;
  std::string holders_;  // empty once the writer has caught up
  std::unordered_set<size_t> written_before_;
  std::vector<std::string> pending_;
  uint64_t events_lost_ = 0;
  std::string pruned_up_to_;
};

}  // namespace fabric
