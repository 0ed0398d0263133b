// Carries out a Plan. This needs root, and changes nothing that the host sees but that it makes
// missing folders in /dev.
#pragma once

#include "view/plan.h"

namespace fabric {

// Does nothing if the calling thread already sees the plan. Otherwise moves it, and so its later
// children, to a mount namespace of its own where it does.
void ensure_view(const Plan& plan);

// For a caller that is in a new mount namespace which others will join.
void mount_view_here(const Plan& plan);

}  // namespace fabric
