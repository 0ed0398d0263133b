#include "os/shared.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/error.h"

namespace fabric {

// Each mapping costs a step a file in the kernel and a fault in every task, so values share one.
void* allocate_shared(size_t size) {
  constexpr size_t kUnit = alignof(std::max_align_t);
  static thread_local struct {
    char* next;
    size_t size;
    pid_t owner;  // a child must not hand out what its parent will
  } spare;

  size = (size + kUnit - 1) / kUnit * kUnit;
  if (size > spare.size || spare.owner != getpid()) {
    const size_t whole = std::max<size_t>(size, 4096);
    void* memory = mmap(nullptr, whole, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    check_call(memory == MAP_FAILED ? -1 : 0, "map shared memory");
    spare = {.next = static_cast<char*>(memory), .size = whole, .owner = getpid()};
  }
  spare.size -= size;
  return std::exchange(spare.next, spare.next + size);
}

}  // namespace fabric
