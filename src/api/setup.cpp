#include "api/setup.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "os/error.h"

namespace fabric {

SlurmSetup from_c(const fabric_slurm_setup* given) {
  constexpr size_t kFirstReleasedSize = offsetof(fabric_slurm_setup, slurmd_pid_file);
  if (given == nullptr || given->size < kFirstReleasedSize) {
    throw Error("fabric_slurm_setup is missing or too small; set its size field to its sizeof");
  }
  fabric_slurm_setup setup{};
  memcpy(&setup, given, std::min<size_t>(given->size, sizeof setup));
  return {
      .release = setup.release,
      .node_name = from_c(setup.node_name),
      .conf_dir = from_c(setup.conf_dir),
      .configless = setup.configless,
      .switch_type = from_c(setup.switch_type),
      .switch_parameters = from_c(setup.switch_parameters),
      .plugstack = from_c(setup.plugstack),
      .node_features_plugins = from_c(setup.node_features_plugins),
      .gres_types = from_c(setup.gres_types),
      .proctrack_type = from_c(setup.proctrack_type),
      .task_plugins = from_c(setup.task_plugins),
      .namespace_type = from_c(setup.namespace_type),
      .state_save_location = from_c(setup.state_save_location),
      .slurmd_pid_file = from_c(setup.slurmd_pid_file),
      .prolog_contain = setup.prolog_contain,
      .private_jobs = setup.private_jobs,
      .private_nodes = setup.private_nodes,
  };
}

}  // namespace fabric
