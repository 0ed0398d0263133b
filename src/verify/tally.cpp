#include "verify/tally.h"

#include <algorithm>

#include "os/text.h"
#include "syntax/host_list.h"

namespace fabric {

CheckResult Tally::result(const std::string& id) const {
  CheckResult result = {.id = id};
  const NodesByText* deciding = &skipped_;
  if (!failed_.empty()) {
    deciding = &failed_;
    result.verdict = Verdict::failed;
  } else if (skipped_.empty() && !passed_.empty()) {
    deciding = &passed_;
    result.verdict = Verdict::passed;
  } else if (skipped_.empty() && !absent_.empty()) {
    deciding = &absent_;
    result.applies = false;
  }

  std::set<std::string> all;
  for (const auto& [text, nodes] : *deciding) all.insert(nodes.begin(), nodes.end());
  result.nodes = to_host_list({all.begin(), all.end()});
  std::vector<std::string> parts;
  for (const auto& [text, nodes] : *deciding) {
    parts.push_back(nodes == all ? text : to_host_list({nodes.begin(), nodes.end()}) + ": " + text);
  }
  result.detail = parts.empty() ? "it did not run" : join(parts, "; ");
  return result;
}

const char* verdict_name(Verdict verdict) {
  if (verdict == Verdict::skipped) return "skipped";
  return verdict == Verdict::passed ? "passed" : "failed";
}

std::string overall_status(const std::vector<CheckResult>& results) {
  if (std::ranges::count(results, Verdict::failed, &CheckResult::verdict) > 0) return "failed";
  const bool complete = std::ranges::all_of(results, [](const CheckResult& result) {
    return result.verdict == Verdict::passed || !result.applies;
  });
  return complete ? "ok" : "incomplete";
}

}  // namespace fabric
