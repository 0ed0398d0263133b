// The last minutes' grants and releases, kept beside Slurm's saved state. After a restart they
// tell which numbers are resting, and which went to jobs that Slurm had not yet saved.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "channels/events.h"

namespace fabric {

// A thread of its own does the writing, since events are recorded under Slurm's job lock. A
// journal that cannot be read or written is logged and done without.
class Journal {
 public:
  // Events are kept for at least `horizon`, unless that takes more than 16 MiB.
  Journal(std::string folder, Time horizon);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Oldest first.
  EventList read();
  void record(const Event& event);
  // Waits until all that was recorded is on the disk.
  void flush();

 private:
  void write_until_stopped();
  void append(const EventList& events);

  const std::string folder_;
  const Time horizon_;
  // Others touch these two only while the writer is idle.
  Time file_begun_ = 0;
  bool failing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  EventList pending_;
  bool writing_ = false;
  bool stopping_ = false;
  std::thread writer_;
};

}  // namespace fabric
