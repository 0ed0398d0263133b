#pragma once

#include <cstddef>
#include <type_traits>

namespace fabric {

// Zeros in memory that children share. They are never freed.
void* allocate_shared(size_t size);

// A value that children see even when it changes after they were forked. It starts as zeros.
template <typename Value>
class Shared {
  static_assert(std::is_trivially_copyable_v<Value> && alignof(Value) <= alignof(std::max_align_t));

 public:
  Shared() : value_(static_cast<Value*>(allocate_shared(sizeof(Value)))) {}
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  Value& operator*() const { return *value_; }
  Value* operator->() const { return value_; }

 private:
  Value* value_;
};

}  // namespace fabric
