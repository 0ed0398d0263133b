// One run of `sfabric verify`: what was asked for, the time that is left, and the results so far.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "os/error.h"
#include "verify/tally.h"

namespace fabric {

struct VerifyRequest {
  std::optional<HostList> nodes;
  std::string partition;
  std::vector<std::string> sbatch_options;
  std::chrono::seconds time_limit{120};
  Config config;
  bool constrains_devices = false;
  std::function<void(const std::string&)> show_progress;
};

constexpr const char* kSfabricOnNodes = FABRIC_BINDIR "/sfabric";

// Below this, a slow node or scheduler would be taken for a stuck one.
constexpr std::chrono::seconds kLeastPatience{10};

struct Tallies {
  Tally jobs, channels, fence, confinement, gpu_memory, gpu_isolation, rdma, devices, gpu_adapters;
};

class Run {
 public:
  // Takes over the signals that would end the process, and clears Slurm's variables.
  explicit Run(const VerifyRequest& asked);

  std::chrono::steady_clock::duration time_left() const;
  // Throws Error once the time is up, or the user has interrupted.
  void require_time() const;

  const VerifyRequest& request;
  const std::string name;  // of its jobs, and of no others
  Tallies tallies;

 private:
  std::chrono::steady_clock::time_point deadline_;
};

// The lines of a Slurm command's output that match the pattern. Throws Error with the others if it
// fails.
std::vector<std::string> ask_slurm(const std::vector<std::string>& command, const char* pattern);

}  // namespace fabric
