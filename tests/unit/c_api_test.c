// Uses the installed header's entry points from C, in a mount namespace with its own /dev and /run.
#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "api/fabric.h"

#define CHANNELS "/dev/nvidia-caps-imex-channels"

static int count;

static void check(bool passed, const char* what) {
  printf("%sok %d - %s\n", passed ? "" : "not ", ++count, what);
  if (!passed) printf("# last error: %s\n", fabric_last_error());
}

static bool fails_with(int result, const char* text) {
  return result == -1 && strstr(fabric_last_error(), text) != NULL;
}

static int channel_count(void) {
  DIR* folder = opendir(CHANNELS);
  if (folder == NULL) return -1;
  int names = -2;
  while (readdir(folder) != NULL) ++names;
  closedir(folder);
  return names;
}

static bool has_only_channel(unsigned channel) {
  char path[64];
  struct stat status;
  snprintf(path, sizeof path, CHANNELS "/channel%u", channel);
  return channel_count() == 1 && stat(path, &status) == 0 &&
         status.st_rdev == makedev(240, channel) && status.st_mode == (S_IFCHR | 0666);
}

static bool leave_the_host(void) {
  return unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
         mount("test", "/dev", "tmpfs", 0, NULL) == 0 &&
         mount("test", "/run", "tmpfs", 0, NULL) == 0 && mkdir(CHANNELS, 0755) == 0 &&
         mknod(CHANNELS "/channel0", S_IFCHR, makedev(240, 0)) == 0;
}

static void check_as_root(struct fabric_slurm_setup* setup) {
  check(fails_with(fabric_stepd_init(), "restart slurmd"), "a step needs slurmd to have started");
  setup->switch_parameters = "imex_dev_major=240";
  // As from a caller built against the first release, whose memory ends with its struct.
  setup->size = 104;
  setup->slurmd_pid_file = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check(fabric_slurmd_init(setup) == 0 && channel_count() == 0, "slurmd clears the host's folder");
  umask(077);
  check(fabric_stepd_init() == 0 && fabric_setup_imex_channel(7) == 0 && has_only_channel(7),
        "a step has its channel");
  check(umask(077) == 077, "the umask is as it was");

  struct stat before;
  struct stat after;
  stat(CHANNELS, &before);
  const bool repeated = fabric_setup_imex_channel(7) == 0 && stat(CHANNELS, &after) == 0;
  check(repeated && before.st_dev == after.st_dev, "asking again changes nothing");
  check(fabric_setup_imex_channel(9) == 0 && has_only_channel(9), "another takes its place");
  check(fails_with(fabric_setup_imex_channel(1 << 20), "no such channel") && has_only_channel(9),
        "a number that no driver has is refused");
  check(fabric_setup_imex_channel(0) == 0 && channel_count() == 0, "channel 0 means none");
}

int main(void) {
  const bool isolated = leave_the_host();
  struct fabric_slurm_setup setup = {
      .size = sizeof setup,
      .node_name = "n1",
      .conf_dir = "/run/no-slurm",
      .switch_type = "switch/fabric",
      .switch_parameters = "imex_dev_major=abc",
  };
  check(fails_with(fabric_slurmd_init(NULL), "fabric_slurm_setup"), "a missing setup is an error");
  setup.size = 96;
  check(fails_with(fabric_slurmd_init(&setup), "too small"), "a size never released is an error");
  setup.size = sizeof setup;
  check(fails_with(fabric_slurmd_init(&setup), "imex_dev_major"), "a bad value is an error");
  check(fails_with(fabric_setup_imex_channel(1), "fabric_stepd_init"), "the order is enforced");
  if (isolated) {
    check_as_root(&setup);
  } else {
    printf("ok %d - the view # SKIP needs root, to mount and to make device nodes\n", ++count);
  }
  printf("1..%d\n", count);
  return 0;
}
