// RDMA adapters of every vendor. Unknown strings are empty.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inventory/device_node.h"
#include "inventory/gids.h"
#include "inventory/pci.h"
#include "os/sys_dir.h"

namespace fabric {

// The kernel's numbers.
enum PortState : uint32_t { kPortDown = 1, kPortInit, kPortArmed, kPortActive, kPortActiveDefer };
enum PhysicalState : uint32_t { kLinkTraining = 4, kLinkUp, kLinkErrorRecovery };

struct Bond {
  std::string name;
  std::vector<std::string> members;
  std::vector<std::string> members_down;
};

struct RdmaPort {
  uint32_t number = 0;
  std::string protocol;  // ib, roce, iwarp, opa, efa, usnic, or ethernet for one that does no RoCE
  std::optional<uint32_t> state;
  std::optional<uint32_t> physical_state;
  std::optional<uint32_t> rate_mbps;
  std::string netdev;
  std::string netdev_state;
  std::string connector;  // the name of its socket on the card: "p0"
  std::optional<Bond> bond;
  std::vector<GidEntry> gids;
  std::optional<uint32_t> gid_index;    // NCCL's choice
  std::optional<uint32_t> physfn_port;  // the card's port that carries a virtual function's
  std::optional<DeviceNode> umad;
  std::optional<DeviceNode> issm;
  std::string reason;  // why it is not usable

  bool active() const { return state == kPortActive || state == kPortActiveDefer; }
  bool usable() const { return reason.empty(); }
  bool does_rdma() const { return protocol != "ethernet"; }
};

struct RdmaDevice {
  std::string name;
  PciFunction pci;  // for rxe and siw, that of the interface below
  bool software = false;
  bool management = false;
  bool role_unchecked = false;  // only root may read what tells an NVSwitch bridge from an adapter
  std::string physfn;  // the card's PCI address, if this is a virtual function or sub-function
  std::string physfn_device;
  std::optional<uint32_t> vf_index;
  std::optional<uint32_t> enabled_vfs;
  std::optional<uint32_t> total_vfs;
  std::optional<Guid> node_guid;
  std::optional<Guid> card_guid;  // the same for all functions of one card
  std::string firmware;
  std::string board;
  std::optional<DeviceNode> uverbs;
  std::vector<RdmaPort> ports;
  std::string reason;  // why no job can use it, whatever its links do

  bool is_virtual() const { return !physfn.empty(); }
};

// A PCI function that could do RDMA but has no RDMA device.
struct IdleAdapter {
  PciFunction pci;
  std::string reason;
};

struct RdmaInventory {
  std::vector<RdmaDevice> devices;
  std::vector<IdleAdapter> idle_adapters;
  std::optional<DeviceNode> rdma_cm;
  std::vector<DeviceNode> capabilities;  // mlx5_perm_ctrl_local and its like
  bool peer_memory = false;
};

RdmaInventory probe_rdma(const SysDir& root);

// Which of an adapter's ports are active now. It reads one file a port, so it suits a step's
// launch; for an adapter that is a GRES unit, active means usable.
std::vector<uint32_t> active_ports(const SysDir& root, const std::string& device,
                                   const std::vector<uint32_t>& ports);

// "mlx5_0 port 1".
std::string port_name(const RdmaDevice& device, const RdmaPort& port);

// The same for all ports that are one cable: a card can show it on a function in each of two slots.
std::string cable_of(const RdmaDevice& device, const RdmaPort& port);

// "ACTIVE" and "LinkUp", as the kernel spells them.
std::string state_name(std::optional<uint32_t> state);
std::string physical_state_name(std::optional<uint32_t> state);

}  // namespace fabric
