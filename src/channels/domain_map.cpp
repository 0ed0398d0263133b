#include "channels/domain_map.h"

#include <algorithm>

namespace fabric {

DomainMap::DomainMap(const std::vector<DomainConfig>& domains) : names_{"(unlisted nodes)"} {
  std::unordered_map<std::string, DomainId> ids = {{std::string(kNoDomain), kNone}};
  std::string key;
  for (const DomainConfig& domain : domains) {
    const auto [entry, fresh] = ids.emplace(domain.name, names_.size());
    if (fresh) names_.push_back(domain.name);
    const DomainId id = entry->second;
    if (domain.nodes.all) everywhere_ = id;
    domain.nodes.listed.for_each_run([&](const HostRun& run) {
      make_key(run, key);
      spans_[key].push_back({.first = run.first, .last = run.last, .domain = id});
    });
  }
  for (auto& entry : spans_) sort_and_merge(entry.second);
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

void DomainMap::place_run(HostRun run, const std::vector<Span>& spans, Placement& placement) {
  auto span = std::partition_point(spans.begin(), spans.end(),
                                   [&](const Span& s) { return s.last < run.first; });
  for (; span != spans.end() && span->first <= run.last; ++span) {
    if (span->first > run.first) placement.domains.push_back(kUnlisted);
    if (span->domain == kNone) {
      HostRun common = run;
      common.first = std::max(run.first, span->first);
      common.last = std::min(run.last, span->last);
      if (!placement.nodes_without_channel.empty()) placement.nodes_without_channel += ',';
      placement.nodes_without_channel += common.to_string();
    } else {
      placement.domains.push_back(span->domain);
    }
    run.first = span->last + 1;
  }
  if (run.first <= run.last) placement.domains.push_back(kUnlisted);
}

Placement DomainMap::place(std::string_view nodes) const {
  Placement placement;
  place(nodes, placement);
  return placement;
}

void DomainMap::place(std::string_view nodes, Placement& placement) const {
  placement.domains.clear();
  placement.nodes_without_channel.clear();
  if (everywhere_ == kNone) {
    placement.nodes_without_channel = nodes;
    return;
  }
  if (everywhere_) return placement.domains.push_back(*everywhere_);
  if (spans_.empty()) return placement.domains.push_back(kUnlisted);

  HostList::for_each_run_in(nodes, [&](const HostRun& run) {
    std::string key;
    make_key(run, key);
    const auto found = spans_.find(key);
    if (found == spans_.end()) return placement.domains.push_back(kUnlisted);
    place_run(run, found->second, placement);
  });
  std::vector<DomainId>& domains = placement.domains;
  if (!std::is_sorted(domains.begin(), domains.end())) std::sort(domains.begin(), domains.end());
  domains.erase(std::unique(domains.begin(), domains.end()), domains.end());
}

}  // namespace fabric
