// A port counts only for what a job can do with it, and a fault names the port that has it.
#include "../support/variables.h"
#include "families/rdma_variables.h"
#include "machine.h"
#include "registration/node_update.h"

using namespace fabric;
using namespace fabric::test;

namespace {

constexpr const char* kZeroGid = "0000:0000:0000:0000:0000:0000:0000:0000";
constexpr const char* kSelfAssignedGid = "0000:0000:0000:0000:0000:ffff:a9fe:0107";

struct Roce : Machine {
  Roce() {
    add_adapter({.pci = "0000:01:00.0", .link_layer = "Ethernet"});
    add_rdma_cm();
  }
};

std::string drain_reason(const Machine& machine, const std::string& expected) {
  const Inventory inventory = machine.probe();
  const Config config = parse_config("Expect=" + expected, "fabric.conf", "");
  const SysDir root = machine.open();
  return plan_node_update({}, {}, check_node({"n1", inventory, config, root, {machine.root()}}),
                          true)
      .drain_reason;
}

}  // namespace

TEST(an_ethernet_port_with_no_gid_is_not_roce_unless_the_table_is_unknown) {
  const Roce machine;
  EXPECT_CONTAINS(machine.features(), "rdma_roce_400g_x1");
  machine.folder(Machine::port("mlx5_0") + "/gids");
  for (const bool has_slots : {false, true}) {
    if (has_slots) machine.add_gid("mlx5_0", 0, kZeroGid, "", "");
    EXPECT_EQ(machine.features(), "rdma_cm");
    const Outcome gres = machine.run({"gres"});
    EXPECT_EQ(gres.out, "");
    EXPECT_CONTAINS(gres.err, "mlx5_0 is not offered: it is Ethernet with no GID");
    EXPECT_EQ(machine.run({"check"}).out, "ok: no findings\n");
  }
  machine.set_state("mlx5_0", "1: DOWN", "3: Disabled");
  EXPECT_CONTAINS(machine.run({"gres"}).out, "Type=roce");
}

TEST(a_card_with_one_port_for_raw_ethernet_is_offered_for_the_other) {
  Machine machine;
  machine.add_adapter({.ports = 2});
  machine.put(Machine::port("mlx5_0"), {{"link_layer", "Ethernet"}, {"gids/0", kZeroGid}});
  const Unit unit = units_of({"rdma"}, machine.probe()).at(0);
  EXPECT_EQ(unit.type, "ib");
  EXPECT_EQ(unit.ports, {2});
}

TEST(an_address_that_no_router_forwards_is_not_roce_v2) {
  for (const char* gid :
       {kSelfAssignedGid, kLinkLocalGid, "0000:0000:0000:0000:0000:ffff:7f00:0001",
        "0000:0000:0000:0000:0000:0000:0000:0001"}) {
    const Roce machine;
    machine.add_gid("mlx5_0", 1, gid, "RoCE v2");
    EXPECT(machine.features().find("rdma_roce_v2") == std::string::npos);
    EXPECT_CONTAINS(machine.run({"check"}).out, "has only link-local GIDs");
  }
}

TEST(where_nccl_would_take_a_gid_that_cannot_work_the_finding_says_what_to_set) {
  const Roce machine;
  machine.add_gid("mlx5_0", 0, kLinkLocalGid, "IB/RoCE v1");
  machine.add_gid("mlx5_0", 3, "fd00:0db8:0000:0000:0000:0000:0000:0001", "RoCE v2");
  EXPECT_CONTAINS(machine.run({"check"}).out,
                  "and not 3 (fd00:db8::1)\n  cure: set NCCL_IB_ADDR_FAMILY=AF_INET6");
  machine.add_gid("mlx5_0", 2, kSelfAssignedGid, "RoCE v2");
  machine.add_gid("mlx5_0", 3, kIpv4Gid, "RoCE v2");
  EXPECT_CONTAINS(machine.run({"check"}).out,
                  "GID 2 (169.254.1.7) and not 3 (10.0.0.1)\n  cure: set NCCL_IB_ADDR_RANGE");
  machine.file("etc/nccl.conf", "NCCL_IB_ADDR_RANGE=10.0.0.0/8\n");
  EXPECT_EQ(machine.run({"check"}).status, 0);
}

