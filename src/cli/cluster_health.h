// What is amiss with the nodes, as far as the controller's records and the settings show it.
#pragma once

#include <string>
#include <vector>

#include "cli/site.h"

namespace fabric {

struct UnhealthyNodes {
  std::string cause;
  std::vector<std::string> nodes;
};

// The largest group comes first.
std::vector<UnhealthyNodes> find_unhealthy_nodes(const Config& config,
                                                 const std::vector<NodeRecord>& nodes);

// Where the settings leave channels hidden but not fenced on every node. Else empty.
std::string why_unfenced(const Site& site);

}  // namespace fabric
