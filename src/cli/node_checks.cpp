#include "cli/node_checks.h"

#include "cli/check_daemon.h"

namespace fabric {

CheckedNode node_to_check(const Options& options, const Site& site, const SysDir& root,
                          const Inventory& inventory) {
  return {.name = site.node_name,
          .inventory = inventory,
          .config = site.config,
          .root = root,
          .conf_folder = site.setup.folder(),
          .live = !options.has("sysroot"),
          .slurm = site.setup.release != 0 ? std::optional(site.setup) : std::nullopt};
}

Findings all_findings(const CheckedNode& node, const Site& site, bool ask_about_members) {
  Findings findings = check_node(node);
  for (Finding& finding : check_daemon_files(node, site, ask_about_members))
    findings.push_back(std::move(finding));
  return findings;
}

}  // namespace fabric
