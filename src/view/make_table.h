// Joins gres.conf's units to the hardware.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "families/family.h"
#include "os/sys_dir.h"
#include "view/device_table.h"

namespace fabric {

// `first_files` has the device number of the first file of each of Slurm's units. `foreign_paths`
// are nodes in the same folder that another GRES hands out; they stay as the host has them.
DeviceTable make_device_table(const GresConfig& settings, const std::vector<dev_t>& first_files,
                              const std::vector<Unit>& units,
                              const std::set<std::string>& foreign_paths, const SysDir& root);

// Throws, with the device's name, if it has gone or changed since the table was made.
void require_present(const DeviceTable& table, const Device& device, const SysDir& root);

}  // namespace fabric
