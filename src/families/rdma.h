// RDMA adapters, as a row of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void add_rdma_features(const Inventory& inventory, const GresConfig& settings, Features& features);
Reasons why_rdma_feature_is_missing(const Inventory& inventory, const std::string& feature);
std::vector<Unit> rdma_units(const Inventory& inventory, const GresConfig& settings);
std::vector<LeftOut> adapters_left_out(const Inventory& inventory, const GresConfig& settings);
std::vector<Variable> rdma_variables(const SysDir& root, const std::vector<HeldUnit>& adapters);

// "rdma_ib_400g". The port's rate must be known.
std::string rate_feature(const RdmaPort& port);
// Whether a node can lack the feature because a link is down.
bool depends_on_links(const std::string& feature);

}  // namespace fabric
