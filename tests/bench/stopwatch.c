// usage: stopwatch NAME COMMAND...
// Runs the command without its output, and prints NAME and the milliseconds that it took.
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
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
  const double start = microseconds();
  if (posix_spawnp(&child, words[2], &actions, NULL, words + 2, environ) != 0 ||
      waitpid(child, &status, 0) < 0 || status != 0) {
    errx(1, "%s failed", words[2]);
  }
  printf("%s %.3f\n", words[1], (microseconds() - start) / 1000);
}
