// The node that a command is about, and its configuration.
#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/slurm_client.h"
#include "config/config.h"
#include "inventory/inventory.h"

namespace fabric {

struct Site {
  std::string node_name;
  SlurmSetup setup;  // its release is 0 unless Slurm, or a capture, has vouched for it
  Config config;
  std::optional<SlurmClient> slurm;
  std::string why_no_slurm;
};

// Slurm alone, for a command that reads no fabric.conf. Throws Error if it cannot be had.
SlurmClient require_slurm();

// Asks Slurm where it can, which is never with --sysroot. With --update it must.
Site find_site(const Options& options, int fatal_status);

SysDir open_sysroot(const Options& options, Recording* recording = nullptr);

// Asks NVIDIA's programs too, unless there is a --sysroot.
Inventory probe(const Options& options, Console& console);
// The same from files alone.
Inventory probe_without_programs(const Options& options, Console& console);

// Names the files that could not be read, and gives the exit status for output that is meant
// for Slurm's configuration.
int report_failures(const Inventory& inventory, Console& console);

}  // namespace fabric
