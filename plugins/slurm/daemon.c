#include "slurm/daemon.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/slurmd.h"
#include "slurm/core.h"
#include "slurm/prototypes.h"
#include "slurm/setup.h"

// Slurm's own way to ask differs between releases; each daemon's entry points do not.
__attribute__((weak)) void lock_slurmctld(void), slurmd_req(void), job_manager(void);

bool in_slurmctld(void) { return lock_slurmctld != NULL; }
bool in_slurmd(void) { return slurmd_req != NULL; }
bool in_slurmstepd(void) { return job_manager != NULL; }

bool switch_fabric_selected(void) {
  return slurm_conf.switch_type != NULL && strcmp(slurm_conf.switch_type, "switch/fabric") == 0;
}

// The value of slurmd's -N option, which may follow other one-letter options in a word.
static bool node_name_from_command_line(char* name, size_t size) {
  FILE* words = fopen("/proc/self/cmdline", "re");
  if (words == NULL) return false;
  char* word = NULL;
  size_t capacity = 0;
  bool comes_next = false;
  bool found = false;
  while (!found && getdelim(&word, &capacity, '\0', words) > 0) {
    const char* value = word;
    if (!comes_next) {
      if (word[0] != '-') continue;
      value += 1 + strspn(word + 1, "bcDMsvZ");
      if (*value++ != 'N') continue;
      comes_next = true;
    }
    if (*value != '\0') found = snprintf(name, size, "%s", value) > 0;
  }
  free(word);
  fclose(words);
  return found;
}

// slurmd keeps its node's name in a private record, so this repeats the way that it chooses one.
static void find_node_name(char* name, size_t size) {
  if (node_name_from_command_line(name, size)) return;
  gethostname(name, size - 1);
  name[strcspn(name, ".")] = '\0';
  char* listed = slurm_conf_get_nodename(name);
  if (listed == NULL) listed = slurm_conf_get_aliased_nodename();
  if (listed == NULL) listed = slurm_conf_get_nodename("localhost");
  if (listed != NULL) snprintf(name, size, "%s", listed);
  slurm_xfree((void**)&listed);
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
  static char node_name[256];
  static char conf_dir[PATH_MAX];

  setup = slurm_setup_from_conf(&slurm_conf);
  find_conf_dir(conf_dir, sizeof conf_dir);
  setup.conf_dir = conf_dir;
  if (in_slurmd()) {
    find_node_name(node_name, sizeof node_name);
    setup.node_name = node_name;
    const char* last_folder = strrchr(conf_dir, '/');
    setup.configless = last_folder != NULL && strcmp(last_folder, "/conf-cache") == 0;
  }
  return &setup;
}

int start_core_in_slurmd(void) {
  return fabric_slurmd_is_initialized() ? 0 : log_failure(fabric_slurmd_init(daemon_setup()));
}
