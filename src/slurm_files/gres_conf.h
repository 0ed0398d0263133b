// What gres.conf says about one node.
#pragma once

#include <string>
#include <vector>

#include "slurm_files/conf_folder.h"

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

// A file that is missing is empty. One that cannot be read throws Error.
GresConf read_gres_conf(const ConfFolder& folder, const std::string& node_name);

}  // namespace fabric
