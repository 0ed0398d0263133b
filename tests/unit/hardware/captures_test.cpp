// Captures of real machines that other projects publish. They are not part of the repository.
#include <unistd.h>

#include <cstdlib>

#include "api/setup.h"
#include "machine.h"

using namespace fabric;
using namespace fabric::test;

namespace {

// Also holds sfabric capture to the same answer.
Inventory probe_capture(const std::string& name) {
  const std::string archive =
      from_c(getenv("top_srcdir")) + "/../shared/captures/" + name + ".tar.gz";
  if (access(archive.c_str(), R_OK) != 0) skip("there is no ../shared/captures");
  const TempTree tree;
  run_tool({"tar", "-C", tree.root(), "--no-same-owner", "-xzf", archive});
  EXPECT_EQ(sfabric({"capture", "--sysroot", tree.path(name), tree.path("again.tar")}).err, "");
  run_tool({"tar", "-C", tree.root(), "-xf", tree.path("again.tar")});
  EXPECT_EQ(sfabric({"probe", "--json", "--sysroot", tree.root()}).out,
            sfabric({"probe", "--json", "--sysroot", tree.path(name)}).out);
  return probe_files(SysDir::open_root(tree.path(name)));
}

std::map<std::string, int> active_by_kind(const Inventory& inventory) {
  std::map<std::string, int> counts;
  for (const RdmaDevice& device : inventory.rdma.devices) {
    for (const RdmaPort& port : device.ports) {
      if (port.active()) ++counts[port.protocol + " " + describe_rate(port.rate_mbps.value())];
    }
  }
  return counts;
}

}  // namespace

TEST(capture_gpud_h100) {
  EXPECT_EQ(active_by_kind(probe_capture("gpud-h100")), {{"ib 400 Gb/s", 8}, {"roce 200 Gb/s", 1}});
}

TEST(capture_gcm_a100_good) {
  const Inventory inventory = probe_capture("gcm-a100-good");
  EXPECT_EQ(active_by_kind(inventory), {{"ib 200 Gb/s", 8}});
  EXPECT_EQ(inventory.rdma.devices[7].pci.address + " " + inventory.rdma.devices[7].ports[0].netdev,
            "0000:cc:00.0 ib7");
}

TEST(capture_gcm_a100_ipoib_down) {
  const Inventory inventory = probe_capture("gcm-a100-ipoib-down");
  EXPECT_EQ(active_by_kind(inventory), {{"ib 200 Gb/s", 8}});
  const RdmaPort& port = inventory.rdma.devices[4].ports[0];
  EXPECT_EQ(port.netdev + " " + port.netdev_state, "ib4 down");
}

TEST(capture_hwloc_mlx4_scif) {
  const Inventory inventory = probe_capture("hwloc-mlx4-scif");
  EXPECT_EQ(each(inventory.rdma.devices, &RdmaDevice::name), {"mlx4_0"});
  const RdmaDevice& device = inventory.rdma.devices[0];
  const RdmaPort& port = device.ports.at(0);
  EXPECT(port.usable() && port.rate_mbps == 56000 && device.pci.numa_node == 1);
  EXPECT_EQ(Strings({device.pci.driver, port.netdev, device.uverbs->name(), port.umad->name(),
                     port.issm->name()}),
            {"mlx4_core", "ib0", "uverbs0", "umad0", "issm0"});
}

TEST(capture_hwloc_mellanox_pci_only) {
  const RdmaInventory rdma = probe_capture("hwloc-mellanox-pci-only").rdma;
  EXPECT(rdma.devices.empty());
  EXPECT_EQ(rdma.idle_adapters.size(), 2);
  EXPECT_CONTAINS(rdma.idle_adapters[1].reason, "mlx5_ib is missing");
}

TEST(capture_procfs_fixtures) {
  EXPECT_EQ(active_by_kind(probe_capture("procfs-fixtures")),
            {{"opa 100 Gb/s", 1}, {"ib 40 Gb/s", 2}, {"ib 25 Gb/s", 1}});
}

TEST(capture_rocm_mi210) {
  const std::vector<Gpu> gpus = probe_capture("rocm-mi210").drm.gpus;
  EXPECT_EQ(each(gpus, &Gpu::render_minor), {128, 129, 130, 131, 132, 133, 134, 135});
  EXPECT_EQ(each(gpus, &Gpu::gfx_target), Strings(8, "gfx90a"));
  EXPECT_EQ(each(gpus, [](const Gpu& gpu) { return gpu.pci.address.substr(5, 2); }),
            {"63", "43", "03", "26", "e3", "c3", "83", "a3"});
}
