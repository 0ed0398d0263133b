#include "config/config.h"
#include "families/render.h"
#include "machine.h"
#include "os/text.h"
#include "slurm_files/gres_conf.h"

using namespace fabric;
using namespace fabric::test;

namespace {

Strings lines_of(const Machine& machine, const Strings& words = {"gres"}) {
  const std::string text = machine.run(words).out;
  Strings lines;
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with('#')) lines.emplace_back(line);
  }
  return lines;
}

struct Gpus : Machine {
  Gpus() {
    int index = 0;
    for (const char* vendor : {"0x1002", "0x1002", "0x8086", "0x10de"}) {
      const std::string address = "0000:0" + std::to_string(index + 1) + ":00.0";
      add_render_node(128 + index++, add_pci(address, vendor, "", {{"class", "0x030000"}}));
    }
    add_kfd_gpu(1, 128, 0x100);
  }

  std::string owned_with(const std::string& text) const {
    conf("gres.conf", text);
    std::string minors;
    for (const std::string& node :
         render_nodes_of_gres_gpu(probe(), read_gres_conf({path("etc/slurm")}, "n1"))) {
      minors += node.substr(node.size() - 3) + " ";
    }
    return std::string(trim(minors));
  }
};

// Two sockets of four cores with two threads, numbered in turns as on many Intel machines. Each
// socket is two NUMA nodes.
struct TwoSockets : Machine {
  TwoSockets() {
    for (int cpu = 0; cpu < 16; ++cpu) {
      put("sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology",
          {{"physical_package_id", std::to_string(cpu % 2)},
           {"thread_siblings_list", std::to_string(cpu % 8) + "," + std::to_string(cpu % 8 + 8)}});
    }
    put("sys/devices/system/node", {{"node0/cpulist", "0,4,8,12"},
                                    {"node1/cpulist", "1,5,9,13"},
                                    {"node2/cpulist", "2,6,10,14"},
                                    {"node3/cpulist", "3,7,11,15"}});
    function = add_adapter({}) + "/device";
  }

  std::string cores_near(const std::string& cpus, const Strings& words = {"gres"}) const {
    put(function, {{"local_cpulist", cpus}});
    const std::string line = lines_of(*this, words).at(0);
    return line.substr(line.find("umad0") + 5);
  }

  std::string function;
};

}  // namespace

TEST(gres_prints_lines_for_every_family_and_the_matching_value) {
  Machine machine;
  machine.add_adapter({.pci = "0000:1a:00.0"});
  machine.add_rdma_cm();
  machine.add_queue("dsa0", "wq0.0");
  machine.add_queue("iax1", "wq1.0", {{"mode", "dedicated"}});
  machine.add_kfd_gpu(1, 128, 0x6300);
  EXPECT_EQ(machine.run({"gres", "--node", "gb01"}).out,
            "# slurm.conf: NodeName=gb01 Gres=rdma:ib:1,dsa:shared:1,iaa:dedicated:1,render:amd:1\n"
            "# mlx5_0 at 0000:1a:00.0\n"
            "NodeName=gb01 Name=rdma Type=ib "
            "MultipleFiles=/dev/infiniband/uverbs0,/dev/infiniband/umad0\n"
            "# wq0.0 at 0000:6a:00.0\n"
            "NodeName=gb01 Name=dsa Type=shared File=/dev/dsa/wq0.0\n"
            "# wq1.0 at 0000:6a:01.0\n"
            "NodeName=gb01 Name=iaa Type=dedicated File=/dev/iax/wq1.0\n"
            "# renderD128 at 0000:63:00.0\n"
            "NodeName=gb01 Name=render Type=amd File=/dev/dri/renderD128\n");
  EXPECT_EQ(lines_of(machine, {"gres", "iaa", "dsa", "iaa"}).size(), 2);
  EXPECT_CONTAINS(machine.run({"gres", "gpu"}).err, "\"gpu\" is not one of rdma, dsa, iaa, render");
}

