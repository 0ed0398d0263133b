/*
 * usage: reaper LOG COMMAND...
 *
 * Runs COMMAND and adopts every orphan below it. Those that crash are named in
 * LOG, so the death of a slurmstepd, which nobody else waits for, is noticed.
 */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { exit_not_run = 127, exit_signalled = 128, text_size = 64 };

static bool crashed(const siginfo_t* child) {
  const int sig = child->si_status;
  return child->si_code != CLD_EXITED &&
         (sig == SIGSEGV || sig == SIGABRT || sig == SIGBUS || sig == SIGILL || sig == SIGFPE);
}

static void record_crash(const char* log_path, const siginfo_t* child) {
  char path[text_size];
  char name[text_size] = "";
  (void)snprintf(path, sizeof path, "/proc/%d/comm", child->si_pid);
  FILE* comm = fopen(path, "re");
  if (comm != NULL) {
    if (fgets(name, sizeof name, comm) != NULL) {
      name[strcspn(name, "\n")] = '\0';
    }
    (void)fclose(comm);
  }
  FILE* log = fopen(log_path, "ae");
  if (log != NULL) {
    (void)fprintf(log, "%s (pid %d) crashed with signal %d\n", name, child->si_pid,
                  child->si_status);
    (void)fclose(log);
  }
}

int main(int argc, char** argv) {
  if (argc < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
    return exit_not_run;
  }
  const pid_t command = fork();
  if (command == 0) {
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    _exit(exit_not_run);
  }
  siginfo_t child;
  /* WNOWAIT keeps the child's name readable until it has been recorded. */
  while (waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) == 0) {
    if (crashed(&child)) {
      record_crash(argv[1], &child);
    }
    waitpid(child.si_pid, NULL, 0);
    if (child.si_pid == command) {
      return child.si_status + (child.si_code == CLD_EXITED ? 0 : exit_signalled);
    }
  }
  return exit_not_run;
}
