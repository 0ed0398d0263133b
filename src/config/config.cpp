#include "config/config.h"

#include <algorithm>

namespace fabric {

GresConfig Config::gres_settings(std::string_view name) const {
  const auto listed = std::ranges::find(gres, name, &GresConfig::name);
  GresConfig settings = listed != gres.end() ? *listed : GresConfig{.name = std::string(name)};
  settings.soft_rdma = soft_rdma;
  return settings;
}

std::vector<std::string> Config::expected_features(std::string_view node) const {
  std::vector<std::string> features;
  for (const Expectation& expectation : expectations) {
    if (!expectation.nodes.contains(node)) continue;
    for (const std::string& feature : expectation.features) {
      if (std::count(features.begin(), features.end(), feature) == 0) features.push_back(feature);
    }
  }
  return features;
}

Pairing Config::pairing_of(std::string_view node, const Inventory& inventory) const {
  std::vector<PairingRule> rules;
  for (const AdapterLine& line : adapter_lines) {
    if (line.nodes.contains(node)) rules.push_back(line.rule);
  }
  return pair_adapters(inventory, gres_settings("rdma"), rules);
}

std::string Config::domain_of(std::string_view node) const {
  for (const DomainConfig& domain : domains) {
    if (domain.nodes.contains(node)) return domain.name;
  }
  return "";
}

}  // namespace fabric
