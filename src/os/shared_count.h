#pragma once

#include <chrono>
#include <cstdint>

#include "os/shared.h"

namespace fabric {

// A count that a parent raises and its children wait for.
class SharedCount {
 public:
  void raise();
  // False if the time ran out.
  bool wait_until_above(uint32_t value, std::chrono::seconds limit) const;

 private:
  Shared<uint32_t> count_;
};

}  // namespace fabric
