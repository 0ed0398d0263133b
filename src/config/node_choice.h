// The value of Nodes=, which takes what a partition's does in slurm.conf.
#pragma once

#include <string>
#include <vector>

#include "slurm_files/node_lines.h"
#include "syntax/values.h"

namespace fabric {

struct NodeChoice {
  bool all = false;  // nodes that join later too
  HostList listed;
  std::string place;

  bool contains(std::string_view node) const { return all || listed.contains(node); }
  // "ALL" or a host list.
  std::string text() const { return all ? "ALL" : listed.text(); }
};

// Adds to `warnings` what is likely to be a mistake, though it need not be.
NodeChoice read_node_choice(const Value& value, const std::string& place, const NodeLines& slurm,
                            std::vector<std::string>& warnings);

}  // namespace fabric
