#include "report/findings.h"

#include "machine.h"
#include "report/checks.h"

using namespace fabric;
using namespace fabric::test;

namespace {

// Two good adapters and the IMEX driver, under a Slurm that is set up in full.
struct Node : Machine {
  Node() {
    add_adapter({.name = "mlx5_0"});
    add_adapter({.name = "mlx5_1"});
    add_rdma_cm();
    add_imex_driver();
    file("sys/fs/cgroup/cgroup.controllers", "");
    conf("plugstack.conf", "required spank_fabric.so");
  }

  Findings check(const std::string& fabric_conf = "") const {
    Inventory inventory = probe();
    inventory.imex.status = status;
    return check_node({"n1", inventory, parse_config(fabric_conf, "fabric.conf", ""), open(),
                       slurm.folder(), false, slurm});
  }
  Strings ids(const std::string& fabric_conf = "") const {
    return each(check(fabric_conf), &Finding::id);
  }

  // The one finding that there must be.
  std::string cause_of(const std::string& id, const std::string& fabric_conf = "") const {
    EXPECT_EQ(ids(fabric_conf), {id});
    return check(fabric_conf)[0].cause;
  }

  ImexStatus status;
  SlurmSetup slurm{.release = 2411,
                   .conf_dir = path("etc/slurm"),
                   .switch_type = "switch/fabric",
                   .node_features_plugins = "node_features/helpers,node_features/fabric",
                   .proctrack_type = "proctrack/cgroup",
                   .prolog_contain = true};
};

Strings mount_findings(const std::string& mountinfo) {
  const TempTree tree;
  tree.file("mountinfo", mountinfo);
  Findings findings;
  check_mount_table(read_mount_table(tree.path("mountinfo")), findings);
  return each(findings, &Finding::cause);
}

}  // namespace

TEST(a_healthy_node_has_no_finding) {
  const Node node;
  EXPECT_EQ(node.ids("Expect=rdma_ib_400g_x2,imex\nExpect=drm_amd Nodes=n[2-9]"), {});
  EXPECT_EQ(node.run({"check"}).status, 0);
}

TEST(an_uncabled_port_matters_only_if_it_is_expected) {
  const Node node;
  node.set_state("mlx5_1", "1: DOWN", "2: Polling");
  EXPECT_EQ(node.ids("Expect=rdma_ib"), {});
  EXPECT_EQ(node.ids("Expect=rdma_ib_400g_x2"), {"feature-missing", "rdma-port-down"});
  node.conf("fabric.conf", "Expect=rdma_ib_400g_x2");
  const Outcome check = node.run({"check"});
  EXPECT_EQ(check.status, 2);
  EXPECT_CONTAINS(check.out,
                  "critical: rdma_ib_400g_x2 is expected but missing "
                  "(mlx5_1 port 1: it is DOWN (Polling))\n  cure: ");
}

TEST(a_cabled_port_that_is_not_active_is_a_warning) {
  const Node node;
  node.set_state("mlx5_1", "2: INIT", "5: LinkUp");
  EXPECT_CONTAINS(node.cause_of("rdma-port-init"),
                  "mlx5_1 port 1 is not active: it is stuck in INIT");
  EXPECT_EQ(node.run({"check"}).status, 1);
  node.set_state("mlx5_1", "1: DOWN", "6: LinkErrorRecovery");
  EXPECT_CONTAINS(node.cause_of("rdma-port-down"), "LinkErrorRecovery");
}

TEST(a_link_is_slow_only_beside_adapters_of_its_own_model) {
  const Node node;
  node.put(Machine::port("mlx5_1"), {{"rate", "200 Gb/sec (2X NDR)"}});
  EXPECT_EQ(node.cause_of("rdma-link-slow"),
            "mlx5_1 port 1 runs at 200 Gb/s, slower than its siblings' 400 Gb/s");
  EXPECT_EQ(node.ids("Expect=rdma_ib_200g_x1"), {});
  EXPECT_CONTAINS(node.check("Expect=rdma_ib_400g_x2")[0].cause,
                  "(mlx5_1 port 1: it runs at 200 Gb/s)");
  EXPECT_CONTAINS(node.check("Expect=rdma_roce")[0].cause, "the node has rdma,rdma_cm,");
  node.put("sys/class/infiniband/mlx5_1/device", {{"device", "0x101b"}});
  EXPECT_EQ(node.ids(), {});
}

TEST(only_link_local_gids_are_a_fault_on_roce_alone) {
  const Node node;
  node.add_gid("mlx5_1", 0, kLinkLocalGid, "RoCE v2");
  EXPECT_EQ(node.ids(), {});
  node.put(Machine::port("mlx5_1"), {{"link_layer", "Ethernet"}});
  EXPECT_CONTAINS(node.cause_of("rdma-gid-link-local"), "mlx5_1 port 1 has only link-local GIDs");
  EXPECT_EQ(node.check()[0].cure, "give eth2 an IP address");
}

