#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "channels/allocator.h"
#include "status/history_writer.h"
#include "status/status_files.h"

namespace fabric {

// One pass over the allocator and the files. Not thread-safe.
class StatusWriter {
 public:
  StatusWriter(const Config& config, const SlurmSetup& slurm);

  void begin_term(Time now);
  // Needs the job lock, and touches no file. False if there is nothing to write.
  bool gather(Allocator& allocator, bool has_write_lock, Time now);
  void gather_last_events(Allocator& allocator);
  // A failure is logged once, and shown in the status file if that can be written.
  void write(Time now);
  // Long lists are made less often.
  std::chrono::milliseconds pause() const;

 private:
  void digest(Time now);

  const std::string folder_;
  const bool private_nodes_;
  const bool private_jobs_;
  HistoryWriter history_;
  Time term_began_ = 0;  // 0 once the history has been told
  Snapshot snapshot_;
  std::optional<JobsEncoder> jobs_;
  size_t holders_ = 0;
  std::deque<JobEvent> refusals_;
  ControllerStatus status_;
  std::string jobs_file_;
  bool jobs_file_is_written_ = false;
};

}  // namespace fabric
