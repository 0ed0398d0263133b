// How many steps this node has refused since it started, for sfabric metrics.
#pragma once

#include <cstdint>

namespace fabric {

void count_refused_step();
uint64_t refused_steps();

}  // namespace fabric
