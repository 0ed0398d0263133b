// The NVLink domains that nodes report to the controller, and where the configuration disagrees.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "channels/node_places.h"
#include "registration/node_update.h"

namespace fabric {

using Names = std::vector<std::string>;

struct ReportedDomain {
  Names nodes;  // in natural order
  std::map<std::string, Names> cliques;
};
using ReportedDomains = std::map<std::string, ReportedDomain>;  // by cluster UUID

struct Disagreement {
  std::string source;  // "fabric.conf" or "blocks"
  Names nodes;
  std::string cause;
  std::string cure;
};

ReportedDomains reported_domains(const std::vector<NodeRecord>& nodes);
std::vector<Disagreement> disagreements_with(const Config& config, const ReportedDomains& domains);
// Takes the output of `scontrol show topology`.
std::vector<Disagreement> disagreements_with_blocks(std::string_view topology,
                                                    const ReportedDomains& domains);

// The lines for fabric.conf, and for topology.conf with a block for each clique.
std::string domain_lines(const ReportedDomains& domains);
std::string block_lines(const ReportedDomains& domains);

}  // namespace fabric
