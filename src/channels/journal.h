// The last minutes' grants and releases, kept beside Slurm's saved state. After a restart they
// tell which numbers are resting, and which went to jobs that Slurm had not yet saved.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "channels/grant.h"

namespace fabric {

struct JournalEvent {
  bool released = false;
  Time time = 0;
  std::string grant;  // encoded
};

std::string encode_journal_batch(const std::vector<JournalEvent>& events);
// Throws Error if the bytes are damaged or come from a later release.
std::vector<JournalEvent> decode_journal_batch(std::string_view bytes);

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
  std::vector<JournalEvent> read();
  void record(bool released, Time time, std::string_view grant);
  // Waits until all that was recorded is in the file.
  void flush();

 private:
  // Events in two buffers, so that recording one seldom allocates.
  struct Backlog {
    struct Head {
      bool released;
      Time time;
      size_t grant_begin;
      size_t grant_size;
    };
    std::vector<Head> heads;
    std::string grants;

    bool empty() const { return heads.empty(); }
    std::vector<JournalEvent> events() const;
  };

  void write_until_stopped();
  void append(const std::vector<JournalEvent>& events);

  const std::string folder_;
  const Time horizon_;
  // Others touch these two only while the writer is idle.
  Time file_begun_ = 0;
  bool failing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  Backlog pending_;
  bool writing_ = false;
  bool stopping_ = false;
  std::thread writer_;
};

}  // namespace fabric
