#include "registration/feature_merger.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {
namespace {

constexpr std::string_view kMarkPrefix = "slurm-fabric-probe-";

bool is_mark(std::string_view name) { return name.starts_with(kMarkPrefix); }
bool is_site_feature(std::string_view name) { return !is_mark(name) && !is_fabric_feature(name); }

template <typename Predicate>
void add_if(Features& list, const Features& candidates, Predicate wanted) {
  for (const std::string& name : candidates) {
    if (wanted(name) && !has_feature(list, name)) list.push_back(name);
  }
}

}  // namespace

std::string make_report(const Features& features, const std::string& probe_id) {
  Features report = features;
  report.push_back(std::string(kMarkPrefix) + probe_id);
  return join(report, ",");
}

MergedFeatures FeatureMerger::merge(const FeatureChange& change) {
  const Features incoming = parse_features(change.incoming);
  const Features current = parse_features(change.current);
  Node& node = nodes_[change.node];

  const auto mark = std::find_if(incoming.begin(), incoming.end(), is_mark);
  if (mark == incoming.end()) {
    const Features available = parse_features(change.available);
    add_if(node.update.emplace(), available, is_fabric_feature);
    // Alone, this is an administrator's whole list. Beside another plugin it can be just the
    // features that a reboot is to change, and the rest must stay.
    Features list = incoming;
    add_if(list, current, [&](const std::string& name) {
      return change.other_plugins && (is_site_feature(name) || has_feature(available, name));
    });
    return {.list = join(list, ","), .incoming = std::string(change.incoming), .news = node.update};
  }

  std::optional<Features> news;
  if (*mark != node.mark) {
    node = {.mark = *mark};
    if (*mark == change.remembered_mark) node.update = parse_features(change.remembered_features);
    add_if(news.emplace(), node.update.value_or(incoming), is_fabric_feature);
  }
  Features theirs;
  add_if(theirs, incoming, is_site_feature);
  Features list;
  add_if(list, current, is_site_feature);
  add_if(list, theirs, is_site_feature);
  add_if(list, node.update.value_or(incoming), is_fabric_feature);
  return {.list = join(list, ","), .incoming = join(theirs, ","), .news = news, .mark = *mark};
}

}  // namespace fabric
