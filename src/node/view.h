// Gives the step's processes the /dev that the plan describes.
#pragma once

#include "node/resource.h"
#include "view/inspect.h"

namespace fabric {

class StepView : public Resource {
 public:
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override;
  void confirm(StepEvent event, const StepPlan& plan) const override;

 private:
  void enter(const StepPlan& plan);

  Plan made_;
  std::optional<ViewIdentity> identity_;  // of the view made from that plan
  bool task_has_view_ = false;
};

// For fabric_setup_imex_channel.
void enter_channel_view(const NodeState& node, Channel channel);

}  // namespace fabric
