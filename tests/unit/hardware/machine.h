// A made-up machine, laid out as the kernel lays out sysfs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "../support/temp_tree.h"
#include "../support/test.h"
#include "families/probe.h"

namespace fabric::test {

using Attributes = std::map<std::string, std::string>;
using Strings = std::vector<std::string>;

constexpr const char* kLinkLocalGid = "fe80:0000:0000:0000:0002:c903:00f9:bfa1";
constexpr const char* kIpv4Gid = "0000:0000:0000:0000:0000:ffff:0a00:0001";
constexpr const char* kIpoibPrefix = "80:00:00:48:fe:80:00:00:00:00:00:00:";

struct Adapter {
  std::string name = "mlx5_0";
  std::string pci;  // a slot of its own if empty
  std::string link_layer = "InfiniBand";
  std::string vendor = "0x15b3";
  std::string driver = "mlx5_core";
  int ports = 1;
  int gbps = 400;
  bool issm = true;
};

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

Outcome sfabric(const Strings& words);

class Machine : public TempTree {
 public:
  Machine();

  void put(const std::string& folder, const Attributes& attributes) const;

  // Puts a function that is yet to be added below this root bus and these bridges.
  void place(const std::string& address, const std::string& above) { places_[address] = above; }

  // These give the folder that they make, relative to the root.
  std::string add_pci(const std::string& address, const std::string& vendor,
                      const std::string& driver, const Attributes& attributes = {}) const;
  // With active ports, uverbs, umad and issm.
  std::string add_adapter(Adapter adapter);
  std::string add_vf(const Adapter& adapter, const std::string& card, int index);
  std::string add_netdev(const std::string& pci, const std::string& name,
                         const Attributes& attributes) const;
  std::string add_queue(const std::string& device, const std::string& name,
                        const Attributes& attributes = {});
  void add_render_node(int render_minor, const std::string& device_folder) const;
  void add_kfd_gpu(int node, int render_minor, int location) const;
  void add_gid(const std::string& device, int index, const std::string& gid,
               const std::string& type, const std::string& netdev = "eth2") const;
  void add_rdma_cm() const;
  void add_imex_driver(const std::string& parameters = "ImexChannelCount: 2048\n") const;

  static std::string port(const std::string& device, int number = 1);
  void set_state(const std::string& device, const char* state, const char* physical) const;
  // Writes a file beside the slurm.conf that commands will use.
  void conf(const std::string& name, const std::string& text) const;

  SysDir open() const { return SysDir::open_root(root()); }
  Inventory probe() const { return probe_files(open()); }
  // Runs a command on this machine as node n1.
  Outcome run(Strings words) const;
  // The output of sfabric features, without the newline.
  std::string features() const;

 private:
  void add_class_link(const std::string& folder) const;

  std::string pci_folder(const std::string& address) const;

  std::map<std::string, std::string> places_;
  int adapters_ = 0;
  int mad_nodes_ = 0;
  int queues_ = 0;
};

// Runs a program, which must succeed, and gives its output.
std::string run_tool(const Strings& command);

template <typename Item, typename Function>
auto each(const std::vector<Item>& items, Function get) {
  std::vector<std::decay_t<std::invoke_result_t<Function, const Item&>>> results;
  results.reserve(items.size());
  for (const Item& item : items) results.push_back(std::invoke(get, item));
  return results;
}

}  // namespace fabric::test
