// The work queues of Intel's DSA and IAA, as two rows of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void add_queue_features(const Inventory& inventory, const GresConfig& settings, Features& features);
Reasons why_queue_feature_is_missing(const Inventory& inventory, const std::string& feature);
std::vector<Unit> queue_units(const Inventory& inventory, const GresConfig& settings);
std::vector<LeftOut> accelerators_left_out(const Inventory& inventory, const GresConfig& settings);

}  // namespace fabric
