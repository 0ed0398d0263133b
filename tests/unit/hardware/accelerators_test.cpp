#include "machine.h"

using namespace fabric;
using namespace fabric::test;

TEST(the_parent_tells_dsa_from_iaa) {
  Machine machine;
  machine.add_queue("iax1", "wq1.0", {{"mode", "dedicated"}});
  EXPECT_EQ(machine.features(), "idxd_iaa");
  machine.add_queue("dsa2", "wq2.0");
  const std::vector<WorkQueue> queues = machine.probe().idxd.queues;
  EXPECT_EQ(each(queues, &WorkQueue::kind), {"iaa", "dsa"});
  EXPECT_EQ(each(queues, &WorkQueue::mode), {"dedicated", "shared"});
  EXPECT_EQ(queues[0].node->path + " " + to_string(*queues[0].node->number),
            "/dev/iax/wq1.0 239:0");
  EXPECT_EQ(queues[0].pci.numa_node, 0);
}

TEST(a_queues_number_can_come_from_proc_devices) {
  Machine machine;
  machine.remove(machine.add_queue("dsa0", "wq0.0", {{"cdev_minor", "3"}}) + "/dsa!wq0.0");
  machine.file("proc/devices", "Character devices:\n240 iax\n241 dsa\n");
  EXPECT_EQ(to_string(machine.probe().idxd.queues[0].node->number.value()), "241:3");
}

TEST(a_bad_queue_carries_a_reason_and_hides_no_other) {
  Machine machine;
  machine.remove(machine.add_queue("dsa0", "wq0.0") + "/state");
  machine.add_queue("dsa0", "wq0.1", {{"state", "disabled"}});
  machine.add_queue("dsa0", "wq0.2", {{"type", "kernel"}});
  machine.add_queue("dsa0", "wq0.10");
  EXPECT_EQ(each(machine.probe().idxd.queues, &WorkQueue::reason),
            {"its state cannot be read", "it is disabled", "its type is kernel, not user", ""});
  EXPECT_CONTAINS(machine.run({"gres"}).out, "Gres=dsa:shared:1\n");
}

TEST(a_dsa_without_an_enabled_queue_offers_nothing_and_says_why) {
  Machine machine;
  const std::string queue = machine.add_queue("dsa0", "wq0.0", {{"state", "disabled"}});
  EXPECT_EQ(machine.features() + machine.run({"gres"}).out, "");
  EXPECT_CONTAINS(machine.run({"gres"}).err,
                  "dsa0 is not offered: it has no enabled user work queue");
  machine.put(queue + "/..", {{"pasid_enabled", "0"}});
  EXPECT_CONTAINS(machine.run({"probe"}).out, "intel_iommu=on,sm_on");
}

TEST(render_nodes_have_their_vendor_and_address) {
  const Machine machine;
  const Attributes display{{"class", "0x030000"}};
  machine.add_render_node(129, machine.add_pci("0000:03:00.0", "0x8086", "i915", display));
  machine.add_render_node(128, machine.add_pci("0000:04:00.0", "0x1af4", "", display) + "/virtio0");
  machine.add_render_node(130, "sys/devices/platform/vgem");
  machine.add_render_node(131, machine.add_pci("0000:05:00.0", "0xabcd", "", display));
  machine.folder("sys/class/drm/card0");
  EXPECT_EQ(each(machine.probe().drm.gpus, [](const Gpu& gpu) { return gpu.pci.address; }),
            {"0000:04:00.0", "0000:03:00.0", "", "0000:05:00.0"});
  EXPECT_EQ(machine.features(), "drm_intel,drm_pciabcd,drm_virtio");
}

TEST(amd_partitions_count_from_the_kfd_topology_under_either_name) {
  for (const std::string stem : {"amdgpu_xcp_", "amdgpu_xcp."}) {
    const Machine machine;
    machine.add_render_node(128, machine.add_pci("0000:63:00.0", "0x1002", "amdgpu",
                                                 {{"class", "0x120000"}, {"numa_node", "1"}}));
    for (int index = 1; index < 8; ++index) {
      machine.add_render_node(128 + index, "sys/devices/platform/" + stem + std::to_string(index));
    }
    machine.add_kfd_gpu(2, 128, 0x6300);
    EXPECT_EQ(machine.probe().drm.gpus.size(), 1);
    EXPECT(!machine.probe().drm.gpus[0].partition);

    for (int index = 1; index < 4; ++index)
      machine.add_kfd_gpu(2 + index, 128 + index, 0x6300 + index);
    const DrmInventory drm = machine.probe().drm;
    EXPECT_EQ(each(drm.gpus, &Gpu::partition), {0, 1, 2, 3});
    EXPECT_EQ(drm.gpus[3].pci.address, "0000:63:00.0");
    EXPECT_EQ(drm.gpus[3].pci.numa_node, 1);
    EXPECT_EQ(drm.idle_partitions.size(), 4);
    EXPECT_EQ(machine.features(), "drm_amd,drm_gfx942");
  }
}
