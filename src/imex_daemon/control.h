// What nvidia-imex-ctl and the log say of the daemon.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "imex_daemon/daemon_config.h"

namespace fabric {

constexpr std::string_view kReady = "READY";

struct DaemonState {
  bool answers = false;
  std::string text;  // such as "READY", or why there was no answer
};
DaemonState ask_own_state(const DaemonConfig& config);

// Each member's state, by its id. Nothing if the program hangs or its answer makes no sense.
std::optional<std::vector<std::string>> ask_members_states(const DaemonConfig& config,
                                                           size_t count);

// Its last lines on one, printable.
std::string end_of_log(const DaemonConfig& config);

}  // namespace fabric
