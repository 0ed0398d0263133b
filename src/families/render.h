// GPU render nodes, as a row of kFamilies.
#pragma once

#include "families/family.h"

namespace fabric {

void add_render_features(const Inventory& inventory, const GresConfig& settings,
                         Features& features);
std::vector<Unit> render_units(const Inventory& inventory, const GresConfig& settings);

// The paths of the render nodes of GPUs that gres/gpu hands out, by File= or by AutoDetect.
std::set<std::string> render_nodes_of_gres_gpu(const Inventory& inventory, const GresConf& conf);

}  // namespace fabric
