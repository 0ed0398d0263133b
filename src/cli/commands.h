// sfabric's commands. Each returns its exit status, or throws Error.
#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/options.h"

namespace fabric {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;
// sfabric check and verify have the statuses of a monitoring plugin.
constexpr int kExitWarning = 1;
constexpr int kExitCritical = 2;
constexpr int kExitUnchecked = 3;

int probe_command(const Options& options, Console& console);
int features_command(const Options& options, Console& console);
int gres_command(const Options& options, Console& console);
int topo_command(const Options& options, Console& console);
int check_command(const Options& options, Console& console);
int channels_command(const Options& options, Console& console);
int status_command(const Options& options, Console& console);
int history_command(const Options& options, Console& console);
int metrics_command(const Options& options, Console& console);
int domains_command(const Options& options, Console& console);
int verify_command(const Options& options, Console& console);
int verify_agent_command(const Options& options, Console& console);
int imex_daemon_command(const Options& options, Console& console);
int capture_command(const Options& options, Console& console);
int address_command(const Options& options, Console& console);

// Takes the words after the program's name. It does not throw.
int run_sfabric(const std::vector<std::string>& words, Console& console);

}  // namespace fabric
