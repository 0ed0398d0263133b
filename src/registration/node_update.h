// What sfabric check --update asks of the controller.
#pragma once

#include <optional>
#include <string>

#include "report/features.h"
#include "report/findings.h"

namespace fabric {

// A drain's reason starts with one of these. The first is how a health check knows a drain for its
// own, so it never changes. The second is followed by a job's id, and no health check lifts it.
constexpr std::string_view kCheckReason = "sfabric: ";
constexpr std::string_view kDaemonReason = "nvidia-imex, job ";

// As the controller has it.
struct NodeRecord {
  std::string available;
  std::string active;
  std::string reason;
  bool drained = false;
  bool out_of_service = false;  // drained, down or failing
  bool rebooting = false;
  std::string name;
  std::string address;  // NodeAddr, which may be a name
  uint32_t cpus = 0;
};

struct NodeUpdate {
  bool features_change = false;
  std::string available;
  std::string active;
  std::string drain_reason;  // empty to leave the state alone
  bool resume = false;
};

// Asks for nothing that the record already has.
NodeUpdate plan_node_update(const NodeRecord& record, const Features& features,
                            const Findings& findings, bool may_drain);

}  // namespace fabric
