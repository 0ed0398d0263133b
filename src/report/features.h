// The features that a node publishes. doc/features.md lists them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "inventory/inventory.h"

namespace fabric {

// In natural order.
Features features_of(const Inventory& inventory, const Config& config);

// Splits one of Slurm's comma-separated lists.
Features parse_features(std::string_view list);
bool has_feature(const Features& features, std::string_view feature);

// The site's features of `current` in their order, then `ours`.
Features replace_fabric_features(const Features& current, const Features& ours);

}  // namespace fabric
