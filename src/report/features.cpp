#include "report/features.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {

Features features_of(const Inventory& inventory, const Config& config) {
  Features features;
  for (const Family& family : all_families()) {
    family.add_features(inventory, config.gres_settings(family.gres), features);
  }
  std::sort(features.begin(), features.end(), natural_less);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

Features parse_features(std::string_view list) {
  const auto names = split(list, ",");
  return {names.begin(), names.end()};
}

bool has_feature(const Features& features, std::string_view feature) {
  return std::find(features.begin(), features.end(), feature) != features.end();
}

Features replace_fabric_features(const Features& current, const Features& ours) {
  Features result = current;
  std::erase_if(result, is_fabric_feature);
  result.insert(result.end(), ours.begin(), ours.end());
  return result;
}

}  // namespace fabric
