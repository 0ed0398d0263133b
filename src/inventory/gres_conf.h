// What gres.conf says about one node.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "inventory/drm.h"

namespace fabric {

// One unit, as Slurm counts them: one file of File=, or all of MultipleFiles=.
struct GresRecord {
  std::string name;  // in lower case
  std::string type;
  std::vector<std::string> files;
};

struct GresConf {
  std::vector<GresRecord> records;
  std::string auto_detect;  // in lower case
};

// A file that is missing or unreadable is empty.
GresConf read_gres_conf(const std::string& path, const std::string& node_name);

// The paths of the render nodes of GPUs that gres/gpu hands out, by File= or by AutoDetect.
std::set<std::string> gpu_owned_render_nodes(const GresConf& conf, const DrmInventory& drm);

}  // namespace fabric
