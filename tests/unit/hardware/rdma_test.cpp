// Most of these are faults that were reported against other detectors.
#include "inventory/rdma.h"

#include "machine.h"

using namespace fabric;
using namespace fabric::test;

namespace {

RdmaPort first_port(const Machine& machine) {
  return machine.probe().rdma.devices.at(0).ports.at(0);
}

struct RoceCard : Machine {
  RoceCard() { add_adapter({.link_layer = "Ethernet", .issm = false}); }
};

std::string protocol_of(const Adapter& adapter, const char* node_type) {
  Machine machine;
  machine.put(machine.add_adapter(adapter), {{"node_type", node_type}});
  return first_port(machine).protocol;
}

}  // namespace

TEST(a_node_without_rdma_has_no_features_and_no_error) {
  const Machine machine;
  EXPECT_EQ(machine.features(), "");
  EXPECT_EQ(machine.run({"check"}).status, 0);
}

TEST(an_adapter_is_described_in_full) {
  Machine machine;
  machine.add_adapter({.name = "mlx5_10"});
  machine.put(machine.add_adapter({.name = "mlx5_2", .pci = "0000:1a:00.0"}),
              {{"fw_ver", "28.39"}});
  const RdmaInventory rdma = machine.probe().rdma;
  EXPECT_EQ(each(rdma.devices, &RdmaDevice::name), {"mlx5_2", "mlx5_10"});
  const RdmaDevice& device = rdma.devices[0];
  EXPECT_EQ(device.pci.address + " " + device.pci.driver + " " + device.firmware,
            "0000:1a:00.0 mlx5_core 28.39");
  EXPECT(device.pci.vendor == 0x15b3 && device.pci.numa_node == 0);
  EXPECT_EQ(device.uverbs->path + " " + to_string(*device.uverbs->number),
            "/dev/infiniband/uverbs1 231:193");
  EXPECT_EQ(device.ports[0].umad->name() + " " + device.ports[0].issm->name(), "umad1 issm1");
  EXPECT_EQ(device.ports[0].rate_mbps, 400000);
}

TEST(protocols_go_by_node_type_driver_and_link_layer_but_not_by_name) {
  EXPECT_EQ(protocol_of({.name = "hfi1_0"}, "1: CA"), "ib");
  EXPECT_EQ(protocol_of({.name = "ibp1s0", .link_layer = "Ethernet"}, "1: CA"), "roce");
  EXPECT_EQ(protocol_of({.link_layer = "Ethernet", .driver = "ice"}, "4: RNIC"), "iwarp");
  EXPECT_EQ(protocol_of({.link_layer = "Unknown"}, "7: unspecified"), "efa");
  EXPECT_EQ(protocol_of({.link_layer = "Ethernet"}, "6: usNIC UDP"), "usnic");
  EXPECT_EQ(protocol_of({.link_layer = "Unknown"}, "1: CA"), "");
}

TEST(omni_path_with_files_missing_is_not_edr_infiniband) {
  Machine machine;
  const std::string folder =
      machine.add_adapter({.name = "opap1s0", .vendor = "0x8086", .driver = "hfi1", .gbps = 100});
  machine.remove(folder + "/node_type");
  machine.remove(folder + "/node_guid");
  EXPECT_EQ(machine.features(), "rdma,rdma_intel,rdma_opa,rdma_opa_100g,rdma_opa_100g_x1");
}

TEST(an_intel_e810_counts_as_roce) {
  Machine machine;
  machine.add_adapter({"irdma0", "", "Ethernet", "0x8086", "ice", 1, 100});
  machine.add_gid("irdma0", 1, kIpv4Gid, "RoCE v2");
  EXPECT_EQ(machine.features(),
            "rdma,rdma_intel,rdma_roce,rdma_roce_100g,rdma_roce_100g_x1,rdma_roce_v2");
}

TEST(the_gid_index_is_each_nodes_own) {
  for (const int index : {5, 7, 254}) {
    const RoceCard machine;
    machine.add_gid("mlx5_0", 0, kLinkLocalGid, "IB/RoCE v1");
    machine.add_gid("mlx5_0", index, kIpv4Gid, "RoCE v2");
    EXPECT_EQ(first_port(machine).gid_index, index);
  }
}