TEST(missing_modules_are_named) {
  const Node node;
  node.remove("sys/class/misc");
  node.remove("sys/class/infiniband_verbs");
  node.add_pci("0000:77:00.0", "0x15b3", "");
  EXPECT_EQ(each(node.check(), &Finding::cure),
            {"install and load the driver, or look for its errors in dmesg",
             "run modprobe ib_uverbs", "run modprobe rdma_ucm"});
}

TEST(a_missing_device_node_warns_and_a_wrong_one_is_critical) {
  const Node node;
  node.folder("dev/infiniband");
  EXPECT_CONTAINS(node.cause_of("device-node-missing"), "/dev/infiniband/uverbs0, ");
  node.file("dev/infiniband/uverbs1", "");
  const Finding wrong = node.check().at(0);
  EXPECT(wrong.severity == Severity::critical);
  EXPECT_EQ(wrong.cause, "/dev/infiniband/uverbs1 is not a character device");
}

TEST(a_device_node_is_judged_by_its_number) {
  const SysDir root = SysDir::open_root();
  const auto check_null = [&](DeviceNumber number) {
    Findings findings;
    check_device_nodes({"n1", {.rdma = {.rdma_cm = {{"/dev/null", number}}}}, {}, root}, findings);
    return each(findings, &Finding::cause);
  };
  EXPECT_EQ(check_null({1, 3}), {});
  EXPECT_EQ(check_null({10, 122}), {"/dev/null is device 1:3, not 10:122"});
}

TEST(the_pool_must_fit_the_driver) {
  const Node node;
  node.add_imex_driver("ImexChannelCount: 64\n");
  EXPECT_CONTAINS(node.cause_of("imex-count"), "is 2048 but the driver's ImexChannelCount is 64");
  EXPECT(node.check()[0].severity == Severity::error);
  EXPECT_EQ(node.run({"check"}).status, 1);
  EXPECT_EQ(node.ids("imex_channel_count=64"), {});
  EXPECT_EQ(node.ids("ImexDomain=none Nodes=n1"), {});
  EXPECT_CONTAINS(node.cause_of("imex-major", "imex_channel_count=8\nimex_dev_major=99"), "is 234");
  node.add_imex_driver("ImexChannelCount: 0\n");
  node.remove("proc/devices");
  EXPECT_CONTAINS(node.cause_of("imex-disabled"), "ImexChannelCount=0");
}

TEST(a_stopped_daemon_matters_only_if_it_is_expected) {
  Node node;
  node.status = {.ready = false, .unready_reason = "nvidia-imex-ctl exited with status 255"};
  EXPECT_EQ(node.ids(), {});
  Inventory inventory = node.probe();
  inventory.imex.status = node.status;
  const Config config = parse_config("Expect=imex_ready", "fabric.conf", "");
  EXPECT_EQ(check_node({"n1", inventory, config, node.open(), {node.root()}, true}).at(0).cause,
            "imex_ready is expected but missing (nvidia-imex-ctl exited with status 255)");
  EXPECT_EQ(node.ids("Expect=imex_ready"), {});  // a capture cannot tell

  node.status.daemon_hangs = node.status.clique.fault = true;
  EXPECT_EQ(node.ids(), {"imex-clique", "imex-daemon-hangs"});
}

TEST(what_defeats_isolation_is_reported) {
  const Node node;
  node.add_imex_driver("CreateImexChannel0: 1\n");
  node.file("usr/bin/nvidia-modprobe", "...nvidia-imex-channel-device-file...");
  chmod(node.path("usr/bin/nvidia-modprobe").c_str(), 04755);
  const std::string toolkit = "etc/nvidia-container-runtime/config.toml";
  node.file(toolkit, "[features]\n# ignore-imex-channel-requests = true\n");
  EXPECT_EQ(node.ids(), {"imex-channel0", "imex-modprobe", "imex-container-toolkit"});

  node.add_imex_driver("CreateImexChannel0: 0\n");
  chmod(node.path("usr/bin/nvidia-modprobe").c_str(), 0755);
  node.file(toolkit, "[features]\n  ignore-imex-channel-requests = true\n");
  EXPECT_EQ(node.ids(), {});

  node.file("proc/driver/nvidia/capabilities/fabric-imex-mgmt", "DeviceFileMinor: 4323\n");
  node.file("dev/nvidia-caps/nvidia-cap4323", "");
  chmod(node.path("dev/nvidia-caps/nvidia-cap4323").c_str(), 0444);
  EXPECT_EQ(node.ids().back(), "imex-management-open");
}

