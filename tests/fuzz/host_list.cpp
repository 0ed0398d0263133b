// The input is three host lists, a line each: a job's nodes, a domain, and ImexDomain=none.
#include "syntax/host_list.h"

#include <algorithm>
#include <set>

#include "channels/domain_map.h"
#include "fuzz.h"

namespace fabric::fuzz {
namespace {

using Names = std::vector<std::string>;

// Larger lists are only parsed, since each check visits every name.
constexpr uint64_t kMostChecked = 200;

Names names_of(const HostList& list) {
  Names names;
  list.for_each([&](const std::string& name) { names.push_back(name); });
  return names;
}

void check_views_agree(const HostList& list, const Names& others) {
  const Names names = names_of(list);
  require(names.size() == list.size(), "size() counts what for_each() visits");
  for (const std::string& name : names) require(list.contains(name), "a list contains its names");
  for (const std::string& name : others) {
    require(list.contains(name) == (std::count(names.begin(), names.end(), name) > 0),
            "a list contains no other name");
  }

  Names from_runs;
  list.for_each_run([&](const HostRun& run) {
    for (HostRun one = run; one.first <= run.last; ++one.first) {
      one.last = one.first;
      from_runs.push_back(one.to_string());
    }
  });
  require(from_runs == names, "the runs have the same names in the same order");
}

void check_placement(std::string_view job, const HostList& rack, const HostList& none) {
  const Config config = {.domains = {{.name = "rack", .nodes = {.listed = rack}},
                                     {.name = std::string(kNoDomain), .nodes = {.listed = none}}}};
  const DomainMap map(config);
  std::set<DomainId> domains;
  Names without_channel;
  for (const std::string& name : names_of(HostList(job))) {
    if (none.contains(name)) {
      without_channel.push_back(name);
    } else {
      domains.insert(rack.contains(name) ? 1 : 0);
    }
  }
  const Placement placement = map.place(job);
  require(placement.domains == std::vector(domains.begin(), domains.end()),
          "a job is in the domains of its nodes");
  require(names_of(HostList(placement.nodes_without_channel)) == without_channel,
          "exactly the job's nodes in ImexDomain=none take no channel");
}

}  // namespace

void host_list(std::string_view input) {
  const std::string_view job_text = take_until('\n', input);
  const HostList job(job_text);
  const HostList rack(take_until('\n', input));
  const HostList none(input);
  if (job.empty() || std::max({job.size(), rack.size(), none.size()}) > kMostChecked) return;

  const Names rack_names = names_of(rack);
  check_views_agree(job, rack_names);
  // The configuration's reader refuses a node that is in two domains.
  const auto in_none = [&](const std::string& name) { return none.contains(name); };
  if (std::none_of(rack_names.begin(), rack_names.end(), in_none)) {
    check_placement(job_text, rack, none);
  }
}

}  // namespace fabric::fuzz
