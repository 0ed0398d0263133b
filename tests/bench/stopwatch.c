// usage: stopwatch NAME COMMAND...
// Runs the command without its output, and prints NAME and the milliseconds that it took, then
// NAME-memory and its peak in MiB.
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

int main(int count, char** words) {
  if (count < 3) errx(2, "usage: stopwatch NAME COMMAND...");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  pid_t child = 0;
  int status = 0;
  struct rusage usage = {0};
  const double start = microseconds();
  if (posix_spawnp(&child, words[2], &actions, NULL, words + 2, environ) != 0 ||
      wait4(child, &status, 0, &usage) < 0 || status != 0) {
    errx(1, "%s failed", words[2]);
  }
  printf("%s %.3f\n", words[1], (microseconds() - start) / 1000);
  printf("%s-memory %.3f\n", words[1], (double)usage.ru_maxrss / 1024);
}
