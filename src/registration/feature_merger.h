// How a node's features travel from slurmd to the controller's lists.
//
// slurmd asks its plugins once and repeats that answer at every registration, also after
// `sfabric check --update` has sent newer features. So a report carries a mark that names its
// probe, and the controller does not let a repeat undo an update.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "report/features.h"

namespace fabric {

// The features and the mark. `probe_id` must differ from one start of slurmd to the next.
std::string make_report(const Features& features, const std::string& probe_id);

// The arguments of Slurm's node_xlate.
struct FeatureChange {
  int node;
  std::string_view incoming;   // a report, an administrator's list, or a reboot's features
  std::string_view current;    // the list to change, as any earlier plugin has left it
  std::string_view available;  // the node's available features; of no use beside a report
  bool other_plugins;
  // From before the controller restarted: the mark that the node then had, and its latest features.
  std::string remembered_mark;
  std::string remembered_features;
};

struct MergedFeatures {
  std::string list;
  std::string incoming;          // what later plugins should see of it; never longer than before
  std::optional<Features> news;  // the node's features of ours, unless this only repeats them
  std::string mark;              // of the report, if this is one
};

class FeatureMerger {
 public:
  MergedFeatures merge(const FeatureChange& change);

 private:
  struct Node {
    std::string mark;
    std::optional<Features> update;  // the last since the report with that mark first came
  };
  std::map<int, Node> nodes_;
};

}  // namespace fabric
