// Decides whether a job gets an IMEX daemon on this node, sees it ready, and deals with its
// failure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/slurm_client.h"
#include "config/node_settings.h"
#include "imex_daemon/tenancy.h"
#include "node/daemon_outcome.h"
#include "os/error.h"

namespace fabric {

class JobDaemonKeeper {
 public:
  JobDaemonKeeper(Grant grant, NodeSettings settings);
  JobDaemonKeeper(const JobDaemonKeeper&) = delete;
  JobDaemonKeeper& operator=(const JobDaemonKeeper&) = delete;
  ~JobDaemonKeeper();

  // Writes the outcome for the job's steps, whatever it is.
  void start();
  // Notices a daemon that has died under the job.
  void look_after();

 private:
  // A failure for which this node is to blame.
  struct NodeFault : Error {
    using Error::Error;
  };

  DaemonOutcome try_to_start();
  bool has_nodes_to_itself() const;
  void await_own();
  DaemonOutcome await_peers();
  bool is_time_to_ask_slurm();
  void require_job_running() const;
  void require_no_fault_of(const std::string& peer) const;
  std::string reason_prefix() const;
  void fail(const std::string& text, bool drain);

  const Grant grant_;
  const NodeSettings settings_;
  const Clock::time_point deadline_;
  Clock::time_point next_question_;
  std::optional<SlurmClient> slurm_;
  std::vector<NodeRecord> members_;
  DaemonConfig config_;
  std::optional<Tenancy> tenancy_;
};

}  // namespace fabric
