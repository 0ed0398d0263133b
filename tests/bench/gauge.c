// Preloaded into a Slurm daemon. Whoever reads the FIFO /scratch/gauge-DAEMON gets the bytes that
// it has allocated and not freed, and its processor time in microseconds. /proc would count what
// malloc keeps for later, and gives time only in ticks.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void* answer_readers(void* path) {
  for (int fifo = 0; (fifo = open(path, O_WRONLY | O_CLOEXEC)) >= 0; close(fifo)) {
    const struct mallinfo2 heap = mallinfo2();
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    dprintf(fifo, "%zu %ld\n", heap.uordblks + heap.hblkhd,
            used.tv_sec * 1000000 + used.tv_nsec / 1000);
  }
  return NULL;
}

__attribute__((constructor)) static void start_gauge(void) {
  static char path[64];
  snprintf(path, sizeof path, "/scratch/gauge-%s", program_invocation_short_name);
  if (access(path, W_OK) < 0) return;
  // The daemon's children are to run as they always do.
  unsetenv("LD_PRELOAD");

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  pthread_create(&thread, NULL, answer_readers, path);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
