// The kinds of hardware that the product knows. Each is one row of kFamilies.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "families/environment.h"
#include "inventory/inventory.h"
#include "slurm_files/gres_conf.h"

namespace fabric {

// What fabric.conf says of one family.
struct GresConfig {
  std::string name;
  uint32_t shares = 1;
  std::string alias;       // render only
  bool issm = false;       // rdma only
  bool soft_rdma = false;  // rdma only
};

// A piece of hardware that Slurm hands out as a GRES.
struct Unit {
  std::string name;  // mlx5_1, wq0.0 or renderD129
  std::string type;  // Type= in gres.conf
  PciFunction pci;   // with the NUMA node and the nearby CPUs
  uint32_t shares = 1;
  std::vector<DeviceNode> nodes;         // its own; the first identifies it in gres.conf
  std::vector<DeviceNode> common_nodes;  // rdma_cm or kfd, which stay out of gres.conf
  std::vector<uint32_t> ports;           // rdma only; see active_ports()
};

// Slurm refuses a GRES that has units with a type and units without.
constexpr const char* kUnknownType = "other";

// Hardware that no job can have.
struct LeftOut {
  std::string name;
  std::string reason;
};

// One of a step's units.
struct HeldUnit {
  std::string name;
  std::string type;       // empty if an older slurmd made the table
  std::string node_name;  // of its first node
  std::vector<uint32_t> ports;
  bool is_far = false;  // from the GPUs that the task is bound to
};

// What a step, or one of its tasks, has of one family.
struct Holding {
  bool has_view = false;  // false on a node that does not hand the family out
  std::vector<HeldUnit> units;
  bool may_launch_remotely = false;  // and so copy its environment to nodes with other units
};

using Features = std::vector<std::string>;
using Reasons = std::vector<std::string>;

// A function may be null where the family has nothing of the kind.
struct Family {
  std::string_view feature_prefix;
  void (*probe)(const SysDir& root, Inventory&);
  void (*add_features)(const Inventory&, const GresConfig&, Features&);
  Reasons (*why_missing)(const Inventory&, const std::string& feature);

  // The rest is for a family that is a GRES.
  std::string_view gres;
  std::string_view own_key;  // on its Gres= line in fabric.conf, beside Shares=
  std::vector<Unit> (*units)(const Inventory&, const GresConfig&);
  std::vector<LeftOut> (*left_out)(const Inventory&, const GresConfig&);
  // The paths of nodes in its folder that gres/gpu hands out.
  std::set<std::string> (*nodes_of_gres_gpu)(const Inventory&, const GresConf&);

  std::string_view dev_folder;
  bool open_to_the_user;  // else the owner and mode of the host's nodes stand
  bool needs_char_link;   // programs open its nodes through /dev/char
  void (*set_variables)(const SysDir& root, const Holding&, Environment&);

  // How a step tells that a node still means the same unit: the folder has an entry named as the
  // node, which has the file, and lies at the same PCI address.
  std::string_view sysfs_folder;
  std::string_view identity_file;
  std::string (*pci_address)(const SysDir& root, const Family&, const std::string& node_name);
};

std::span<const Family> all_families();
std::vector<std::string> gres_names();
// Throws Error for a name that is not one of those.
const Family& family_of_gres(std::string_view gres);

// The part before the first "_".
std::string_view feature_prefix(std::string_view feature);
// Whether the name is ours to add and remove. "rdma_x" is; "drmaa" is the site's.
bool is_fabric_feature(std::string_view feature);

// Empty if the family shares nothing with gres/gpu.
std::set<std::string> nodes_of_gres_gpu(const Family& family, const Inventory& inventory,
                                        const GresConf& conf);

// In the order of their PCI addresses, which reboots do not change. The state of links plays no
// part. A unit whose first node is in `withheld` is left out.
std::vector<Unit> units_of(const GresConfig& settings, const Inventory& inventory,
                           const std::set<std::string>& withheld = {});

}  // namespace fabric
