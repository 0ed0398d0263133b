// The features that a node publishes. doc/features.md lists them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "inventory/inventory.h"

namespace fabric {

using Features = std::vector<std::string>;

// In natural order.
Features features_of(const Inventory& inventory, const Config& config);

// "rdma_ib_400g". The port's rate must be known.
std::string rate_feature(const RdmaPort& port);

// The part before the first "_".
std::string_view feature_family(std::string_view feature);
// Whether the name is ours to add and remove. "rdma_x" is; "drmaa" is the site's.
bool is_fabric_feature(std::string_view feature);

// Splits one of Slurm's comma-separated lists.
Features parse_features(std::string_view list);
bool has_feature(const Features& features, std::string_view feature);

// The site's features of `current` in their order, then `ours`.
Features replace_fabric_features(const Features& current, const Features& ours);

}  // namespace fabric
