// Finds the pools of a job's nodes. It works on names, since the indices of dynamic nodes change,
// and on runs of them, so that a large job costs little.
//
// Each ImexDomain name has a pool, as does each cluster UUID with ImexAutoDomains. Domains that a
// node ties together, by its line and its UUID, are a group: a job on any of its nodes holds its
// number in every pool of the group. So a pool keeps its id and its rests however the groups
// change.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "channels/node_places.h"

namespace fabric {

using DomainId = uint32_t;

struct Placement {
  std::vector<DomainId> domains;  // ascending
  std::string nodes_without_channel;
};

struct DomainDescription {
  std::string name;
  std::string nodes;          // empty if it has none of its own
  bool has_the_rest = false;  // of the nodes
};

class DomainMap {
 public:
  // The pool of the nodes that no line lists. With ImexAutoDomains, of those that could be
  // anywhere.
  static constexpr DomainId kUnlisted = 0;

  // The config must outlive the map.
  explicit DomainMap(const Config& config);
  void follow_hardware(const NodePlaces& places);

  // The ids are 0 to size() - 1. The size never falls.
  size_t size() const { return names_.size(); }
  std::vector<DomainDescription> describe() const;
  const ListedDomains& listed() const { return listed_; }
  Placement place(std::string_view nodes) const;
  // The same, into the memory that `placement` has.
  void place(std::string_view nodes, Placement& placement) const;

 private:
  static constexpr DomainId kNone = UINT32_MAX;

  struct Span {
    uint64_t first;
    uint64_t last;
    DomainId domain;
  };

  DomainId id_of(const std::string& name);
  void add_span(const HostRun& run, DomainId domain);
  void add_listed_spans();
  void add_reported_spans(const NodePlaces& places);
  void form_groups(const NodePlaces& places);
  static void make_key(const HostRun& run, std::string& key);
  static void sort_and_merge(std::vector<Span>& spans);
  void add_group_of(DomainId domain, Placement& placement) const;
  void place_run(HostRun run, const std::vector<Span>& spans, Placement& placement) const;

  const Config& config_;
  const ListedDomains listed_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, DomainId> ids_;
  DomainId otherwise_ = kUnlisted;  // for a node in no span
  std::unordered_map<std::string, std::vector<Span>> spans_;
  std::vector<std::vector<DomainId>> groups_;  // by id; empty for a pool that is alone
};

}  // namespace fabric
