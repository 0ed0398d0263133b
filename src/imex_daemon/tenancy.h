// One job's use of the node's only IMEX daemon.
#pragma once

#include <memory>
#include <string>

#include "imex_daemon/service.h"
#include "imex_daemon/waiting.h"
#include "os/fd.h"

namespace fabric {

// While it lasts, /run/slurm-fabric/daemon/lock is locked, and `started` beside it says that the
// daemon and the member list are ours. The site's own list is set aside meanwhile.
class Tenancy {
 public:
  enum class Claim { ours, another_job, the_site };

  explicit Tenancy(DaemonConfig config);
  Tenancy(const Tenancy&) = delete;
  Tenancy& operator=(const Tenancy&) = delete;
  // Stops the daemon, if we started it.
  ~Tenancy();

  // Also clears away what a keeper that was killed has left.
  Claim claim(Clock::time_point deadline);
  void start(const std::string& member_list);
  // Call when its processes may have changed.
  void note_processes();
  bool is_running() { return service_->is_running(); }

 private:
  void put_site_list_back() const;

  const DaemonConfig config_;
  const std::unique_ptr<Service> service_;
  const Fd folder_;
  Fd lock_;
  bool started_ = false;
};

}  // namespace fabric