TEST(the_ipv4_v2_gid_wins_over_link_local_and_v1) {
  const RoceCard machine;
  machine.add_gid("mlx5_0", 0, kLinkLocalGid, "IB/RoCE v1");
  machine.add_gid("mlx5_0", 1, kLinkLocalGid, "RoCE v2");
  EXPECT_EQ(first_port(machine).gid_index, 0);
  machine.add_gid("mlx5_0", 2, kIpv4Gid, "IB/RoCE v1", "eth2.100");
  EXPECT_EQ(first_port(machine).gid_index, 2);
  EXPECT(machine.features().find("rdma_roce_v2") == std::string::npos);
  machine.add_gid("mlx5_0", 3, kIpv4Gid, "RoCE v2", "eth2.100");
  const RdmaPort port = first_port(machine);
  EXPECT_EQ(port.gid_index, 3);
  EXPECT_EQ(port.netdev + " " + port.gids.at(3).netdev, "eth2 eth2.100");
  EXPECT_CONTAINS(machine.features(), "rdma_roce_v2");
}

// A folder stands in for a file whose read fails.
TEST(unreadable_gid_slots_are_skipped) {
  const RoceCard machine;
  for (const std::string slot : {"0", "1"}) {
    machine.put(Machine::port("mlx5_0"),
                {{"gids/" + slot, "0000:0000:0000:0000:0000:0000:0000:0000"}});
    machine.folder(Machine::port("mlx5_0") + "/gid_attrs/types/" + slot);
  }
  machine.add_gid("mlx5_0", 2, kIpv4Gid, "IB/RoCE v1");
  machine.add_gid("mlx5_0", 3, kIpv4Gid, "RoCE v2");
  EXPECT_EQ(each(first_port(machine).gids, &GidEntry::index), {2, 3});
  EXPECT_EQ(first_port(machine).gid_index, 3);
}

TEST(a_gid_table_is_followed_past_256_slots_while_it_is_in_use) {
  const RoceCard machine;
  for (int index = 250; index <= 300; index += 2)
    machine.add_gid("mlx5_0", index, kIpv4Gid, "RoCE v2");
  EXPECT_EQ(first_port(machine).gids.back().index, 300);
}

TEST(infiniband_needs_no_routable_gid_issm_or_rdma_cm) {
  Machine machine;
  machine.add_adapter({.issm = false});
  machine.add_gid("mlx5_0", 0, kLinkLocalGid, "IB/RoCE v1", "");
  EXPECT(first_port(machine).usable() && !first_port(machine).issm);
  EXPECT_EQ(first_port(machine).gid_index, 0);
  EXPECT_EQ(machine.features(), "rdma,rdma_ib,rdma_ib_400g,rdma_ib_400g_x1,rdma_mellanox");
  machine.add_gid("mlx5_0", 1, "fec0:0000:1234:0000:0002:c903:00f9:bfa1", "IB/RoCE v1", "");
  EXPECT_EQ(first_port(machine).gid_index, 1);
}

TEST(roce_without_issm_or_ib_umad_is_usable) {
  const RoceCard machine;
  EXPECT(first_port(machine).usable());
  machine.remove("sys/class/infiniband_mad");
  EXPECT(first_port(machine).usable() && !first_port(machine).umad);
}

TEST(without_ib_uverbs_a_port_is_active_but_not_usable) {
  const RoceCard machine;
  machine.remove("sys/class/infiniband_verbs");
  EXPECT(first_port(machine).active());
  EXPECT_CONTAINS(first_port(machine).reason, "ib_uverbs");
  EXPECT_EQ(machine.features(), "");
}

TEST(only_active_and_active_defer_are_active) {
  const RoceCard machine;
  const auto reason_in = [&](const char* state, const char* physical) {
    machine.set_state("mlx5_0", state, physical);
    EXPECT_EQ(active_ports(machine.open(), "mlx5_0", {1, 2}).size(), first_port(machine).usable());
    return first_port(machine).reason;
  };
  EXPECT_EQ(reason_in("5: ACTIVE_DEFER", "5: LinkUp"), "");
  EXPECT_EQ(reason_in("1: DOWN", "2: Polling"), "it is DOWN (Polling)");
  EXPECT_CONTAINS(reason_in("2: INIT", "5: LinkUp"), "stuck in INIT");
  EXPECT_EQ(reason_in("", ""), "its state cannot be read");
}

TEST(a_mixed_node_counts_each_protocol_and_rate_apart) {
  Machine machine;
  for (const char* name : {"a", "b", "c", "d"}) machine.add_adapter({.name = name});
  machine.add_adapter({.name = "e", .ports = 2, .gbps = 100});
  machine.put(Machine::port("e", 2), {{"link_layer", "Ethernet"}});
  machine.add_rdma_cm();
  EXPECT_EQ(machine.features(),
            "rdma,rdma_cm,rdma_ib,rdma_ib_100g,rdma_ib_100g_x1,rdma_ib_400g,rdma_ib_400g_x4,"
            "rdma_mellanox,rdma_roce,rdma_roce_100g,rdma_roce_100g_x1");
}

