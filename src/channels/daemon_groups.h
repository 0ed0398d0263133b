#pragma once

#include <string>
#include <vector>

#include "channels/domain_map.h"

namespace fabric {

// Host lists of the job's nodes whose IMEX daemons must know each other. Empty if fewer than two of
// its nodes can have a channel.
std::vector<std::string> daemon_groups_of(std::string_view nodes, const Config& config,
                                          const DomainMap& domains, const NodePlaces& places);

}  // namespace fabric