TEST(functions_that_share_a_cable_count_once) {
  for (const std::string layer : {"Ethernet", "InfiniBand"}) {
    Machine machine;
    int index = 0;
    for (const std::string address :
         {"0000:01:00.0", "0000:01:00.1", "0002:01:00.0", "0002:01:00.1"}) {
      const std::string number = std::to_string(index++);
      machine.put(machine.add_adapter({"mlx5_" + number, address, layer}),
                  {{"sys_image_guid", "0200:0000:0000:0001"}});
      if (layer == "Ethernet")
        machine.add_netdev(address, "eth" + number, {{"phys_port_name", "p" + address.substr(11)}});
    }
    EXPECT_CONTAINS(machine.features(), "_400g_x2");
    machine.put("sys/class/infiniband/mlx5_3", {{"sys_image_guid", "0200:0000:0000:0002"}});
    EXPECT_CONTAINS(machine.features(), "_400g_x3");
  }
}

TEST(a_bond_that_has_lost_a_member_is_a_finding) {
  const Roce machine;
  machine.add_netdev("", "bond0", {{"bonding/slaves", "eth0 eth1"}});
  machine.add_gid("mlx5_0", 0, kIpv4Gid, "RoCE v2", "bond0");
  machine.add_netdev("", "eth0", {{"operstate", "up"}});
  const std::string member = machine.add_netdev("", "eth1", {{"operstate", "up"}});
  EXPECT_EQ(machine.run({"check"}).status, 0);
  machine.put(member, {{"bonding_slave/mii_status", "down"}});
  EXPECT_CONTAINS(machine.run({"check"}).out,
                  "eth1 is down, so bond0 of mlx5_0 has 1 of its 2 links");
}

TEST(the_drain_reason_starts_with_the_broken_rail_and_not_with_a_spare_port) {
  Machine machine;
  machine.add_adapter({.name = "mlx5_0", .link_layer = "Ethernet"});
  machine.put(machine.add_adapter({.name = "mlx5_1", .gbps = 100}), {{"board_id", "storage"}});
  machine.add_adapter({.name = "mlx5_2", .pci = "0000:20:00.0"});
  machine.add_adapter({.name = "mlx5_3", .pci = "0000:20:00.1"});
  machine.add_adapter({.name = "mlx5_4", .gbps = 200});
  for (const char* spare : {"mlx5_0", "mlx5_3"}) machine.set_state(spare, "1: DOWN", "2: Polling");
  EXPECT_EQ(
      drain_reason(machine, "rdma_ib_400g_x2"),
      "sfabric: mlx5_4 port 1: it runs at 200 Gb/s, so rdma_ib_400g_x2 is expected but missing");
  machine.set_state("mlx5_4", "1: DOWN", "2: Polling");
  EXPECT(
      drain_reason(machine, "rdma_ib_400g_x2").starts_with("sfabric: mlx5_4 port 1: it is DOWN"));
  machine.set_state("mlx5_0", "4: ACTIVE", "5: LinkUp");
  EXPECT(drain_reason(machine, "rdma_roce_v2")
             .starts_with("sfabric: mlx5_0 port 1: it has no routable"));
}

TEST(ucx_is_given_no_list_that_has_an_adapter_which_it_cannot_drive) {
  Machine machine;
  machine.add_adapter({});
  for (const std::string type : {"ib", "roce_vf", "efa", "iwarp", "usnic", "soft"}) {
    Variables variables;
    set_rdma_variables(machine.open(), {true, {{"mlx5_0", type, "uverbs0", {1}}}}, variables);
    EXPECT_EQ(variables.get("UCX_NET_DEVICES").has_value(), type == "ib" || type == "roce_vf");
  }
}

TEST(the_capability_nodes_come_with_an_adapter_and_stay_out_of_gres_conf) {
  const Roce machine;
  machine.put("sys/class/infiniband_ucaps/mlx5_perm_ctrl_local", {{"dev", "234:0"}});
  EXPECT_EQ(each(units_of({"rdma"}, machine.probe()).at(0).common_nodes, &DeviceNode::name),
            {"rdma_cm", "mlx5_perm_ctrl_local"});
  EXPECT(machine.run({"gres"}).out.find("perm_ctrl") == std::string::npos);
}