TEST(an_unreadable_rate_makes_only_that_rate_unknown) {
  Machine machine;
  machine.add_adapter({.name = "mana_0"});
  machine.add_adapter({});
  machine.remove(Machine::port("mana_0") + "/rate");
  machine.folder(Machine::port("mana_0") + "/rate");
  EXPECT(first_port(machine).usable() && !first_port(machine).rate_mbps);
  EXPECT_CONTAINS(machine.run({"features"}).out, "rdma_ib_400g_x1");
}

TEST(nvswitch_bridges_are_set_apart_and_no_counter_is_read) {
  Machine machine;
  for (int index = 0; index < 12; ++index) {
    const std::string name = "mlx5_" + std::to_string(index);
    const std::string bridge = "0000:05:00." + std::to_string(index);
    const std::string folder = machine.add_adapter({name, index < 4 ? bridge : ""});
    machine.file(folder + "/device/vpd",
                 index < 2 ? std::string("\x82\0VA", 4) + "SMDL=SW_MNG" : "PN");
    machine.put(Machine::port(name), {{"counters/symbol_error", "0"}});
  }
  Recording recording;
  const RdmaInventory rdma = probe_rdma(SysDir::open_root(machine.root(), &recording));
  EXPECT(rdma.devices[3].management && !rdma.devices[4].management);
  EXPECT_CONTAINS(rdma.devices[3].ports[0].reason, "NVSwitch bridge");
  EXPECT_CONTAINS(machine.features(), "rdma_ib_400g_x8,");
  for (const auto& [path, entry] : recording) EXPECT(path.find("counters") == std::string::npos);
}

TEST(an_smi_device_is_not_a_second_adapter) {
  Machine machine;
  machine.add_adapter({.pci = "0000:03:00.0", .gbps = 800, .issm = false});
  machine.add_adapter({.name = "smi1", .pci = "0000:03:00.0", .ports = 4});
  EXPECT_EQ(each(machine.probe().rdma.devices, &RdmaDevice::management), {false, true});
  EXPECT_EQ(machine.features(), "rdma,rdma_ib,rdma_ib_800g,rdma_ib_800g_x1,rdma_mellanox");
  EXPECT_CONTAINS(machine.run({"gres"}).out, "=/dev/infiniband/uverbs0,/dev/infiniband/umad0\n");
}

TEST(ipoib_maps_by_port_guid_and_never_to_a_child) {
  Machine machine;
  machine.add_adapter({.pci = "0000:82:00.0", .ports = 2});
  machine.add_gid("mlx5_0", 0, kLinkLocalGid, "IB/RoCE v1", "");
  const std::string address = kIpoibPrefix + std::string("00:02:c9:03:00:f9:bf:a1");
  machine.add_netdev("0000:82:00.0", "a.8001", {{"address", address}, {"parent", "ib1"}});
  machine.add_netdev("0000:82:00.0", "ib0", {{"dev_id", "0x1"}});
  machine.add_netdev("0000:82:00.0", "ib1", {{"address", address}, {"dev_port", "7"}});
  EXPECT_EQ(each(machine.probe().rdma.devices[0].ports, &RdmaPort::netdev), {"ib1", "ib0"});
}

TEST(a_bond_names_its_members_and_its_second_function_is_not_idle) {
  Machine machine;
  machine.add_adapter({"mlx5_bond_0", "0000:27:00.0", "Ethernet"});
  machine.add_pci("0000:27:00.1", "0x15b3", "mlx5_core");
  machine.add_netdev("", "bond0", {{"bonding/slaves", "eth1 eth0"}});
  machine.link(machine.add_netdev("0000:27:00.0", "eth0", {}) + "/master", "/sys/class/net/bond0");
  EXPECT_EQ(first_port(machine).bond->name, "bond0");
  machine.add_gid("mlx5_bond_0", 0, kIpv4Gid, "RoCE v2", "bond0");
  EXPECT_EQ(first_port(machine).bond->members, {"eth0", "eth1"});
  EXPECT(machine.probe().rdma.idle_adapters.empty());
}

