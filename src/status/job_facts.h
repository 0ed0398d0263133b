// An event with its Grant read, as people are shown it.
#pragma once

#include <string>
#include <vector>

#include "channels/activity.h"

namespace fabric {

struct JobFacts {
  Time issued = 0;
  JobName job;
  uint32_t user_id = 0;
  std::string nodes;
  std::vector<Channel> channels;
  std::string reason;
};

// A Grant that cannot be read gives that as the reason.
JobFacts facts_of(const JobEvent& event);

}  // namespace fabric
