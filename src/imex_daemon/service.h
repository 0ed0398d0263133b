// Starts and stops nvidia-imex: as systemd's unit where there is one, and else as our child.
#pragma once

#include <memory>
#include <string>

#include "imex_daemon/daemon_config.h"

namespace fabric {

class Service {
 public:
  virtual ~Service() = default;
  // Throws Error. It does not wait for the daemon to be ready.
  virtual void start() = 0;
  // Whether it is running or starting, as far as this kind of service can tell.
  virtual bool is_running() = 0;
  // Within half a minute, by force if need be.
  virtual void stop() = 0;
  // What a later keeper needs in order to stop it, should this one be killed.
  virtual std::string trace() = 0;
  virtual void stop_traced(const std::string& trace) = 0;
};

std::unique_ptr<Service> find_service(const DaemonConfig& config);

}  // namespace fabric
