// Which RDMA adapters go with which GPU. The state of links plays no part.
#pragma once

#include <string>
#include <vector>

#include "families/family.h"

namespace fabric {

// An RdmaAdapter= line.
struct PairingRule {
  std::vector<std::string> adapters;  // names or PCI addresses
  std::vector<std::string> gpus;      // PCI addresses; none for `shared`
};

struct GpuPair {
  PciGpu gpu;
  std::vector<size_t> adapters;  // places in Pairing::adapters
  std::string by = "none";       // pcie, numa or none
  bool configured = false;
};

struct Pairing {
  std::vector<Unit> adapters;  // all that a job can have, in bus order
  std::vector<GpuPair> gpus;
  std::vector<size_t> shared;
  std::vector<std::string> unknown_names;  // in the rules

  std::vector<std::string> names_of(const std::vector<size_t>& places) const;
};

// doc/gpu-adapters.md has the rules.
Pairing pair_adapters(const Inventory& inventory, const GresConfig& settings,
                      const std::vector<PairingRule>& rules);

}  // namespace fabric
