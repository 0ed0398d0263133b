// NVIDIA's IMEX driver, as a row of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void probe_imex(const SysDir& root, Inventory& inventory);
void add_imex_features(const Inventory& inventory, const GresConfig& settings, Features& features);
Reasons why_imex_feature_is_missing(const Inventory& inventory, const std::string& feature);

// What a node's features say of its place in an NVLink domain.
struct ImexIdentity {
  bool has_driver = false;
  std::string cluster;  // the UUID; empty if the node reports none
  std::string clique;
};
ImexIdentity identity_in(std::string_view feature_list);

// Whether only NVIDIA's programs can tell if the node has the feature.
bool needs_imex_programs(const std::string& feature);

}  // namespace fabric