TEST(virtual_functions_belong_to_their_own_card_and_port) {
  Machine machine;
  machine.add_adapter({.name = "mlx4_0", .pci = "0000:03:00.0", .ports = 2});
  machine.add_adapter({.name = "mlx4_1", .pci = "0000:04:00.0"});
  machine.add_vf({.name = "mlx4_2", .pci = "0000:04:00.1"}, "0000:04:00.0", 0);
  machine.add_vf({.name = "mlx4_3", .pci = "0000:03:00.1", .ports = 2}, "0000:03:00.0", 0);
  machine.add_vf({.name = "mlx4_4", .pci = "0000:03:00.2"}, "0000:03:00.0", 1);
  machine.add_netdev("0000:03:00.1", "ib2", {{"dev_port", "0"}});
  machine.add_netdev("0000:03:00.1", "ib3", {{"dev_port", "1"}});
  machine.add_netdev("0000:03:00.2", "ib4", {{"dev_port", "1"}});

  const std::vector<RdmaDevice> devices = machine.probe().rdma.devices;
  EXPECT_EQ(each(devices, &RdmaDevice::physfn_device), {"", "", "mlx4_1", "mlx4_0", "mlx4_0"});
  const RdmaPort& second = devices[3].ports.at(1);
  EXPECT_EQ(devices[3].physfn + " " + second.netdev + " " + second.umad->name(),
            "0000:03:00.0 ib3 umad5");
  EXPECT_EQ(second.physfn_port, 2);
  EXPECT_EQ(devices[4].vf_index, 1);
  EXPECT_EQ(devices[4].ports[0].physfn_port, 2);
  EXPECT_CONTAINS(machine.features(), "rdma_ib_400g_x3,rdma_mellanox,rdma_sriov");
}

TEST(among_many_devices_a_virtual_functions_gids_are_read_briefly) {
  Machine machine;
  machine.add_adapter({"mlx5_0", "0000:03:00.0", "Ethernet"});
  machine.add_vf({"mlx5_1", "0000:03:00.1", "Ethernet"}, "0000:03:00.0", 0);
  for (const char* name : {"mlx5_0", "mlx5_1"}) {
    for (const int index : {3, 200}) machine.add_gid(name, index, kIpv4Gid, "RoCE v2");
  }
  const auto gids_of = [&](int at) {
    return machine.probe().rdma.devices[at].ports[0].gids.size();
  };
  EXPECT_EQ(gids_of(1), 2);
  for (int index = 2; index < 33; ++index) machine.add_adapter({"mlx5_" + std::to_string(index)});
  EXPECT(gids_of(0) == 2 && gids_of(1) == 1);
}

TEST(a_sub_function_is_not_a_physical_port) {
  Machine machine;
  machine.add_adapter({.pci = "0000:03:00.0"});
  const std::string folder = machine.add_adapter({.name = "mlx5_1", .pci = "0000:03:00.0"});
  machine.folder(folder + "/device/mlx5_core.sf.2");
  machine.remove(folder + "/device");
  machine.link(folder + "/device", "../../mlx5_core.sf.2");
  EXPECT_EQ(machine.probe().rdma.devices[1].physfn_device, "mlx5_0");
  EXPECT_CONTAINS(machine.features(), "rdma_ib_400g_x1,");
}

TEST(software_devices_count_only_if_the_site_says_so) {
  Machine machine;
  const std::string folder = machine.add_adapter({"rxe0", "", "Ethernet", "0x8086", "igb", 1, 10});
  machine.put(folder, {{"parent", "net0"}});
  EXPECT_EQ(machine.features(), "rdma_soft");
  EXPECT_EQ(first_port(machine).netdev, "net0");
  machine.conf("fabric.conf", "SoftRdma=yes");
  EXPECT_EQ(machine.features(), "rdma,rdma_roce,rdma_roce_10g,rdma_roce_10g_x1,rdma_soft");
}

TEST(an_adapter_without_its_driver_is_reported_unless_it_is_for_a_guest) {
  const Machine machine;
  machine.add_pci("0000:01:00.0", "0x15b3", "");
  machine.add_pci("0000:02:00.0", "0x15b3", "mlx5_core", {{"class", "0x020700"}});
  machine.add_pci("0000:03:00.0", "0x15b3", "mlx5_vfio_pci");
  machine.add_pci("0000:04:00.0", "0x15b3", "pcieport", {{"class", "0x060400"}});
  machine.add_pci("0000:05:00.0", "0x8086", "igb");
  machine.add_pci("0000:06:00.0", "0x1d0f", "", {{"device", "0xefa1"}});
  const std::vector<IdleAdapter> idle = machine.probe().rdma.idle_adapters;
  EXPECT_EQ(each(idle, [](const IdleAdapter& adapter) { return adapter.pci.address; }),
            {"0000:01:00.0", "0000:02:00.0", "0000:06:00.0"});
  EXPECT_EQ(idle[0].reason, "no driver is bound to it");
  EXPECT_CONTAINS(idle[1].reason, "mlx5_ib is missing");
}

TEST(any_sign_of_peer_memory_counts) {
  for (const char* folder : {"sys/module/nvidia_peermem", "sys/kernel/mm/memory_peers/nv_mem"}) {
    const Machine machine;
    machine.folder(folder);
    EXPECT_EQ(machine.features(), "rdma_peermem");
  }
}
