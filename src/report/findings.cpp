#include "report/findings.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"
#include "report/checks.h"
#include "slurm_files/reader.h"

namespace fabric {

Finding unreadable(const std::string& cause) {
  return {.severity = Severity::error,
          .id = "unreadable",
          .cause = cause,
          .cure =
              "run the check as root; if that fails too, mend the file or look for its driver's "
              "errors in dmesg"};
}

Findings check_node(const CheckedNode& node) {
  Findings findings;
  ReadFailures failures = node.inventory.failures;
  const auto run = [&](void (*check)(const CheckedNode&, Findings&)) {
    try {
      check(node, findings);
    } catch (const Error& error) {
      failures.insert(error.what());
    }
  };
  for (const auto check : {check_expectations, check_device_nodes, check_rdma, check_pairs,
                           check_imex, check_isolation, check_config, check_gres_conf}) {
    run(check);
  }
  if (node.slurm) run(check_slurm_setup);
  if (node.slurm && node.live) run(check_mounts);
  if (node.slurm && node.live) run(check_accepted_settings);
  if (!failures.empty()) {
    findings.insert(findings.begin(),
                    unreadable(list_some({failures.begin(), failures.end()}, "; ")));
  }

  for (Finding& finding : findings) {
    finding.cause = printable(finding.cause);
    finding.drain_reason = printable(finding.drain_reason);
    finding.cure = printable(finding.cure);
  }
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.severity > b.severity; });
  return findings;
}

const char* severity_name(const Finding& finding) {
  return finding.severity == Severity::critical ? "critical" : "warning";
}

std::optional<uint32_t> channel_major(const CheckedNode& node) {
  return node.config.imex_dev_major ? node.config.imex_dev_major : node.inventory.imex.major;
}

bool uses_fabric_gres(const SlurmSetup& slurm) {
  return std::ranges::any_of(
      gres_names(), [&](const std::string& name) { return lists_entry(slurm.gres_types, name); });
}

std::string list_some(const std::vector<std::string>& items, std::string_view separator) {
  constexpr size_t kShown = 4;
  if (items.size() <= kShown) return join(items, separator);
  return join({items.begin(), items.begin() + kShown}, separator) + " and " +
         std::to_string(items.size() - kShown) + " more";
}

}  // namespace fabric
