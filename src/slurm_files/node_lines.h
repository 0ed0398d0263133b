// The nodes and node sets of slurm.conf.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "syntax/host_list.h"
#include "syntax/lines.h"

namespace fabric {

// How Slurm lays out a node's cores, whatever the hardware is.
struct CoreLayout {
  uint64_t sockets = 0;
  uint64_t cores_per_socket = 0;
  bool operator==(const CoreLayout&) const = default;
};

class NodeLines {
 public:
  explicit NodeLines(const std::vector<ConfigLine>& slurm_conf);

  // Whether Slurm can have no node but these.
  bool is_complete() const { return !lines_.empty() && !dynamic_; }
  bool has_node(const std::string& name) const { return names_.contains(name); }
  // With the settings of NodeName=DEFAULT behind its own. Null if no line has the node.
  const ConfigLine* line_of(std::string_view node) const;

  // The node that has this name, NodeAddr or NodeHostname. Empty if there is none.
  std::string node_known_as(const std::string& text) const;

  // These give host lists. The first gives nothing if there is no such set, and may give "ALL".
  std::optional<std::vector<std::string>> node_set(std::string_view name) const;
  std::vector<std::string> with_feature(std::string_view feature) const;

 private:
  struct Line {
    HostList nodes;
    ConfigLine settings;
  };

  std::vector<Line> lines_;
  std::vector<ConfigLine> sets_;
  std::unordered_set<std::string> names_;
  bool dynamic_;
};

// With what the line leaves out inferred as Slurm does.
CoreLayout core_layout_of(const ConfigLine& node_line);

}  // namespace fabric
