// The GRES devices of one step.
#pragma once

#include "node/resource.h"
#include "os/shared_count.h"

namespace fabric {

// A family gets a view once the step has both its table and its units, which may be none.
class StepDevices : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
  // Slurm can confine a task to some of the step's devices. libibverbs would wait five seconds for
  // each that it sees and may not open, so those leave the task's view.
  void plan_task(const StepFacts& facts, StepPlan& plan) override;
  void set_variables(const StepFacts& facts, const StepPlan& plan,
                     Environment& environment) const override;
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override;

 private:
  SharedCount confined_tasks_;
};

Holding holding_of(const std::vector<const Device*>& devices);

// A batch script or an interactive shell of such a job may start processes over ssh, with its own
// variables.
bool spans_nodes(const Environment& environment);

// Apart from the plan, since Slurm asks each GRES for its variables before the facts are complete.
// `whole_job` is for a step that has all of the job's units on this node, as a batch step does.
void export_device_variables(const StepFacts& facts, const std::string& gres, bool whole_job,
                             Environment& environment);

}  // namespace fabric
