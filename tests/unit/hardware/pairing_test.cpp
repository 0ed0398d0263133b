// Which adapters go with which GPU, on trees that are laid out as real nodes are.
#include <sys/sysmacros.h>

#include "config/config.h"
#include "machine.h"
#include "os/text.h"
#include "view/pair_table.h"

using namespace fabric;
using namespace fabric::test;

namespace {

std::string on_bus(uint32_t bus, uint32_t slot = 0) {
  return "0000:" + to_hex(bus, 2) + ":" + to_hex(slot, 2) + ".0";
}

// Below port PORT of the PCIe switch of that root bus.
std::string below_switch(uint32_t root, uint32_t port) {
  return "pci0000:" + to_hex(root, 2) + "/" + on_bus(root, 1) + "/" + on_bus(root + 1) + "/" +
         on_bus(root + 2, port);
}

struct GpuNode : Machine {
  void gpu(const std::string& address, const std::string& above, int numa_node) {
    place(address, above);
    add_pci(address, "0x10de", "nvidia",
            {{"class", "0x030200"}, {"numa_node", std::to_string(numa_node)}});
    // Minors run against the bus.
    file("proc/driver/nvidia/gpus/" + address + "/information",
         "Model: \t\t A GPU\nDevice Minor: \t " + std::to_string(--next_minor) + "\n");
  }

  void nic(Adapter adapter, const std::string& above, int numa_node, const char* model = "0x1021") {
    place(adapter.pci, above);
    add_pci(adapter.pci, adapter.vendor, adapter.driver,
            {{"numa_node", std::to_string(numa_node)}, {"device", model}});
    add_adapter(std::move(adapter));
  }

  // "ADAPTERS/BY ... | SHARED", with the GPUs in bus order.
  std::string pairs(const std::string& fabric_conf = "") const {
    const Pairing pairing = parse_config(fabric_conf, "fabric.conf", "").pairing_of("n1", probe());
    std::string text;
    for (const GpuPair& pair : pairing.gpus)
      text += join(pairing.names_of(pair.adapters), ",") + "/" + pair.by + " ";
    return text + "| " + join(pairing.names_of(pairing.shared), ",");
  }

  int next_minor = 8;
};

// Two GPUs and two rails below each of two switches, and a storage card of the same model apart.
struct DgxA100 : GpuNode {
  DgxA100() {
    for (uint32_t unit = 0; unit < 4; ++unit) {
      const uint32_t root = unit < 2 ? 0x00 : 0x40;
      gpu(on_bus(root + 7 + unit % 2), below_switch(root, unit % 2), unit < 2 ? 3 : 1);
      nic({"r" + std::to_string(unit), on_bus(root + 12 + unit % 2)},
          below_switch(root, 8 + unit % 2), unit < 2 ? 3 : 1);
    }
    nic({"storage", on_bus(0x61)}, "pci0000:60/" + on_bus(0x60, 3), 1);
  }
};

constexpr const char* kDgxPairs = "r0/pcie r1/pcie r2/pcie r3/pcie | storage";

}  // namespace

TEST(on_a_dgx_a100_equally_near_gpus_get_an_adapter_each_and_storage_is_shared) {
  EXPECT_EQ(DgxA100().pairs(), kDgxPairs);
}

TEST(a_link_that_goes_down_moves_no_pair_and_is_a_finding) {
  const DgxA100 node;
  node.set_state("r0", "1: DOWN", "2: Polling");
  EXPECT_EQ(node.pairs(), kDgxPairs);
  EXPECT(node.run({"check"}).out.find("near GPU") == std::string::npos);
  node.conf("fabric.conf", "RdmaFollows=gpu");
  EXPECT_CONTAINS(node.run({"check"}).out,
                  "no usable RDMA adapter is near GPU 0000:07:00.0 (r0 down)");
}

TEST(on_a_p4d_two_gpus_share_the_efa_adapter_of_their_bus) {
  GpuNode node;
  for (const uint32_t bus : {0x10, 0x20, 0x90, 0xa0}) {
    const std::string root = "pci0000:" + to_hex(bus, 2);
    const int numa_node = bus < 0x90 ? 0 : 1;
    node.nic({.name = "e" + to_hex(bus, 2),
              .pci = on_bus(bus, 0x1b),
              .vendor = "0x1d0f",
              .driver = "efa"},
             root, numa_node);
    for (const uint32_t slot : {0x1c, 0x1d}) node.gpu(on_bus(bus, slot), root, numa_node);
  }
  EXPECT_EQ(node.pairs(),
            "e10/pcie e10/pcie e20/pcie e20/pcie e90/pcie e90/pcie ea0/pcie ea0/pcie | ");
}

