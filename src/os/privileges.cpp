#include "os/privileges.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <iterator>

#include "os/error.h"

namespace fabric {
namespace {

// The C library's seteuid() would change every thread.
long set_threads_effective_user(uid_t user) { return syscall(SYS_setresuid, -1, user, -1); }

// The C library changes the other threads by a signal, which its own sigprocmask() never blocks.
// It aborts if one of them has meanwhile gone back to an earlier user.
uint64_t exchange_blocked_signals(uint64_t signals) {
  uint64_t before = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &signals, &before, sizeof signals);
  return before;
}

}  // namespace

RealUserScope::RealUserScope()
    : blocked_signals_(exchange_blocked_signals(UINT64_MAX)), effective_user_(geteuid()) {
  const long result = set_threads_effective_user(getuid());
  if (result < 0) exchange_blocked_signals(blocked_signals_);
  check_call(result, "become root again");
}

// Going on as root would be worse than losing the process.
RealUserScope::~RealUserScope() {
  if (set_threads_effective_user(effective_user_) < 0) abort();
  exchange_blocked_signals(blocked_signals_);
}

void forbid_exec() {
  sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execveat, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
  };
  const sock_fprog program = {.len = std::size(code), .filter = code};
  check_call(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
  check_call(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "forbid exec");
}

}  // namespace fabric
