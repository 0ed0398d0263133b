// The gres.conf lines for a node's units.
#pragma once

#include <string>
#include <vector>

#include "families/family.h"
#include "inventory/sockets.h"

namespace fabric {

struct GresEntry {
  std::string gres;
  Unit unit;
  std::string cores;  // empty if the unit is no nearer to one socket
};

std::vector<std::string> files_of(const Unit& unit);

// "rdma:ib:8,render:amd:16", for Gres= in slurm.conf.
std::string gres_value(const std::vector<GresEntry>& entries);

// One line for each share, and that value as a comment. Empty if there are no entries.
std::string gres_conf_text(const std::string& node_name, const std::vector<GresEntry>& entries);

}  // namespace fabric
