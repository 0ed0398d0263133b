#include "os/sys_dir.h"

#include <sys/resource.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "machine.h"
#include "os/error.h"
#include "os/file.h"

using namespace fabric;
using namespace fabric::test;

TEST(links_never_lead_out_of_a_sysroot) {
  const TempTree tree;
  tree.file("secret", "outside");
  tree.file("root/secret", "inside");
  tree.link("root/a/absolute", "/secret");
  tree.link("root/a/climbing", "../../../../secret");
  tree.link("root/a/host", tree.path("secret"));
  tree.link("root/a/up", "../..");
  const SysDir root = SysDir::open_root(tree.path("root"));
  EXPECT_EQ(root.text("a/absolute"), "inside");
  EXPECT_EQ(root.text("a/climbing"), "inside");
  EXPECT_EQ(root.text("a/up/../secret"), "inside");
  EXPECT_EQ(root.dir("a/up").text("../secret"), "inside");
  EXPECT(!root.text("a/host"));
}

TEST(odd_files_are_failures_and_hang_nothing) {
  const TempTree tree;
  EXPECT(mkfifo(tree.path("fifo").c_str(), 0644) == 0);
  tree.file("huge", "4: ACTIVE");
  EXPECT(truncate(tree.path("huge").c_str(), 1LL << 40) == 0);
  tree.link("loop", "loop");
  tree.link("zero", "/dev/zero");
  tree.folder("folder");
  const SysDir strict = SysDir::open_root(tree.root());
  for (const std::string name : {"fifo", "huge", "loop", "folder"}) {
    EXPECT_ERROR(strict.text(name), "cannot read /" + name + ": ");
  }
  EXPECT(!strict.text("absent") && !strict.text("fifo/below") && !strict.text("zero"));

  ReadFailures failures;
  const SysDir root = strict.noting_failures_in(failures);
  for (const char* name : {"fifo", "huge", "loop", "zero", "folder", "absent", "fifo/below"}) {
    EXPECT(!root.text(name) && !root.content(name, 1 << 20));
  }
  EXPECT(!root.dir("fifo") && !root.dir("loop") && !root.dir("absent").dir("below"));
  EXPECT_EQ(root.children(), {"folder", "loop", "zero"});
  EXPECT_EQ(failures.size(), 4);
}

TEST(running_out_of_descriptors_is_not_taken_for_a_missing_driver) {
  Machine machine;
  machine.add_imex_driver();
  for (const SysDir& root : {SysDir::open_root(), machine.open()}) {
    // UndefinedBehaviorSanitizer needs a pipe for each type that it meets for the first time.
    find_imex_major(root);
    EXPECT_ERROR(open_folder("/none"), "cannot");
    rlimit before{};
    getrlimit(RLIMIT_NOFILE, &before);
    const rlimit none = {.rlim_cur = 0, .rlim_max = before.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    int code = 0;
    try {
      find_imex_major(root);
    } catch (const SystemError& error) {
      setrlimit(RLIMIT_NOFILE, &before);
      code = error.code();
    }
    EXPECT_EQ(code, EMFILE);
  }
}

TEST(a_probe_names_the_file_that_failed_and_reports_the_rest) {
  Machine machine;
  machine.add_adapter({.name = "mlx5_0", .pci = "0000:1a:00.0"});
  machine.add_adapter({.name = "mlx5_1"});
  machine.add_rdma_cm();
  machine.remove(Machine::port("mlx5_0") + "/state");
  machine.link(Machine::port("mlx5_0") + "/state", "state");
  const std::string failure =
      "cannot read /sys/devices/pci0000:00/0000:1a:00.0/infiniband/mlx5_0/ports/1/state: Too many "
      "levels";
  for (const std::string command : {"probe", "features", "gres"}) {
    const Outcome outcome = machine.run({command});
    EXPECT_EQ(outcome.status, command == "probe" ? 0 : 1);
    EXPECT_CONTAINS(outcome.err, failure);
  }
  EXPECT_CONTAINS(machine.run({"features"}).out, "rdma_ib_400g_x1");
  EXPECT_CONTAINS(machine.run({"probe", "--json"}).out, "\"failures\": [\n    \"" + failure);
  EXPECT_CONTAINS(machine.run({"check"}).out, "warning: " + failure);
}

TEST(a_file_of_slurms_that_cannot_be_read_is_not_taken_for_an_empty_one) {
  Machine machine;
  machine.add_kfd_gpu(1, 128, 0x100);
  machine.folder("etc/slurm/gres.conf");
  const Outcome gres = machine.run({"gres"});
  EXPECT_EQ(gres.out, "");
  EXPECT_CONTAINS(gres.err, "gres.conf is not a regular file");
  EXPECT_CONTAINS(machine.run({"check"}).out, "gres.conf is not a regular file");
}

TEST(a_folder_knows_its_real_path) {
  Machine machine;
  machine.add_adapter({.pci = "0000:1a:00.0"});
  EXPECT_EQ(machine.open().dir("sys/class/infiniband/mlx5_0/device").path(),
            "/sys/devices/pci0000:00/0000:1a:00.0");
}

TEST(the_real_root_is_read_too) {
  const SysDir root = SysDir::open_root();
  EXPECT_EQ(root.text("proc/sys/kernel/ostype"), "Linux");
  EXPECT(root.status("/dev/null")->st_rdev == makedev(1, 3));
}
