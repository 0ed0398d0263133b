// The two files in StatusDir that say how things stand: one for anyone, and one with the jobs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "channels/activity.h"
#include "os/wire.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

constexpr const char* kStatusFile = "fabric_status";
constexpr const char* kJobsFile = "fabric_jobs";

std::string status_folder(const Config& config, const SlurmSetup& slurm);

struct PoolStatus {
  std::string name;
  std::string nodes;  // empty for the nodes that are in no other
  uint32_t held = 0;
  uint32_t resting = 0;
  uint32_t free = 0;

  uint32_t size() const { return held + resting + free; }
};

struct ControllerStatus {
  // The controller writes at least every three seconds.
  static constexpr Time kStaleAfter = 5 * kSecond;

  Time written = 0;
  std::string host;
  bool stopped = false;
  std::string problem;  // with the other files
  Counters counters;
  uint32_t waiting_jobs = 0;
  Time oldest_completing = 0;  // 0 if no job that holds a channel is
  std::vector<PoolStatus> pools;

  bool is_current(Time now) const { return !stopped && now - written <= kStaleAfter; }
  std::string encode() const;
  static ControllerStatus decode(std::string_view bytes);
};

// The file is written in one pass, since the controller's lock is held meanwhile.
class JobsEncoder {
 public:
  JobsEncoder();
  void add(const JobEvent& job);
  std::string finish(const std::vector<DomainDescription>& domains) &&;

 private:
  WireWriter out_;
};

// Gives the names of the domains, by id.
std::vector<std::string> decode_jobs(std::string_view bytes,
                                     const std::function<void(const JobEvent&)>& visit);

}  // namespace fabric
