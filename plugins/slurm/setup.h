// Header-only, since sfabric's client module uses it too and has none of the daemons' symbols.
#pragma once

#include <slurm/slurm.h>
#include <slurm/slurm_version.h>

#include "api/fabric.h"

// The result points into `conf`. The caller adds node_name, conf_dir and configless.
static inline struct fabric_slurm_setup slurm_setup_from_conf(const slurm_conf_t* conf) {
  struct fabric_slurm_setup setup = {
      .size = sizeof setup,
      .release = SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) * 100 +
                 SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
      .switch_type = conf->switch_type,
      .switch_parameters = conf->switch_param,
      .plugstack = conf->plugstack,
      .node_features_plugins = conf->node_features_plugins,
      .gres_types = conf->gres_plugins,
      .proctrack_type = conf->proctrack_type,
      .task_plugins = conf->task_plugin,
      .state_save_location = conf->state_save_location,
      .prolog_contain = (conf->prolog_flags & PROLOG_FLAG_CONTAIN) != 0,
      .slurmd_pid_file = conf->slurmd_pidfile,
      .private_jobs = (conf->private_data & PRIVATE_DATA_JOBS) != 0,
      .private_nodes = (conf->private_data & PRIVATE_DATA_NODES) != 0,
  };
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
  setup.namespace_type = conf->namespace_plugin;
#else
  setup.namespace_type = conf->job_container_plugin;
#endif
  return setup;
}
