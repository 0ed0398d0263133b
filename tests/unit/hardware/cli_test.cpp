#include "cli/commands.h"
#include "machine.h"
#include "os/file.h"

using namespace fabric;
using namespace fabric::test;

namespace {

struct Everything : Machine {
  Everything() {
    add_adapter({"mlx5_0", "0000:1a:00.0", "Ethernet"});
    add_gid("mlx5_0", 3, kIpv4Gid, "RoCE v2");
    add_netdev("0000:1a:00.0", "eth2", {{"operstate", "up"}});
    add_vf({"mlx5_1", "0000:1a:00.1"}, "0000:1a:00.0", 0);
    set_state("mlx5_1", "1: DOWN", "2: Polling");
    add_rdma_cm();
    add_imex_driver();
    add_queue("dsa0", "wq0.0");
    add_kfd_gpu(1, 128, 0x6300);
  }
};

void expect_same_answers(const Machine& machine, const std::string& archive) {
  const TempTree copy;
  EXPECT_EQ(machine.run({"capture", copy.path(archive)}).err, "");
  run_tool(
      {"tar", "-C", copy.root(), archive.ends_with(".gz") ? "-xzf" : "-xf", copy.path(archive)});
  for (const char* command : {"probe", "features", "gres", "check", "address"}) {
    EXPECT_EQ(sfabric({command, "--json", "--sysroot", copy.root()}).out,
              machine.run({command, "--json"}).out);
  }
  EXPECT(!read_file(copy.path("sys/class/infiniband/mlx5_0/unread"), 100));
}

}  // namespace

TEST(probe_prints_a_table_for_each_family) {
  EXPECT_EQ(
      Everything().run({"probe"}).out,
      R"(RDMA    PORT  PROTOCOL  STATE   RATE      INTERFACE  GID             PCI           NUMA  VF OF   USABLE
mlx5_0  1     roce      ACTIVE  400 Gb/s  eth2       3: 10.0.0.1 v2  0000:1a:00.0  0     -       yes
mlx5_1  1     ib        DOWN    400 Gb/s  -          -               0000:1a:00.1  0     mlx5_0  no: it is DOWN (Polling)
rdma_cm is loaded

IMEX       CHANNELS
major 234  2048

QUEUE  KIND  MODE    TYPE  NUMA  NODE            USABLE
wq0.0  dsa   shared  user  0     /dev/dsa/wq0.0  yes

RENDER      VENDOR  TARGET  PCI
renderD128  amd     gfx942  0000:63:00.0
)");
  EXPECT_CONTAINS(Machine().run({"probe"}).out, "No RDMA, IMEX, DSA, IAA or render hardware");
}

TEST(probe_json_has_the_promised_keys) {
  std::string json = Everything().run({"probe", "--json"}).out;
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  for (const char* part :
       {R"({"schema":1,"imex":{"major":234,"channel_count":2048,)",
        R"("rdma":{"devices":[{"name":"mlx5_0","pci":"0000:1a:00.0","vendor":"0x15b3",)",
        R"("role":"data")", R"("physfn":null)", R"("physfn":"0000:1a:00.0")",
        R"("ports":[{"number":1,"protocol":"roce",)",
        R"("active":true,"usable":true,"reason":null,"rate_mbps":400000,"netdev":"eth2",)",
        R"("gid_index":3,)", R"("gid_index":null,"gids":[]}]}],)",
        R"("queues":[{"name":"wq0.0","kind":"dsa",)",
        R"("mode":"shared","type":"user","usable":true,)",
        R"("drm":{"gpus":[{"render_minor":128,"pci":"0000:63:00.0","vendor":"0x1002",)"}) {
    EXPECT_CONTAINS(json, part);
  }
}

TEST(text_from_sysfs_stays_text) {
  Machine machine;
  const std::string name = "a\"b\\\033[2J\nNodeName=x\xff";
  machine.add_adapter({.name = name});
  machine.add_rdma_cm();
  machine.set_state(name, "2: INIT", "5: LinkUp");
  EXPECT_CONTAINS(machine.run({"probe", "--json"}).out, R"("a\"b\\\u001b[2J\nNodeName=x\u00ff")");
  for (const char* command : {"probe", "gres", "check"}) {
    EXPECT_CONTAINS(machine.run({command}).out, R"(\x1b[2J\x0aNodeName=x\xff)");
  }
  EXPECT_CONTAINS(machine.run({"gres", "--node", "n1 Name=gpu"}).err,
                  "is not the name of one node");
}

TEST(colour_is_for_terminals) {
  const Everything machine;
  Console console{.colour = true};
  run_sfabric({"probe", "--sysroot=" + machine.root()}, console);
  EXPECT_CONTAINS(console.out, "\033[32myes\033[0m");
}

TEST(features_come_as_a_list_a_line_for_slurm_conf_or_json) {
  const Machine machine;
  EXPECT_EQ(machine.run({"features", "--conf"}).out, "NodeName=n1\n");
  machine.add_imex_driver();
  EXPECT_EQ(machine.run({"features"}).out, "imex\n");
  EXPECT_EQ(machine.run({"features", "--conf"}).out, "NodeName=n1 Features=imex\n");
  EXPECT_EQ(machine.run({"features", "--json"}).out,
            "{\n  \"schema\": 1,\n  \"node\": \"n1\",\n  \"features\": [\n    \"imex\"\n  ]\n}\n");
}

