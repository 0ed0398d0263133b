// The controller's jobs, as the allocator sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fabric {

// Stands for a Grant in a job's record. A number cannot dangle or leak as a pointer would: Slurm
// copies records, and before 25.05 frees them without telling the plugin.
using GrantHandle = uint64_t;
constexpr GrantHandle kNoGrant = 0;

// A job as users type it: 12, 10_2 or 11+1.
struct JobName {
  uint32_t id = 0;
  uint32_t group = 0;  // the array's id or the heterogeneous job's
  uint32_t index = 0;
  char separator = 0;  // '_' or '+' if it is in a group

  std::string text() const {
    return separator == 0 ? std::to_string(id)
                          : std::to_string(group) + separator + std::to_string(index);
  }
};

// Valid while Slurm's job lock is held.
struct Job {
  uint32_t id = 0;
  uint32_t het_id = 0;  // shared by the components of a heterogeneous job, else 0
  uint32_t user_id = 0;
  bool running = false;  // or suspended
  bool completing = false;
  GrantHandle grant = kNoGrant;
  std::string_view nodes;
  std::string_view network;
  std::span<const char* const> segments;  // host lists, under topology/block
  uint32_t array_id = 0;
  uint32_t array_task = 0;
  uint32_t het_offset = 0;
  bool pending = false;
  bool waits_for_channel = false;

  JobName name() const {
    if (het_id != 0) return {.id = id, .group = het_id, .index = het_offset, .separator = '+'};
    if (array_id != 0) return {.id = id, .group = array_id, .index = array_task, .separator = '_'};
    return {.id = id};
  }
  bool may_have_processes() const { return running || completing; }
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;
  virtual std::optional<Job> find_job(uint32_t id) const = 0;
  virtual void for_each_job(const std::function<void(const Job&)>& visit) const = 0;
  virtual bool has_node(const std::string& name) const = 0;
  // Whether grants and releases are to be logged.
  virtual bool tracing() const = 0;
};

}  // namespace fabric
