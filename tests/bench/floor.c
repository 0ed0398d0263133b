// A SPANK plugin that makes only the calls that isolation needs: one mount namespace for each step,
// and in it each folder of its arguments, read-only with one node. No plugin can cost less.
#include <fcntl.h>
#include <sched.h>
#include <slurm/spank.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

SPANK_PLUGIN(floor, 1)

static const uint32_t extern_step = 0xfffffffc;

int slurm_spank_init_post_opt(spank_t spank, int count, char** folders) {
  uint32_t step = 0;
  if (!spank_remote(spank) || spank_get_item(spank, S_JOB_STEPID, &step) != ESPANK_SUCCESS ||
      step == extern_step)
    return 0;
  if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0) return -1;
  for (int at = 0; at < count; ++at) {
    char node[256];
    snprintf(node, sizeof node, "%s/channel1", folders[at]);
    if (mount("slurm-fabric", folders[at], "tmpfs", 0, NULL) < 0 ||
        mknod(node, S_IFCHR | 0666, makedev(1, 3)) < 0 ||
        mount(NULL, folders[at], NULL, MS_REMOUNT | MS_RDONLY, NULL) < 0)
      return -1;
  }
  return 0;
}
