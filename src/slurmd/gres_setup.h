#pragma once

#include <sys/types.h>

#include <string_view>
#include <vector>

#include "slurm_files/slurm_setup.h"
#include "view/device_table.h"

namespace fabric {

// For slurmd, once it has read gres.conf. `slurmd -G` gets here too, so this leaves alone what a
// running slurmd has accepted.
DeviceTable set_up_gres(std::string_view gres, const std::vector<dev_t>& first_files,
                        const SlurmSetup& slurm);

}  // namespace fabric
