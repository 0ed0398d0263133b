// Which of its job's channels a step gets. Errors are worded for the job's user.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "node/resource.h"

namespace fabric {

class StepChannel : public Resource {
 public:
  void plan(const StepFacts& facts, StepPlan& plan) override;
  void set_variables(const StepFacts& facts, const StepPlan& plan,
                     Environment& environment) const override;
};

// For a node that has the driver. `position` is srun's --imex-channel, if it was given.
Channel choose_step_channel(const Grant& grant, std::string_view node,
                            std::optional<uint32_t> position);

// The node for a number beyond the driver's count can be made, but does not open.
void require_driver_has(Channel channel, std::optional<uint32_t> driver_channel_count);

}  // namespace fabric
