#include "slurm/daemon.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "api/slurmd.h"
#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/setup.h"

// Slurm's own way to ask differs between releases; each daemon's entry points do not.
__attribute__((weak)) void slurmctld_req(void), slurmd_req(void), job_manager(void);

bool in_slurmctld(void) { return slurmctld_req != NULL; }
bool in_slurmd(void) { return slurmd_req != NULL; }
bool in_slurmstepd(void) { return job_manager != NULL; }

bool switch_fabric_selected(void) {
  return slurm_conf.switch_type != NULL && strcmp(slurm_conf.switch_type, "switch/fabric") == 0;
}

// Where slurmd's private record has the name that -N, -F or -Z may have given it, on 64-bit
// systems.
enum {
  node_name_offset = SLURM_AT_LEAST(25, 5)    ? 4264
                     : SLURM_AT_LEAST(23, 11) ? 4272
                     : SLURM_AT_LEAST(23, 2)  ? 176
                                              : 168
};

// A wrong offset must give an error and no crash. access() only tests the pointer here.
static const char* own_node_name(void) {
  char** record = dlsym(RTLD_DEFAULT, "conf");
  const bool long_enough =
      record != NULL && slurm_xsize(*record) >= node_name_offset + sizeof(char*);
  const char* name = long_enough ? *(char**)(*record + node_name_offset) : NULL;
  if (name == NULL || (access(name, F_OK) < 0 && errno == EFAULT) ||
      find_node_record2(name) == NULL) {
    slurm_fatal(
        "slurm-fabric: this slurmd does not keep its node's name where it is expected; use a "
        "slurm-fabric that supports this Slurm");
  }
  return name;
}

static void find_conf_dir(char* folder, size_t size) {
  char* path = slurm_get_extra_conf_path("fabric.conf");
  char* slash = strrchr(path, '/');
  if (slash != NULL) *slash = '\0';
  snprintf(folder, size, "%s", slash != NULL ? path : ".");
  slurm_xfree((void**)&path);
}

const struct fabric_slurm_setup* daemon_setup(void) {
  static struct fabric_slurm_setup setup;
  static char conf_dir[PATH_MAX];

  setup = slurm_setup_from_conf(&slurm_conf);
  find_conf_dir(conf_dir, sizeof conf_dir);
  setup.conf_dir = conf_dir;
  if (in_slurmd()) {
    setup.node_name = own_node_name();
    const char* last_folder = strrchr(conf_dir, '/');
    setup.configless = last_folder != NULL && strcmp(last_folder, "/conf-cache") == 0;
  }
  return &setup;
}

int start_core_in_slurmd(void) {
  return fabric_slurmd_is_initialized() ? 0 : log_failure(fabric_slurmd_init(daemon_setup()));
}
