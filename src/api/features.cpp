#include "api/features.h"

#include <chrono>
#include <cstring>

#include "api/barrier.h"
#include "api/setup.h"
#include "config/load.h"
#include "families/probe.h"
#include "registration/feature_merger.h"

using namespace fabric;

namespace {

// Slurm holds one lock around every call to its node_features plugins.
struct State {
  std::string report;
  std::string merged;
  FeatureMerger merger;
};

State& state() {
  static State instance;
  return instance;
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

const char* fabric_features_merge(int node, char* incoming, const char* current,
                                  const char* available, bool other_plugins) {
  const int result = guarded([&] {
    MergedFeatures merged = state().merger.merge({.node = node,
                                                  .incoming = from_c(incoming),
                                                  .current = from_c(current),
                                                  .available = from_c(available),
                                                  .other_plugins = other_plugins});
    // node_features/helpers adds all of `incoming` to the list if it comes after us.
    if (incoming != nullptr) memcpy(incoming, merged.incoming.c_str(), merged.incoming.size() + 1);
    state().merged = std::move(merged.list);
  });
  return result == 0 ? state().merged.c_str() : nullptr;
}

void fabric_features_reset() { state().merger = {}; }
