// RdmaFollows=gpu: the adapters that come with a step's GPUs.
#pragma once

#include "node/resource.h"

namespace fabric {

class NearAdapters : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
  void plan_task(const StepFacts& facts, StepPlan& plan) override;
  void set_variables(const StepFacts& facts, const StepPlan& plan,
                     Environment& environment) const override;
  void confirm(StepEvent event, const StepPlan& plan) const override;

 private:
  std::optional<PairTable> pairs_;
  SlurmDevices step_files_;
  bool whole_job_ = false;
  mutable bool has_exported_ = false;
};

}  // namespace fabric
