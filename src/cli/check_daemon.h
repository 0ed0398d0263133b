// The IMEX daemon's files, which only sfabric check looks at, since that takes the DNS.
#pragma once

#include "cli/site.h"
#include "report/findings.h"

namespace fabric {

// `ask_about_members` costs the controller a call for each, too much for every node's health check.
Findings check_daemon_files(const CheckedNode& node, const Site& site, bool ask_about_members);

}  // namespace fabric
