#pragma once

#include <sys/mman.h>

#include <type_traits>

#include "os/error.h"

namespace fabric {

// A value that children see even when it changes after they were forked. It starts as zeros.
template <typename Value>
class Shared {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Shared() {
    void* memory =
        mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    check_call(memory == MAP_FAILED ? -1 : 0, "map shared memory");
    value_ = static_cast<Value*>(memory);
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(value_, sizeof(Value)); }

  Value& operator*() const { return *value_; }
  Value* operator->() const { return value_; }

 private:
  Value* value_;
};

}  // namespace fabric
