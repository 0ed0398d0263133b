// The GRES devices of one step.
#pragma once

#include "node/resource.h"

namespace fabric {

// A family gets a view once the step has both its table and its units, which may be none.
class StepDevices : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
};

// Apart from the plan, since Slurm asks each GRES for its variables before the facts are complete.
void export_device_variables(const StepFacts& facts, const std::string& gres,
                             Environment& environment);

}  // namespace fabric
