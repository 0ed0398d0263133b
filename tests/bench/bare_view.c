// usage: bare_view FOLDER...
// The fewest system calls that give a process read-only private folders with one device node each.
// It prints the microseconds that they took.
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "clock.h"

int main(int count, char** folders) {
  const double start = microseconds();
  if (unshare(CLONE_NEWNS) < 0 || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0) {
    err(1, "cannot make a mount namespace");
  }
  for (int at = 1; at < count; ++at) {
    if (mount("bare", folders[at], "tmpfs", 0, NULL) < 0 || chdir(folders[at]) < 0 ||
        mknod("node", S_IFCHR | 0666, makedev(1, 3)) < 0 ||
        mount(NULL, folders[at], NULL, MS_REMOUNT | MS_RDONLY, NULL) < 0) {
      err(1, "cannot replace %s", folders[at]);
    }
  }
  printf("%.1f\n", microseconds() - start);
}
