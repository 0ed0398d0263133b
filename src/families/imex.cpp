#include "families/imex.h"

#include "os/text.h"

namespace fabric {

void probe_imex(const SysDir& root, Inventory& inventory) {
  inventory.imex = {.major = find_imex_major(root), .parameters = read_imex_parameters(root)};
}

void add_imex_features(const Inventory& inventory, const GresConfig& /*settings*/,
                       Features& features) {
  const ImexInventory& imex = inventory.imex;
  if (!imex.major) return;
  features.emplace_back("imex");
  if (imex.status.ready == true) features.emplace_back("imex_ready");
  if (!imex.status.clique.id.empty()) features.push_back("imex_clique_" + imex.status.clique.id);
}

Reasons why_imex_feature_is_missing(const Inventory& inventory, const std::string& feature) {
  const ImexStatus& status = inventory.imex.status;
  if (!inventory.imex.major) return {"the IMEX channel driver is not loaded"};
  if (feature == "imex_ready") return {status.unready_reason};
  if (needs_imex_programs(feature) && status.clique.id.empty()) return {status.clique.reason};
  return {};
}

ImexIdentity identity_in(std::string_view feature_list) {
  constexpr std::string_view kPrefix = "imex_clique_";
  ImexIdentity identity;
  for (std::string_view feature : split(feature_list, ",")) {
    identity.has_driver = identity.has_driver || feature_prefix(feature) == "imex";
    const size_t dot = feature.find('.');
    if (!feature.starts_with(kPrefix) || dot == feature.npos || !has_only(feature, "-_.")) continue;
    identity.cluster = feature.substr(kPrefix.size(), dot - kPrefix.size());
    identity.clique = feature.substr(dot + 1);
  }
  return identity;
}

bool needs_imex_programs(const std::string& feature) {
  return feature == "imex_ready" || feature.starts_with("imex_clique_");
}

}  // namespace fabric
