// Which ports are at fault when a node lacks an rdma feature.
#pragma once

#include "families/family.h"

namespace fabric {

// The likeliest comes first.
Reasons why_rdma_feature_is_missing(const Inventory& inventory, const std::string& feature);

// Whether the port, if it worked, could count toward the feature.
bool could_give(const RdmaDevice& device, const RdmaPort& port, const std::string& feature);

// The same for adapters that should run at one rate.
std::string model_of(const RdmaDevice& device, const RdmaPort& port);

}  // namespace fabric
