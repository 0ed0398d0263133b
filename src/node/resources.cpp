#include "node/resources.h"

#include "node/channel.h"
#include "node/devices.h"
#include "node/fence.h"
#include "node/grant_file.h"
#include "node/job_daemon.h"
#include "node/near_adapters.h"
#include "node/view.h"

namespace fabric {

Lifecycle::Resources make_step_resources() {
  Lifecycle::Resources resources;
  resources.push_back(std::make_unique<GrantFile>());
  resources.push_back(std::make_unique<StepChannel>());
  resources.push_back(std::make_unique<StepDevices>());
  resources.push_back(std::make_unique<NearAdapters>());
  resources.push_back(std::make_unique<Fence>());
  resources.push_back(std::make_unique<StepView>());
  resources.push_back(std::make_unique<JobDaemon>());
  return resources;
}

}  // namespace fabric
