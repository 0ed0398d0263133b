#include "families/imex.h"
#include "os/text.h"
#include "report/checks.h"
#include "report/features.h"

namespace fabric {
namespace {

Reasons reasons_for(const Inventory& inventory, const std::string& feature) {
  for (const Family& family : all_families()) {
    if (family.feature_prefix == feature_prefix(feature) && family.why_missing != nullptr) {
      return family.why_missing(inventory, feature);
    }
  }
  return {};
}

std::string what_there_is(const CheckedNode& node, std::string_view prefix) {
  Features kin = features_of(node.inventory, node.config);
  std::erase_if(kin, [&](const std::string& name) { return feature_prefix(name) != prefix; });
  return kin.empty() ? "the node has no such hardware" : "the node has " + join(kin, ",");
}

}  // namespace

std::vector<std::string> missing_features(const CheckedNode& node) {
  const Features present = features_of(node.inventory, node.config);
  Features missing = node.config.expected_features(node.name);
  std::erase_if(missing, [&](const std::string& feature) {
    const bool unknown = !node.live && node.inventory.imex.major && needs_imex_programs(feature);
    return unknown || has_feature(present, feature);
  });
  return missing;
}

void check_expectations(const CheckedNode& node, Findings& findings) {
  for (const std::string& feature : missing_features(node)) {
    const Reasons reasons = reasons_for(node.inventory, feature);
    const std::string missing = feature + " is expected but missing";
    const std::string why =
        reasons.empty() ? what_there_is(node, feature_prefix(feature)) : list_some(reasons, "; ");
    // sinfo shows only the start of a reason.
    findings.push_back(
        {.severity = Severity::critical,
         .id = "feature-missing",
         .cause = missing + " (" + why + ")",
         .cure = "repair the node, or correct Expect= in " + node.config.path,
         .drain_reason = reasons.empty() ? "" : reasons.front() + ", so " + missing});
  }
}

}  // namespace fabric
