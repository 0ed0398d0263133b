#include "families/imex.h"
#include "os/text.h"
#include "report/checks.h"
#include "report/features.h"

namespace fabric {
namespace {

std::string why_missing(const CheckedNode& node, const std::string& feature) {
  const std::string_view prefix = feature_prefix(feature);
  for (const Family& family : all_families()) {
    if (family.feature_prefix != prefix || family.why_missing == nullptr) continue;
    const Reasons reasons = family.why_missing(node.inventory, feature);
    if (!reasons.empty()) return list_some(reasons, "; ");
  }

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
    findings.push_back(
        {.severity = Severity::critical,
         .id = "feature-missing",
         .cause = feature + " is expected but missing (" + why_missing(node, feature) + ")",
         .cure = "repair the node, or correct Expect= in " + node.config.path});
  }
}

}  // namespace fabric
