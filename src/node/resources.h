// The resources of a step.
#pragma once

#include "node/lifecycle.h"

namespace fabric {

Lifecycle::Resources make_step_resources();

}  // namespace fabric
