// What became of a job's IMEX daemon on this node, in /run/slurm-fabric/daemon/ID for its steps.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "channels/grant.h"
#include "os/fd.h"

namespace fabric {

struct DaemonOutcome {
  enum class Kind : uint8_t { ready, not_started, failed };

  Time issued = 0;  // of the Grant, which tells one run of a job from the next
  Kind kind = Kind::failed;
  std::string text;  // for the user

  std::string encode() const;
  static DaemonOutcome decode(std::string_view bytes);
};

Fd open_daemon_folder();
void write_daemon_outcome(uint32_t job_id, const DaemonOutcome& outcome);
std::optional<DaemonOutcome> read_daemon_outcome(const Grant& grant);
void remove_daemon_outcome(uint32_t job_id);

}  // namespace fabric
