// RDMA adapters, as a row of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void add_rdma_features(const Inventory& inventory, const GresConfig& settings, Features& features);
std::vector<Unit> rdma_units(const Inventory& inventory, const GresConfig& settings);
std::vector<LeftOut> adapters_left_out(const Inventory& inventory, const GresConfig& settings);

// "rdma_ib_400g". The port's rate must be known.
std::string rate_feature(const RdmaPort& port);

}  // namespace fabric
