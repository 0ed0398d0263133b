#include "registration/node_update.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {
namespace {

bool same_members(const Features& a, const Features& b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

std::string drain_reason(const Findings& findings) {
  std::vector<std::string> causes;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::critical) continue;
    causes.push_back(finding.drain_reason.empty() ? finding.cause : finding.drain_reason);
  }
  if (causes.empty()) return "";
  return std::string(kCheckReason) + causes[0] +
         (causes.size() > 1 ? ", and " + std::to_string(causes.size() - 1) + " more" : "");
}

}  // namespace

NodeUpdate plan_node_update(const NodeRecord& record, const Features& features,
                            const Findings& findings, bool may_drain) {
  const Features old_available = parse_features(record.available);
  const Features old_active = parse_features(record.active);
  const Features available = replace_fabric_features(old_available, features);
  Features active = replace_fabric_features(old_active, features);
  const bool differ = !same_members(available, old_available) || !same_members(active, old_active);
  // The controller refuses an active feature that is not available.
  std::erase_if(active, [&](const std::string& name) { return !has_feature(available, name); });
  NodeUpdate update{
      .features_change = differ, .available = join(available, ","), .active = join(active, ",")};

  // Another's reason is never replaced, and resuming would cancel a reboot.
  const bool ours = record.drained && record.reason.starts_with(kCheckReason);
  if (!may_drain || record.rebooting || (record.out_of_service && !ours)) return update;
  const std::string reason = drain_reason(findings);
  update.resume = ours && reason.empty();
  if (!ours || reason != record.reason) update.drain_reason = reason;
  return update;
}

}  // namespace fabric
