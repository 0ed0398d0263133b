// Runs `sfabric verify`'s jobs and checks.
#pragma once

#include "verify/run.h"

namespace fabric {

struct VerifyReport {
  std::string nodes;
  std::vector<CheckResult> checks;
};

// Throws Error if it cannot choose nodes. No job is left when it returns.
VerifyReport verify_cluster(const VerifyRequest& request);

}  // namespace fabric
