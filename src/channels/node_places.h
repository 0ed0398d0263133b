// Where the hardware says that each node is, and where fabric.conf disagrees.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "config/config.h"

namespace fabric {

struct NodePlace {
  bool has_driver = false;
  std::string cluster;   // the last UUID that it reported, if any
  bool current = false;  // its latest report had that UUID
  bool operator==(const NodePlace&) const = default;
};
// A node that has never reported is not here.
using NodePlaces = std::unordered_map<std::string, NodePlace>;

// Stands for the ImexDomain of the nodes that no line lists.
constexpr const char* kUnlistedName = "(unlisted nodes)";

// Nodes that report one UUID, and that the lines would put in different pools.
struct DomainConflict {
  std::string cluster;
  std::map<std::string, std::vector<std::string>> nodes_by_domain;

  std::string cause() const;
  static constexpr const char* kCure =
      "put them on one ImexDomain line; sfabric domains --conf prints the lines";
};

// The domain that fabric.conf gives each node, without a search through its lines.
class ListedDomains {
 public:
  explicit ListedDomains(const Config& config);

  // Empty for a node whose line, or lack of one, says nothing of its NVLink domain.
  const std::string& domain_of(const std::string& node) const;
  std::vector<DomainConflict> conflicts(const NodePlaces& places) const;

 private:
  std::unordered_map<std::string, std::string> listed_;
  std::string otherwise_;
};

}  // namespace fabric
