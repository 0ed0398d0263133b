#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/host_list.h"

namespace fabric {

// Jobs as users type them, with commas: 12, the array 10 or its tasks 10_2 and 10_[2-5], the
// heterogeneous job 11 or its component 11+1, or a step of any of those.
class JobChoice {
 public:
  // Throws UsageError.
  explicit JobChoice(std::string_view text);

  bool has(std::string_view id, std::string_view name) const;

 private:
  std::vector<std::string> names_;  // sorted
};

}  // namespace fabric
