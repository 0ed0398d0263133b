// Has the kernel refuse a step the channels and adapters of others, wherever a node for one may
// lie.
#pragma once

#include <string>

#include "node/resource.h"
#include "os/shared.h"

namespace fabric {

// It goes on the step's own cgroup. Slurm attaches programs to those above and below, where a
// second one would displace or block its own.
class Fence : public Resource {
 public:
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override;
  void confirm(StepEvent event, const StepPlan& plan) const override;

 private:
  // Tasks are forked before the step is confined, and confirm it afterwards.
  struct Progress {
    bool attached;
    bool complete;
    Channel channel;
  };

  void attach(const StepPlan& plan);

  std::string cgroup_;
  bool keeps_job_program_ = false;
  std::string failure_;
  Shared<Progress> progress_;
};

}  // namespace fabric
