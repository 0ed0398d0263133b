// The documents that --json prints. Their keys are a promise; sfabric(1) lists them.
#pragma once

#include <string>
#include <vector>

#include "address/address_change.h"
#include "channels/grant.h"
#include "cli/reported_domains.h"
#include "report/findings.h"
#include "report/gres_lines.h"

namespace fabric {

struct JobOnNode {
  Grant grant;
  std::string user;  // empty if the user has no name here
};

std::string probe_json(const Inventory& inventory);
std::string features_json(const std::string& node, const Features& features);
std::string gres_json(const std::string& node, const std::vector<GresEntry>& entries);
std::string check_json(const std::string& node, const std::string& status, const Findings& findings,
                       const std::vector<std::string>& actions);
std::string channels_json(const std::string& node, const std::vector<JobOnNode>& jobs);
std::string domains_json(const ReportedDomains& domains, const Names& unplaced,
                         const std::vector<Disagreement>& conflicts);
std::string interfaces_json(const std::vector<InfinibandInterface>& interfaces);
std::string address_change_json(const InfinibandInterface& interface,
                                const HardwareAddress& address, const AddressChange& change,
                                bool dry_run);

}  // namespace fabric
