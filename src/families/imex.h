// NVIDIA's IMEX driver, as a row of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void probe_imex(const SysDir& root, Inventory& inventory);
void add_imex_features(const Inventory& inventory, const GresConfig& settings, Features& features);
Reasons why_imex_feature_is_missing(const Inventory& inventory, const std::string& feature);

// Whether only NVIDIA's programs can tell if the node has the feature.
bool needs_imex_programs(const std::string& feature);

}  // namespace fabric
