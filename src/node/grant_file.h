// Brings the job's Grant to the step, and keeps it in the job's file for the others.
#pragma once

#include "node/job_store.h"
#include "node/resource.h"

namespace fabric {

class GrantFile : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override;
  void undo() override;

 private:
  std::optional<JobFile> file_;
  bool tried_ = false;
};

}  // namespace fabric
