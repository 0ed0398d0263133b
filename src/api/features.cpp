#include "api/features.h"

#include <unistd.h>

#include <chrono>
#include <cstring>
#include <memory>

#include "api/barrier.h"
#include "api/controller_state.h"
#include "api/setup.h"
#include "config/load.h"
#include "families/probe.h"
#include "os/text.h"
#include "registration/feature_merger.h"
#include "registration/node_memory.h"
#include "registration/node_update.h"

using namespace fabric;

namespace {

// Slurm holds one lock around every call to its node_features plugins.
struct State {
  std::string report;
  std::string merged;
  FeatureMerger merger;
  std::string state_folder;
};

// Never destroyed, since Slurm's threads may still call while the process exits.
State& state() {
  static State* const instance = new State;
  return *instance;
}

}  // namespace

const char* fabric_features_report(const fabric_slurm_setup* setup) {
  const int result = guarded([&] {
    if (!state().report.empty()) return;
    const Config config = load_config(from_c(setup));
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    state().report = make_report(features_of(shared_inventory(), config), std::to_string(now));
  });
  return result == 0 ? state().report.c_str() : nullptr;
}

int fabric_features_start(const fabric_slurm_setup* setup) {
  return guarded([&] {
    state().state_folder = from_c(setup).state_save_location;
    controller_state().memory = std::make_unique<NodeMemory>(state().state_folder);
  });
}

void fabric_features_stop() {
  if (controller_state().memory) controller_state().memory->finish();
}

const char* fabric_features_merge(int node, const char* name, char* incoming, const char* current,
                                  const char* available, bool other_plugins) {
  const int result = guarded([&] {
    NodeMemory* memory = name != nullptr ? controller_state().memory.get() : nullptr;
    RememberedNode remembered =
        (memory != nullptr ? memory->find(name) : std::nullopt).value_or(RememberedNode());
    MergedFeatures merged =
        state().merger.merge({.node = node,
                              .incoming = incoming != nullptr ? incoming : "",
                              .current = current != nullptr ? current : "",
                              .available = available != nullptr ? available : "",
                              .other_plugins = other_plugins,
                              .remembered_mark = remembered.mark,
                              .remembered_features = remembered.features});
    // node_features/helpers adds all of `incoming` to the list if it comes after us.
    if (incoming != nullptr) memcpy(incoming, merged.incoming.c_str(), merged.incoming.size() + 1);
    state().merged = std::move(merged.list);
    if (!merged.news || memory == nullptr) return;
    const NodePlace place = memory->note(name, merged.mark, join(*merged.news, ",")).place();
    if (Allocator* allocator = controller_state().allocator)
      allocator->note_node(name, place, wall_time());
  });
  return result == 0 ? state().merged.c_str() : nullptr;
}

void fabric_features_reset() { state().merger = {}; }

bool fabric_features_are_remembered() {
  return access((state().state_folder + "/" + kNodeMemoryFile).c_str(), F_OK) == 0;
}

int fabric_features_restore(const fabric_node_features* nodes, size_t count,
                            void (*update)(const char*, const char*, const char*)) {
  return guarded([&] {
    RememberedNodes remembered = read_remembered_nodes(state().state_folder);
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> names_by_lists;
    for (const fabric_node_features& node : std::span(nodes, count)) {
      const auto entry = remembered.extract(from_c(node.name));
      if (!entry || !node.powered_down) continue;
      const NodeUpdate change =
          plan_node_update({.available = from_c(node.available), .active = from_c(node.active)},
                           parse_features(entry.mapped().features), {}, false);
      if (change.features_change)
        names_by_lists[{change.available, change.active}].push_back(entry.key());
    }
    for (const auto& [lists, names] : names_by_lists) {
      update(join(names, ",").c_str(), lists.first.c_str(), lists.second.c_str());
    }
    for (const auto& gone : remembered) controller_state().memory->forget(gone.first);
  });
}
