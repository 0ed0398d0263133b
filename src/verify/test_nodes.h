// Which nodes `sfabric verify` tests, from what sinfo says.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "verify/run.h"

namespace fabric {

struct TestNode {
  std::string name;
  std::string partition;
  bool in_default_partition = false;
  std::string state;
  std::string clique;  // as its features have it
  std::map<std::string, uint32_t> gres;
  uint64_t memory_mib = 0;
  bool is_shareable = true;

  uint32_t count_of(const std::string& gres_name) const;
  bool can_run_jobs() const;
};
using TestNodes = std::vector<TestNode>;

// A record for each node of each partition.
TestNodes list_test_nodes(const std::string& partition);
TestNode parse_test_node(std::string_view sinfo_line);

// Those that were asked for, or else the idle nodes of one clique. All are of one partition.
TestNodes choose_test_nodes(const TestNodes& all, const VerifyRequest& request);

std::vector<std::string> names_of(const TestNodes& nodes);

}  // namespace fabric
