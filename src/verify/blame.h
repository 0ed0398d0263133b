// From the transfers that failed to the nodes that are at fault.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace fabric {

struct Transfer {
  std::string from;
  std::string to;
  std::string failure;  // empty if the bytes arrived
};

// Each node at fault, with one of its failed transfers. The node whose transfers fail most often is
// blamed first, and explains all of those. Nodes that nothing tells apart are blamed together.
std::map<std::string, Transfer> find_culprits(std::vector<Transfer> transfers);

}  // namespace fabric
