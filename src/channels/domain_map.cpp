#include "channels/domain_map.h"

#include <algorithm>
#include <numeric>

#include "os/text.h"

namespace fabric {

// No ImexDomain can have such names.
constexpr const char* kDefaultPool = "(default)";
constexpr const char* kClusterPrefix = "cluster ";

DomainMap::DomainMap(const Config& config)
    : config_(config), listed_(config), ids_{{std::string(kNoDomain), kNone}} {
  id_of(kUnlistedName);
  for (const DomainConfig& domain : config.domains) {
    const DomainId id = id_of(domain.name);
    if (domain.nodes.all) otherwise_ = id;
  }
  follow_hardware({});
}

DomainId DomainMap::id_of(const std::string& name) {
  const auto [entry, fresh] = ids_.emplace(name, names_.size());
  if (fresh) names_.push_back(name);
  return entry->second;
}

void DomainMap::add_span(const HostRun& run, DomainId domain) {
  std::string key;
  make_key(run, key);
  spans_[key].push_back({.first = run.first, .last = run.last, .domain = domain});
}

// With ImexAutoDomains a line can only join pools, since it may be wrong about a silent node.
void DomainMap::add_listed_spans() {
  for (const DomainConfig& domain : config_.domains) {
    if (config_.imex_auto_domains && domain.name != kNoDomain) continue;
    domain.nodes.listed.for_each_run(
        [&](const HostRun& run) { add_span(run, id_of(domain.name)); });
  }
}

void DomainMap::add_reported_spans(const NodePlaces& places) {
  for (auto& entry : spans_) sort_and_merge(entry.second);
  std::vector<std::pair<std::string_view, DomainId>> reported;
  for (const auto& [node, found] : places) {
    if (place(node).domains.empty()) continue;  // ImexDomain=none
    if (!found.has_driver && !config_.imex_dev_major) reported.emplace_back(node, kNone);
    if (found.current) reported.emplace_back(node, id_of(kClusterPrefix + found.cluster));
  }
  for (const auto& entry : reported) {
    HostList::for_each_run_in(entry.first,
                              [&](const HostRun& run) { add_span(run, entry.second); });
  }
}

void DomainMap::form_groups(const NodePlaces& places) {
  std::vector<std::pair<DomainId, DomainId>> ties;
  std::unordered_map<std::string, DomainId> first_of_cluster;
  for (const auto& [node, found] : places) {
    const std::string& domain = listed_.domain_of(node);
    if (found.cluster.empty() || domain.empty()) continue;
    const DomainId own = id_of(domain);
    const DomainId other = config_.imex_auto_domains
                               ? id_of(kClusterPrefix + found.cluster)
                               : first_of_cluster.emplace(found.cluster, own).first->second;
    if (own != other) ties.emplace_back(own, other);
  }

  std::vector<DomainId> leader(size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto leader_of = [&](DomainId id) {
    while (leader[id] != id) id = leader[id] = leader[leader[id]];
    return id;
  };
  for (const auto& [one, other] : ties) leader[leader_of(one)] = leader_of(other);
  std::vector<std::vector<DomainId>> led(size());
  for (DomainId id = 0; id < size(); ++id) led[leader_of(id)].push_back(id);
  groups_.assign(size(), {});
  for (DomainId id = 0; id < size(); ++id) {
    if (led[leader_of(id)].size() > 1) groups_[id] = led[leader_of(id)];
  }
}

void DomainMap::follow_hardware(const NodePlaces& places) {
  spans_.clear();
  groups_.clear();
  add_listed_spans();
  if (config_.imex_auto_domains) add_reported_spans(places);
  for (auto& entry : spans_) sort_and_merge(entry.second);
  form_groups(places);
}

std::vector<DomainDescription> DomainMap::describe() const {
  std::vector<std::vector<std::string>> runs(size());
  for (const auto& [key, spans] : spans_) {
    const size_t stem = key.find('[');
    HostRun run = {.stem = std::string_view(key).substr(0, stem),
                   .digits = static_cast<size_t>(key[stem + 1]),
                   .tail = std::string_view(key).substr(stem + 2)};
    for (const Span& span : spans) {
      run.first = span.first;
      run.last = span.last;
      if (span.domain != kNone) runs[span.domain].push_back(run.to_string());
    }
  }
  std::vector<DomainDescription> all;
  for (DomainId id = 0; id < size(); ++id) {
    std::ranges::sort(runs[id], natural_less);
    std::string name = id == kUnlisted ? kDefaultPool : names_[id];
    if (name.starts_with(kClusterPrefix)) name.erase(0, name.find(' ') + 1);
    all.push_back({.name = std::move(name),
                   .nodes = id == otherwise_ && spans_.empty() ? "ALL" : join(runs[id], ","),
                   .has_the_rest = id == otherwise_});
  }
  return all;
}

void DomainMap::add_group_of(DomainId domain, Placement& placement) const {
  if (domain >= groups_.size() || groups_[domain].empty())
    return placement.domains.push_back(domain);
  placement.domains.insert(placement.domains.end(), groups_[domain].begin(), groups_[domain].end());
}

void DomainMap::make_key(const HostRun& run, std::string& key) {
  key = run.stem;
  key += '[';
  key += static_cast<char>(run.digits);
  key += run.tail;
}

void DomainMap::sort_and_merge(std::vector<Span>& spans) {
  std::sort(spans.begin(), spans.end(), [](auto& a, auto& b) { return a.first < b.first; });
  std::vector<Span> merged;
  for (const Span& span : spans) {
    if (!merged.empty() && merged.back().domain == span.domain &&
        span.first <= merged.back().last + 1) {
      merged.back().last = std::max(merged.back().last, span.last);
    } else {
      merged.push_back(span);
    }
  }
  spans = std::move(merged);
}

void DomainMap::place_run(HostRun run, const std::vector<Span>& spans, Placement& placement) const {
  auto span = std::partition_point(spans.begin(), spans.end(),
                                   [&](const Span& s) { return s.last < run.first; });
  for (; span != spans.end() && span->first <= run.last; ++span) {
    if (span->first > run.first) add_group_of(otherwise_, placement);
    if (span->domain == kNone) {
      HostRun common = run;
      common.first = std::max(run.first, span->first);
      common.last = std::min(run.last, span->last);
      if (!placement.nodes_without_channel.empty()) placement.nodes_without_channel += ',';
      placement.nodes_without_channel += common.to_string();
    } else {
      add_group_of(span->domain, placement);
    }
    run.first = span->last + 1;
  }
  if (run.first <= run.last) add_group_of(otherwise_, placement);
}

Placement DomainMap::place(std::string_view nodes) const {
  Placement placement;
  place(nodes, placement);
  return placement;
}

void DomainMap::place(std::string_view nodes, Placement& placement) const {
  placement.domains.clear();
  placement.nodes_without_channel.clear();
  if (otherwise_ == kNone) {
    placement.nodes_without_channel = nodes;
    return;
  }
  if (spans_.empty()) return add_group_of(otherwise_, placement);

  HostList::for_each_run_in(nodes, [&](const HostRun& run) {
    std::string key;
    make_key(run, key);
    const auto found = spans_.find(key);
    if (found == spans_.end()) return add_group_of(otherwise_, placement);
    place_run(run, found->second, placement);
  });
  std::vector<DomainId>& domains = placement.domains;
  if (!std::is_sorted(domains.begin(), domains.end())) std::sort(domains.begin(), domains.end());
  domains.erase(std::unique(domains.begin(), domains.end()), domains.end());
}

}  // namespace fabric