TEST(on_an_ndv4_the_numa_node_decides_and_the_front_end_is_shared) {
  GpuNode node;
  const uint32_t gpu_domains[] = {3, 4, 1, 2, 0xd, 0xe, 0xb, 0xc};
  const uint32_t nic_domains[] = {0x103, 0x104, 0x101, 0x102, 0x107, 0x108, 0x105, 0x106};
  const auto root_of = [](const std::string& domain) {
    return "LNXSYSTM:00/VMBUS:01/pci" + domain + ":00";
  };
  for (int at = 0; at < 8; ++at) {
    const std::string gpu = to_hex(gpu_domains[at], 4);
    const std::string nic = to_hex(nic_domains[at], 4);
    node.gpu(gpu + ":00:00.0", root_of(gpu), at / 2);
    node.nic({nic.substr(1), nic + ":00:00.0"}, root_of(nic), at / 2);
  }
  node.nic({"an0", "0050:00:02.0", "Ethernet"}, root_of("0050"), 0, "0x1018");
  EXPECT_EQ(node.pairs(),
            "101/numa 102/numa 103/numa 104/numa 105/numa 106/numa 107/numa 108/numa | an0");
}

// As on p5 and its successors.
TEST(a_gpu_gets_all_four_adapters_below_its_switch) {
  GpuNode node;
  for (const uint32_t root : {0x40, 0x60}) {
    node.gpu(on_bus(root + 9), below_switch(root, 4), 0);
    for (uint32_t port = 0; port < 4; ++port)
      node.nic({to_hex(root + port, 2), on_bus(root + 3 + port)}, below_switch(root, port), 0);
  }
  EXPECT_EQ(node.pairs(), "40,41,42,43/pcie 60,61,62,63/pcie | ");
}

TEST(on_a_gb200_tray_the_dpus_and_management_devices_are_no_rails) {
  GpuNode node;
  for (uint32_t at = 0; at < 4; ++at) {
    const std::string domain = to_hex(at / 2 * 0x10 + at % 2 * 2, 4);
    const std::string gpu = to_hex(at / 2 * 0x10 + 8 + at % 2, 4);
    const int socket = at < 2 ? 0 : 1;
    node.gpu(gpu + ":01:00.0", "pci" + gpu + ":00/" + gpu + ":00:00.0", socket);
    node.nic({"ib" + std::to_string(at), domain + ":03:00.0"}, "pci" + domain + ":00", socket);
    const std::string dpu = at < 2 ? "0006" : "0016";
    node.nic({"dpu" + std::to_string(at), dpu + ":03:00." + std::to_string(at % 2), "Ethernet"},
             "pci" + dpu + ":00", socket, "0xa2dc");
  }
  node.add_adapter({"smi0", "0000:03:00.0"});
  EXPECT_EQ(node.pairs(), "ib0/numa ib1/numa ib2/numa ib3/numa | dpu0,dpu1,dpu2,dpu3");
}

TEST(a_gpu_behind_a_further_bridge_shares_the_rail_and_does_not_take_the_storage_card) {
  GpuNode node;
  node.gpu(on_bus(0x15), below_switch(0x10, 0) + "/" + on_bus(0x13) + "/" + on_bus(0x14, 0), 0);
  node.nic({"rail", on_bus(0x16)},
           below_switch(0x10, 0) + "/" + on_bus(0x13) + "/" + on_bus(0x14, 1), 0);
  node.gpu(on_bus(0x17), below_switch(0x10, 1), 0);
  node.nic({"storage", on_bus(0x31)}, "pci0000:30/" + on_bus(0x30, 1), 0);
  EXPECT_EQ(node.pairs(), "rail/pcie rail/pcie | storage");
}

TEST(where_nothing_is_known_all_adapters_are_shared) {
  GpuNode node;
  for (uint32_t at = 0; at < 2; ++at) {
    node.gpu(on_bus(0, 4 + at), "pci0000:00", -1);
    node.nic({"r" + std::to_string(at), on_bus(0, 8 + at)}, "pci0000:00", -1);
  }
  EXPECT_EQ(node.pairs(), "/none /none | r0,r1");
}

TEST(a_gpu_on_a_socket_with_no_adapter_gets_the_far_one_and_a_finding) {
  GpuNode node;
  node.gpu(on_bus(0x11), "pci0000:10", 0);
  node.nic({"rail", on_bus(0x21)}, "pci0000:20", 0);
  node.gpu(on_bus(0x81), "pci0000:80", 1);
  EXPECT_EQ(node.pairs(), "rail/numa rail/none | ");
  node.conf("fabric.conf", "RdmaFollows=gpu");
  EXPECT_CONTAINS(node.run({"check"}).out, "no usable RDMA adapter is near GPU 0000:81:00.0");
}

