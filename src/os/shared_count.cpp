#include "os/shared_count.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>

namespace fabric {

// std::atomic's own waiting reaches no other process. Each waiter has one of 32 bits, so that a
// step of many tasks does not wake them all each time.
void SharedCount::raise() {
  const uint32_t before = std::atomic_ref(*count_)++;
  syscall(SYS_futex, &*count_, FUTEX_WAKE_BITSET, INT_MAX, nullptr, nullptr, 1U << before % 32);
}

bool SharedCount::wait_until_above(uint32_t value, std::chrono::seconds limit) const {
  timespec deadline{};
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += limit.count();
  for (uint32_t seen = 0; (seen = std::atomic_ref(*count_)) <= value;) {
    const long result =
        syscall(SYS_futex, &*count_, FUTEX_WAIT_BITSET, seen, &deadline, nullptr, 1U << value % 32);
    if (result < 0 && errno != EAGAIN && errno != EINTR) return false;
  }
  return true;
}

}  // namespace fabric