TEST(help_and_version_succeed) {
  EXPECT_CONTAINS(sfabric({"--version"}).out, "sfabric (slurm-fabric) " PACKAGE_VERSION);
  EXPECT_CONTAINS(sfabric({"--help"}).out, "  capture   archive");
  const Outcome help = sfabric({"check", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_CONTAINS(help.out, "  --sysroot DIR");
}

TEST(mistakes_are_named_and_check_never_passes_them_off_as_findings) {
  const Machine machine;
  const auto failure = [](const Strings& words) {
    const Outcome outcome = sfabric(words);
    EXPECT_EQ(outcome.out, "");
    return std::to_string(outcome.status) + " " + outcome.err;
  };
  EXPECT_CONTAINS(failure({}), "2 Usage: sfabric COMMAND");
  EXPECT_CONTAINS(failure({"prob"}), "2 sfabric: unknown command \"prob\"");
  EXPECT_CONTAINS(failure({"--json", "probe"}), "2 sfabric: the command comes before \"--json\"");
  EXPECT_CONTAINS(failure({"probe", "--drain"}), "2 sfabric: unknown option \"--drain\"");
  EXPECT_CONTAINS(failure({"probe", "x"}), "2 sfabric: unexpected argument \"x\"");
  EXPECT_CONTAINS(failure({"probe", "--sysroot"}), "2 sfabric: --sysroot needs a value");
  EXPECT_CONTAINS(failure({"probe", "--json=no"}), "2 sfabric: --json takes no value");
  const std::string absent = machine.path("absent");
  EXPECT_CONTAINS(failure({"probe", "--sysroot", absent}), "1 sfabric: cannot open the folder");
  EXPECT_CONTAINS(failure({"check", "--sysroot", absent}), "3 sfabric: cannot open the folder");
  EXPECT_CONTAINS(failure({"check", "--drain"}), "3 sfabric: --drain needs --update");
  EXPECT_CONTAINS(failure({"check", "--update", "--sysroot=/"}),
                  "3 sfabric: --update reports this");
  machine.file("bad.conf", "Expct=rdma");
  EXPECT_CONTAINS(
      failure({"check", "--sysroot", machine.root(), "--fabric-conf", machine.path("bad.conf")}),
      "3 sfabric: " + machine.path("bad.conf") + " line 1");
}

TEST(a_capture_gives_the_same_answers_and_holds_only_what_was_read) {
  Everything machine;
  machine.add_adapter({.name = std::string(120, 'x')});
  machine.put("sys/class/infiniband/mlx5_0", {{"unread", "secret"}});
  machine.link("sys/class/infiniband/dangling", "../../devices/absent");
  machine.add_pci("0000:77:00.0", "0x15b3", "");
  machine.folder("sys/module/nvidia_peermem");
  expect_same_answers(machine, "node.tar.gz");
  expect_same_answers(machine, "node.tar");
}

TEST(a_capture_replaces_no_file_and_spares_the_terminal) {
  const Everything machine;
  machine.file("kept", "mine");
  EXPECT_CONTAINS(machine.run({"capture", machine.path("kept")}).err, "exists; remove it");
  EXPECT_EQ(read_file(machine.path("kept"), 100), "mine");
  EXPECT(machine.run({"capture"}).out.starts_with("\x1f\x8b"));
  Console console{.terminal = true};
  EXPECT_EQ(run_sfabric({"capture"}, console), 2);
  EXPECT_CONTAINS(console.err, "name a file");
}

TEST(a_capture_has_the_settings_that_we_read_and_a_sysroot_uses_them_unless_told_otherwise) {
  Machine machine;
  machine.add_adapter({});
  machine.add_kfd_gpu(1, 128, 0x100);
  machine.conf("slurm.conf",
               "AccountingStoragePass=secret\nNodeName=gb1 Features=a\nNodeSet=rack "
               "Feature=a\nSwitchParameters=SoftRdma=yes");
  machine.conf("gres.conf", "Include gpus.conf");
  machine.conf("gpus.conf", "NodeName=gb1 Name=gpu File=/dev/dri/renderD128");
  machine.conf("fabric.conf", "Include more.conf\nExpect=imex Nodes=rack");
  machine.conf("more.conf", "Gres=rdma Shares=2");
  const TempTree copy;
  const std::string archive = copy.path("node.tar");
  EXPECT_EQ(machine.run({"capture", "--node", "gb1", archive}).err, "");
  EXPECT(read_file(archive, 1 << 20).value_or("secret").find("secret") == std::string::npos);
  run_tool({"tar", "-C", copy.root(), "-xf", archive});
  const Strings there = {machine.run({"gres", "--node", "gb1"}).out,
                         machine.run({"check", "--node", "gb1"}).out};
  EXPECT_CONTAINS(there[0], "Gres=rdma:ib:2\n");

  const auto here = [&](const char* command) {
    return sfabric({command, "--sysroot", copy.root()});
  };
  setenv("SLURM_CONF", copy.path("other/slurm.conf").c_str(), 1);
  EXPECT_CONTAINS(here("gres").out, "Gres=rdma:ib:1,render:amd:1\n");
  unsetenv("SLURM_CONF");
  unsetenv("SLURMD_NODENAME");
  EXPECT_EQ(here("gres").out, there[0]);
  EXPECT_CONTAINS(here("check").out, there[1].substr(0, there[1].find('\n')));

  copy.file("etc/slurm/gres.conf", "Include " + machine.path("etc/slurm/gpus.conf"));
  EXPECT_CONTAINS(here("gres").err, "gpus.conf is included but does not exist");
  copy.file("etc/slurm/capture.conf", "Version=3");
  EXPECT_CONTAINS(here("gres").err, "the capture has format 3; upgrade slurm-fabric");
}
