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
