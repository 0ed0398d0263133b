// The entry points of fabric.h for a step, for programs other than our plugins.
#include "api/barrier.h"
#include "api/fabric.h"
#include "node/node_state.h"
#include "node/view.h"
#include "os/error.h"

using namespace fabric;

namespace {

// A plain pointer, so that nothing is destroyed at exit while the caller's threads may still call.
const NodeState* node = nullptr;

}  // namespace

int fabric_stepd_init() {
  return guarded([] {
    if (node == nullptr) node = new NodeState(read_accepted_node());
  });
}

int fabric_setup_imex_channel(uint32_t channel) {
  return guarded([&] {
    if (node == nullptr) throw Error("fabric_stepd_init must succeed first");
    enter_channel_view(*node, channel);
  });
}