TEST(units_need_the_node_wide_nodes_and_issm_only_on_request) {
  Gpus machine;
  machine.add_adapter({.ports = 2});
  machine.add_rdma_cm();
  const Unit adapter = units_of({"rdma"}, machine.probe()).at(0);
  EXPECT_EQ(each(adapter.nodes, &DeviceNode::name), {"uverbs0", "umad0", "umad1"});
  EXPECT_EQ(each(adapter.common_nodes, &DeviceNode::name), {"rdma_cm"});
  EXPECT_EQ(adapter.ports, {1, 2});
  const Config config = parse_config("Gres=rdma Issm=yes", "fabric.conf", "");
  EXPECT_EQ(units_of(config.gres_settings("rdma"), machine.probe())[0].nodes.back().name(),
            "issm1");

  const std::vector<Unit> gpus = units_of({"render"}, machine.probe());
  EXPECT_EQ(each(gpus, [](const Unit& unit) { return unit.common_nodes.size(); }), {1, 1, 0, 0});
}

TEST(shares_repeat_a_line_but_never_for_a_dedicated_queue) {
  Machine machine;
  machine.add_queue("dsa0", "wq0.0");
  machine.add_queue("dsa0", "wq0.1", {{"mode", "dedicated"}});
  machine.conf("fabric.conf", "Gres=dsa Shares=2");
  const std::string share =
      "NodeName=n1 Name=dsa Type=shared MultipleFiles=/dev/dsa/wq0.0,/dev/dsa/wq0.0";
  EXPECT_EQ(lines_of(machine),
            {share, share, "NodeName=n1 Name=dsa Type=dedicated File=/dev/dsa/wq0.1"});
  EXPECT_CONTAINS(machine.run({"gres"}).out, "Gres=dsa:shared:2,dsa:dedicated:1\n");
}

TEST(the_order_follows_the_bus_and_links_change_nothing) {
  Machine machine;
  machine.add_adapter({.name = "mlx5_0", .pci = "0000:c0:00.0"});
  machine.add_adapter({.name = "mlx5_1", .pci = "0000:19:00.0"});
  machine.add_adapter({.name = "mlx5_2", .pci = "0000:1a:00.0"});
  EXPECT_EQ(each(units_of({"rdma"}, machine.probe()), &Unit::name), {"mlx5_1", "mlx5_2", "mlx5_0"});
  const Strings before = lines_of(machine);
  machine.set_state("mlx5_1", "1: DOWN", "2: Polling");
  EXPECT_EQ(lines_of(machine), before);
}

TEST(an_infiniband_vf_with_a_zero_guid_is_not_offered) {
  Machine machine;
  machine.add_adapter({.pci = "0000:03:00.0"});
  const Attributes zero{{"node_guid", "0000:0000:0000:0000"}};
  machine.add_vf({"mlx5_1", "0000:03:00.1"}, "0000:03:00.0", 0);
  machine.put(machine.add_vf({"mlx5_2", "0000:03:00.2"}, "0000:03:00.0", 1), zero);
  machine.put(machine.add_vf({"mlx5_3", "0000:03:00.3", "Ethernet"}, "0000:03:00.0", 2), zero);
  const Outcome gres = machine.run({"gres"});
  EXPECT_CONTAINS(gres.out, "Gres=rdma:ib:1,rdma:ib_vf:1,rdma:roce_vf:1\n");
  EXPECT_CONTAINS(gres.err, "mlx5_2 is not offered: it is a virtual function whose GUID is zero");
}

TEST(cores_are_slurms_numbers_for_a_whole_socket) {
  const TwoSockets machine;
  EXPECT_EQ(machine.cores_near("0,2,4,6,8,10,12,14"), " Cores=0-3");
  EXPECT_EQ(machine.cores_near("3,7,11,15"), " Cores=4-7");
  EXPECT_EQ(machine.cores_near("0-15"), "");
  EXPECT_EQ(machine.cores_near("3,7,11,15", {"gres", "--no-cores"}), "");
  machine.conf("slurm.conf", "SlurmdParameters=numa_node_as_socket");
  EXPECT_EQ(machine.cores_near("3,7,11,15"), " Cores=6-7");
  EXPECT_EQ(machine.cores_near("1,5,9,13"), " Cores=4-5");  // package by package
  machine.conf("slurm.conf", "SlurmdParameters=l3cache_as_socket");
  EXPECT_EQ(machine.cores_near("3,7,11,15"), "");
}

