// usage: reaper LOG COMMAND...
// Runs COMMAND and adopts every orphan below it. Those that crash are named in LOG, so the death of
// a slurmstepd, which nobody else waits for, is noticed.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void record_crash(const char* log_path, const siginfo_t* child) {
  char path[64];
  char name[64] = "";
  (void)snprintf(path, sizeof path, "/proc/%d/comm", child->si_pid);
  const int comm = open(path, O_RDONLY);
  if (read(comm, name, sizeof name - 1) > 0) name[strcspn(name, "\n")] = '\0';
  const int log = open(log_path, O_WRONLY | O_APPEND | O_CREAT, 0644);
  dprintf(log, "%s (pid %d) crashed with signal %d\n", name, child->si_pid, child->si_status);
  close(log);
  close(comm);
}

int main(int argc, char** argv) {
  if (argc < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return 127;
  const pid_t command = fork();
  if (command == 0) {
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    _exit(127);
  }
  // WNOWAIT keeps the child's name readable until it has been recorded.
  for (siginfo_t child; waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) == 0;) {
    const int sig = child.si_code == CLD_EXITED ? 0 : child.si_status;
    if (sig == SIGSEGV || sig == SIGABRT || sig == SIGBUS || sig == SIGILL || sig == SIGFPE)
      record_crash(argv[1], &child);
    waitpid(child.si_pid, NULL, 0);
    if (child.si_pid == command) return sig != 0 ? 128 + sig : child.si_status;
  }
  return 127;
}
