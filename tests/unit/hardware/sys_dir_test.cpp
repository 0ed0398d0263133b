#include "os/sys_dir.h"

#include <sys/sysmacros.h>
#include <unistd.h>

#include "machine.h"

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

TEST(odd_files_read_as_unknown_and_hang_nothing) {
  const TempTree tree;
  EXPECT(mkfifo(tree.path("fifo").c_str(), 0644) == 0);
  tree.file("huge", "4: ACTIVE");
  EXPECT(truncate(tree.path("huge").c_str(), 1LL << 40) == 0);
  tree.link("loop", "loop");
  tree.link("zero", "/dev/zero");
  tree.folder("folder");
  const SysDir root = SysDir::open_root(tree.root());
  for (const char* name : {"fifo", "huge", "loop", "zero", "folder", "absent", "fifo/below"}) {
    EXPECT(!root.text(name) && !root.content(name, 1 << 20));
  }
  EXPECT(!root.dir("fifo") && !root.dir("loop") && !root.dir("absent").dir("below"));
  EXPECT_EQ(root.children(), {"folder", "loop", "zero"});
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