TEST(channels_without_a_fence_are_reported_with_the_cause) {
  Node node;
  EXPECT_CONTAINS(node.cause_of("imex-not-fenced", "ImexFence=no"),
                  "hidden but not fenced (ImexFence=no)");
  node.remove("sys/fs/cgroup");
  EXPECT_CONTAINS(node.cause_of("imex-not-fenced"), "cgroup v1");
  node.conf("cgroup.conf", "CgroupPlugin=disabled");
  EXPECT_CONTAINS(node.cause_of("imex-not-fenced"), "no cgroup");
  node.conf("cgroup.conf", "CgroupPlugin=cgroup/v2");
  EXPECT_EQ(node.ids(), {});
  node.slurm.proctrack_type = "proctrack/linuxproc";
  EXPECT_CONTAINS(node.cause_of("imex-not-fenced"), "no cgroup");
  node.slurm.task_plugins = "task/affinity,task/cgroup";
  EXPECT_CONTAINS(node.cause_of("imex-not-fenced"), "no cgroup");
  node.conf("cgroup.conf", "CgroupPlugin=cgroup/v2\nConstrainCores=Yes");
  EXPECT_EQ(node.ids(), {});
}

TEST(the_spank_line_is_looked_for_through_includes) {
  Node node;
  node.conf("plugstack.conf", "# required spank_fabric.so\ninclude plugstack.d/*.conf\n");
  EXPECT_CONTAINS(node.cause_of("slurm-spank"), "batch and interactive steps get no IMEX channel");
  node.slurm.release = 2605;
  node.slurm.gres_types = "gpu,rdma";
  EXPECT_EQ(node.cause_of("slurm-spank"),
            "the SPANK plugin is not loaded, so adopted ssh sessions are not "
            "fenced, and steps get no private view of their GRES");
  node.conf("plugstack.d/fabric.conf", "optional\t/usr/lib/slurm/spank_fabric.so debug\n");
  EXPECT_EQ(node.ids(), {});
  node.slurm.plugstack = node.path("elsewhere.conf");
  EXPECT_EQ(node.ids(), {"slurm-spank"});
}

TEST(contain_is_needed_up_to_25_05) {
  Node node;
  node.slurm.prolog_contain = false;
  node.slurm.release = 2505;
  EXPECT_CONTAINS(node.cause_of("slurm-contain"), "PrologFlags=Contain");
  node.slurm.release = 2511;
  EXPECT_EQ(node.ids(), {});
}

TEST(parts_that_slurm_leaves_off_are_reported) {
  Node node;
  node.slurm.switch_type = "switch/nvidia_imex";
  node.slurm.node_features_plugins = "node_features/helpers";
  node.conf("gres.conf", node.run({"gres"}).out);
  EXPECT_EQ(node.ids(), {"slurm-gres-type", "slurm-switch", "slurm-features"});
  node.slurm.release = 2205;
  node.slurm.gres_types = "rdma";
  node.conf("slurm.conf", node.run({"features", "--conf"}).out);
  EXPECT_EQ(node.ids(), {});
}

TEST(a_user_namespace_is_unsupported) {
  Node node;
  node.slurm.namespace_type = "namespace/linux";
  node.conf("namespace.yaml",
            "defaults:\n  clone_ns_flags:\n    - CLONE_NEWPID\n  # - CLONE_NEWUSER\n");
  EXPECT_EQ(node.ids(), {});
  node.conf("namespace.yaml", "defaults:\n  clone_ns_flags: [\"CLONE_NEWUSER\"]\n");
  EXPECT_CONTAINS(node.cause_of("slurm-user-namespace"), "CLONE_NEWUSER is not supported");
}

TEST(the_mount_table_shows_private_propagation_and_leftovers) {
  const std::string shared = "1 0 8:1 / / rw shared:1 - ext4 /dev/sda rw\n";
  const std::string secluded = "3 0 8:1 / / rw - ext4 /dev/sda rw\n";
  EXPECT_EQ(mount_findings(secluded + shared + "2 1 0:5 / /tmp rw - tmpfs tmp rw\n"), {});
  EXPECT_EQ(mount_findings("1 0 8:1 / / rw master:1 - ext4 /dev/sda rw\n"), {});
  EXPECT_CONTAINS(mount_findings(secluded).at(0), "propagation is private on /, so");
  EXPECT_CONTAINS(mount_findings(shared + "2 1 0:5 / /my\\040home rw - autofs auto rw\n").at(0),
                  "private on /my home, so");
  EXPECT_EQ(mount_findings(shared + "2 1 0:5 / /dev/nvidia-caps-imex-channels rw - tmpfs t rw\n"),
            {"the host has a leftover mount on /dev/nvidia-caps-imex-channels"});
}
