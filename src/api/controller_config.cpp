#include "api/controller_config.h"

#include "api/barrier.h"
#include "api/setup.h"
#include "config/describe.h"
#include "config/load.h"
#include "os/log.h"

using namespace fabric;

int fabric_config_files(const fabric_slurm_setup* setup, fabric_text_sink take, void* context) {
  return guarded([&] {
    const SlurmSetup slurm = from_c(setup);
    const Config config = load_config(slurm);
    // Nodes open the path that fabric_conf= names, where Slurm can put nothing.
    if (!config.path.empty() && config.path != slurm.folder().path_of("fabric.conf")) return;
    take("fabric.conf", context);
    for (const std::string& name : config.included) {
      if (name.find('/') == name.npos) {
        take(name.c_str(), context);
      } else if (!name.starts_with('/')) {
        log_warning("Slurm sends configless nodes no file from a subfolder, so they will lack " +
                    name + "; move it beside fabric.conf");
      }
    }
  });
}

int fabric_config_lines(const fabric_slurm_setup* setup, fabric_text_sink take, void* context) {
  return guarded([&] {
    for (const std::string& line : describe_for_nodes(load_config(from_c(setup))))
      take(line.c_str(), context);
  });
}
