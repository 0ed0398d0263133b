// With ImexDaemon=job: the extern step has the job's IMEX daemon run, and the other steps require
// it.
#pragma once

#include "node/resource.h"
#include "os/fd.h"

namespace fabric {

// The work is done by `sfabric imex-daemon`, which stops the daemon when its input closes. So it
// does that also if the extern step is killed.
class JobDaemon : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
  void set_variables(const StepFacts& facts, const StepPlan& plan,
                     Environment& environment) const override;
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override;
  void undo() override;

 private:
  void start_keeper(const Grant& grant, const NodeSettings& settings);

  bool goes_without_ = false;
  Fd keeper_;
};

}  // namespace fabric
