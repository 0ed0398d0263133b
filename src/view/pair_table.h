// A node's pairs of GPUs and adapters, as slurmd leaves them for its steps.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "families/pairing.h"
#include "view/device_table.h"

namespace fabric {

// Each device file of each GRES on the node, and whether Slurm has given it to the step or task.
using SlurmDevices = std::map<dev_t, bool>;

struct PairTable {
  struct Gpu {
    std::string address;
    std::vector<dev_t> numbers;
    std::vector<uint32_t> adapters;
  };

  DeviceTable adapters;  // one unit each
  std::vector<Gpu> gpus;

  // Those of the GPUs that were given.
  std::vector<uint32_t> nearest(const SlurmDevices& devices) const;
  // The same, and all that go with no GPU that Slurm hands out.
  std::vector<uint32_t> allowed(const SlurmDevices& devices) const;

  std::string encode() const;
  static PairTable decode(std::string_view bytes);
};

PairTable make_pair_table(const Pairing& pairing, const GresConfig& settings, const SysDir& root);

}  // namespace fabric