TEST(virtual_functions_go_with_their_card_and_a_bmc_or_an_nvswitch_is_no_gpu) {
  DgxA100 node;
  node.place("0000:0c:00.1", below_switch(0, 8));
  node.add_vf({"vf", "0000:0c:00.1"}, on_bus(12), 0);
  node.add_pci(on_bus(0xc4), "0x10de", "nvidia-nvswitch", {{"class", "0x068000"}});
  node.add_pci(on_bus(0xc5), "0x1002", "radeon", {{"class", "0x030000"}});
  EXPECT_EQ(node.pairs(), "r0,vf/pcie r1/pcie r2/pcie r3/pcie | storage");
}

TEST(an_amd_gpu_is_known_by_the_render_node_of_each_partition) {
  GpuNode node;
  node.add_pci(on_bus(0x63), "0x1002", "amdgpu", {{"class", "0x120000"}});
  node.add_kfd_gpu(1, 128, 0x6300);
  node.add_kfd_gpu(2, 129, 0x6301);
  node.add_adapter({"rail", on_bus(0x64), "Ethernet"});
  const PairTable table =
      make_pair_table(Config().pairing_of("n1", node.probe()), {.name = "rdma"}, node.open());
  EXPECT_EQ(table.gpus.size(), 1);
  EXPECT_EQ(table.allowed({{makedev(226, 128), false}, {makedev(226, 129), true}}), {0});
  EXPECT_EQ(table.allowed({{makedev(226, 128), false}, {makedev(226, 129), false}}), {});
}

TEST(a_step_has_the_adapters_of_its_gpus_by_minor_and_the_shared_ones) {
  const DgxA100 node;
  const PairTable table = PairTable::decode(
      make_pair_table(Config().pairing_of("n1", node.probe()), {.name = "rdma"}, node.open())
          .encode());
  SlurmDevices given = {{makedev(195, 4), true},
                        {makedev(195, 5), false},
                        {makedev(195, 6), false},
                        {makedev(195, 7), false}};
  EXPECT_EQ(table.allowed(given), {3, 4});
  EXPECT_EQ(table.nearest(given), {3});
  given.erase(makedev(195, 7));
  EXPECT_EQ(table.allowed(given), {0, 3, 4});
}

TEST(lines_of_fabric_conf_correct_the_pairs_and_bad_ones_name_the_cure) {
  const DgxA100 node;
  EXPECT_EQ(node.pairs("RdmaAdapter=r1 Gpu=Shared"),
            "r0/pcie r0/pcie r2/pcie r3/pcie | r1,storage");
  EXPECT_EQ(node.pairs("RdmaAdapter=61:00.0,r3 Gpu=00000000:47:00.0"),
            "r0/pcie r1/pcie r3,storage/pcie r2/pcie | ");
  EXPECT_EQ(node.pairs("RdmaAdapter=r1 Gpu=shared Nodes=n2"), kDgxPairs);
  EXPECT_ERROR(node.pairs("RdmaAdapter=r1"), "line 1: RdmaAdapter needs Gpu=");
  EXPECT_ERROR(node.pairs("RdmaAdapter=r1 Gpu=0"), "PCI addresses such as");
  EXPECT_ERROR(node.pairs("RdmaFollows=yes"), "none");
  node.conf("fabric.conf", "RdmaFollows=gpu\nRdmaAdapter=r9 Gpu=shared");
  EXPECT_CONTAINS(node.run({"check"}).out, "name what this node does not offer: r9");
}

TEST(topo_prints_the_same_pairs_from_a_capture) {
  const DgxA100 node;
  EXPECT_CONTAINS(
      node.run({"topo"}).out,
      "GPU           NODE     NUMA  ADAPTERS  BY\n0000:07:00.0  nvidia7  3     r0        pcie\n");
  const TempTree copy;
  node.run({"capture", copy.path("capture.tar")});
  run_tool({"tar", "-C", copy.root(), "-xf", copy.path("capture.tar")});
  std::string json = sfabric({"topo", "--json", "--sysroot", copy.root()}).out;
  EXPECT_EQ(json, node.run({"topo", "--json"}).out);
  std::erase_if(json, is_space);
  EXPECT_CONTAINS(
      json,
      R"({"pci":"0000:48:00.0","numa_node":1,"nodes":["/dev/nvidia4"],"adapters":["r3"],"by":"pcie")");
  EXPECT_CONTAINS(json, R"("shared":["storage"])");
}
