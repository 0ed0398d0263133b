// usage: reaper LOG COMMAND...
// Runs COMMAND and adopts every orphan below it. Those that crash are named in LOG, so the death
// of a slurmstepd, which nobody else waits for, is noticed.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void note_if_crash(const char* log, pid_t child, int sig) {
  if (sig != SIGSEGV && sig != SIGABRT && sig != SIGBUS && sig != SIGILL && sig != SIGFPE) return;
  char command[256];
  snprintf(command, sizeof command,
           "echo \"$(cat /proc/%d/comm) (pid %d) crashed with signal %d\" >>%s", child, child, sig,
           log);
  if (system(command) != 0) errx(127, "cannot write to %s", log);
}

int main(int count, char** words) {
  if (count < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) errx(127, "usage: reaper LOG COMMAND...");
  const pid_t command = fork();
  if (command == 0 && execvp(words[2], words + 2) < 0) err(127, "%s", words[2]);
  siginfo_t child;
  // WNOWAIT keeps the child's name readable until it has been noted.
  while (waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) == 0) {
    const int sig = child.si_code == CLD_EXITED ? 0 : child.si_status;
    note_if_crash(words[1], child.si_pid, sig);
    waitpid(child.si_pid, NULL, 0);
    if (child.si_pid == command) return child.si_status + (sig != 0 ? 128 : 0);
  }
  err(127, "cannot run %s", words[2]);
}