TEST(there_are_cores_only_where_slurm_conf_describes_the_same_sockets) {
  const TwoSockets machine;
  const auto cores_with = [&](const std::string& slurm_conf) {
    machine.conf("slurm.conf", slurm_conf);
    return machine.cores_near("3,7,11,15");
  };
  EXPECT_EQ(
      cores_with("NodeName=DEFAULT Sockets=2\nNodeName=default CoresPerSocket=4\nNodeName=n[1-2]"),
      " Cores=4-7");
  EXPECT_EQ(cores_with("NodeName=n1 Procs=16 CoresPerSocket=4 ThreadsPerCore=2"), " Cores=4-7");
  EXPECT_EQ(cores_with("NodeName=n1 Sockets=4 CoresPerSocket=2 Parameters=numa_node_as_socket"),
            " Cores=6-7");
  EXPECT_EQ(cores_with("NodeName=n1 CPUs=16"), "");
  EXPECT_EQ(cores_with("NodeName=n1 Sockets=4 CoresPerSocket=2"), "");
  EXPECT_EQ(cores_with("NodeName=n2 CPUs=16"), " Cores=4-7");
}

TEST(gres_gpu_owns_the_render_nodes_that_it_names_or_would_detect) {
  const Gpus machine;
  EXPECT_EQ(machine.owned_with("Name=gpu File=/dev/dri/renderD[128,130]"), "128 130");
  EXPECT_EQ(machine.owned_with("NodeName=n[1-2] name=GPU MultipleFiles=/dev/kfd,/dev/dri/card2"),
            "129");
  EXPECT_EQ(machine.owned_with("NodeName=n2 Name=gpu File=/dev/dri/renderD128"), "");
  EXPECT_EQ(machine.owned_with("Name=render File=/dev/dri/renderD128"), "");
  EXPECT_EQ(machine.owned_with("Name=gpu File=/dev/nvidia[0-3]"), "131");
  EXPECT_EQ(machine.owned_with("NodeName=n1 AutoDetect=oneapi\nAutoDetect=rsmi"), "130");
  EXPECT_EQ(machine.owned_with("AutoDetect=rsmi\nNodeName=n1 AutoDetect=off"), "");
  machine.conf("gpus.conf", "AutoDetect=rsmi");
  EXPECT_EQ(machine.owned_with("not a setting\nName=gpu File=/dev/x[\ninclude gpus.conf"),
            "128 129");

  const Outcome gres = machine.run({"gres"});
  EXPECT_CONTAINS(gres.out, "Gres=render:intel:1,render:nvidia:1\n");
  EXPECT_CONTAINS(gres.err, "/dev/dri/renderD129 is not offered: gres/gpu owns it");
}

TEST(check_notices_when_gres_conf_and_the_hardware_part) {
  Machine machine;
  machine.add_adapter({});
  machine.add_rdma_cm();
  const std::string queue = machine.add_queue("dsa0", "wq0.0");
  machine.conf("gres.conf",
               machine.run({"gres"}).out + "NodeName=n2 Name=dsa File=/dev/dsa/wq9.9\n");
  const auto findings = [&] { return machine.run({"check"}).out; };
  machine.set_state("mlx5_0", "1: DOWN", "2: Polling");
  EXPECT_EQ(findings(), "ok: no findings\n");

  machine.conf("fabric.conf", "Gres=dsa Shares=2\nGres=rdma Issm=yes");
  EXPECT_CONTAINS(findings(),
                  "gres.conf no longer matches the hardware: wq0.0 is listed 1 times, not 2");
  EXPECT_CONTAINS(findings(), "mlx5_0 has the files /dev/infiniband/uverbs0,");
  machine.put(queue, {{"mode", "dedicated"}});
  EXPECT_CONTAINS(findings(), "wq0.0 has the type dedicated, not shared");
  machine.put(queue, {{"state", "disabled"}});
  machine.add_queue("dsa0", "wq0.1");
  EXPECT_CONTAINS(findings(), "wq0.1 is not listed; /dev/dsa/wq0.0 is gone");
  EXPECT_EQ(machine.run({"check"}).status, 1);
}
