// The checks of slurmd, and those that only sfabric makes.
#pragma once

#include "cli/site.h"
#include "report/findings.h"

namespace fabric {

CheckedNode node_to_check(const Options& options, const Site& site, const SysDir& root,
                          const Inventory& inventory);

// The critical ones come first. Asking about the daemon's members takes a call to slurmctld for
// each.
Findings all_findings(const CheckedNode& node, const Site& site, bool ask_about_members);

}  // namespace fabric
