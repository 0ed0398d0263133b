// Slurm's files, and what fabric.conf takes from them.
#include "channels/domain_map.h"
#include "config/describe.h"
#include "config/load.h"
#include "os/text.h"
#include "slurm_files/reader.h"
#include "support/temp_tree.h"
#include "support/test.h"

using namespace fabric;

namespace {

struct Folder : test::TempTree {
  std::string settings_in(const std::string& text) const {
    file("slurm.conf", text);
    std::string lines;
    for (const ConfigLine& line : read_slurm_settings({root()}, "slurm.conf"))
      lines += format_slurm_line(line.settings);
    return lines;
  }

  Config config_of(const std::string& text) const {
    file("fabric.conf", text);
    return load_config({.conf_dir = root()});
  }
};

constexpr const char* kNodeLines =
    "ClusterName=Lab\nNodeName=DEFAULT Features=gpu\nNodeName=gb[1-4]\nNodeName=cpu1 "
    "Feature=plain\n"
    "NodeSet=gpus Feature=gpu\nNodeSet=pair Nodes=gb[1-2]\nNodeSet=every Nodes=ALL\nNodeSet=empty "
    "Feature=no";

}  // namespace

TEST(slurms_lines_are_read_by_slurms_rules) {
  const Folder folder;
  EXPECT_EQ(folder.settings_in("A = 1 B=\"x y\"\r\n# C=1\nD=it's E+=2 #F=3"),
            "A=1 B=\"x y\"\nD=it's E=2\n");
  EXPECT_EQ(folder.settings_in("A=1,\\ \r\n2 \\ # why\nB=a\\#b C=\\\\\nD=1"),
            "A=1,2 B=a\\#b C=\\\\\nD=1\n");
  EXPECT_EQ(folder.settings_in("A=1 B=\"x#y\""), "A=1 B=\"x\n");
}

TEST(an_include_is_relative_to_the_folder_of_slurm_conf_and_is_no_pattern) {
  const Folder folder;
  folder.file("d/lab.conf", "Include d/inner.conf\ninclude inner.conf");
  folder.file("d/inner.conf", "A=1");
  folder.file("inner.conf", "B=2");
  EXPECT_EQ(folder.settings_in("ClusterName=Lab\nINCLUDE\td/%c.conf # why\nInclude d/*.conf"),
            "ClusterName=Lab\nA=1\nB=2\n");
  EXPECT_ERROR(folder.settings_in("Include gone.conf"), "gone.conf is included but does not exist");
  EXPECT_ERROR(folder.settings_in("Include slurm.conf"), "includes itself");
}

TEST(nodes_takes_all_a_node_set_and_a_feature) {
  const Folder folder;
  folder.file("slurm.conf", kNodeLines);
  const Config config = folder.config_of(
      "Expect=rdma Nodes=all\nExpect=imex Nodes=pair,gb4\nExpect=rdma_ib Nodes=every\n"
      "ImexDomain=a Nodes=gpus\nImexDomain=none Nodes=feature{plain}");
  EXPECT_EQ(config.warnings, {});
  EXPECT_EQ(config.expected_features("later9"), {"rdma", "rdma_ib"});
  EXPECT_EQ(config.expected_features("gb2"), {"rdma", "imex", "rdma_ib"});
  EXPECT_EQ(config.domain_of("gb3") + " " + config.domain_of("cpu1"), "a none");
  EXPECT_EQ(describe(parse_config(join(describe(config), "\n"), "", "")), describe(config));
}

TEST(a_domain_of_all_nodes_takes_in_those_that_come_later_and_leaves_room_for_no_other) {
  const Folder folder;
  EXPECT_EQ(DomainMap(folder.config_of("ImexDomain=none Nodes=ALL"))
                .place("x[1-2]")
                .nodes_without_channel,
            "x[1-2]");
  const Config config = folder.config_of("ImexDomain=a Nodes=n1\nImexDomain=a Nodes=ALL");
  const DomainMap map(config);
  EXPECT_EQ(map.place("n1").domains, map.place("x1").domains);
  EXPECT_ERROR(folder.config_of("ImexDomain=a Nodes=ALL\nImexDomain=b Nodes=n1"),
               "line 2: with Nodes=ALL, a node is in");
}

TEST(a_name_that_no_node_has_is_a_warning_unless_nodes_can_join) {
  const Folder folder;
  folder.file("slurm.conf", kNodeLines);
  const Config config = folder.config_of("Expect=rdma Nodes=gb[4-5]\nExpect=imex Nodes=empty");
  EXPECT_CONTAINS(config.warnings.at(0), "line 1: Slurm has no node gb5");
  EXPECT_CONTAINS(config.warnings.at(1), "line 2: no NodeName line of slurm.conf is in empty");
  EXPECT_EQ(config.expected_features("gb1"), {});
  EXPECT_ERROR(folder.config_of("Expect=rdma Nodes=block{b1}"), "a NodeSet, feature{NAME} or ALL");
  folder.file("slurm.conf", kNodeLines + std::string("\nMaxNodeCount=9"));
  EXPECT_EQ(folder.config_of("Expect=rdma Nodes=gb5").warnings, {});
}

TEST(fabric_conf_includes_other_files_and_errors_name_them) {
  const Folder folder;
  folder.file("slurm.conf", kNodeLines);
  folder.file("d/lab.conf", "\xef\xbb\xbfinclude \"my racks.conf\"\r\n");
  folder.file("my racks.conf", "\nImexDomain=a Nodes=gb1");
  EXPECT_EQ(folder.config_of("Include d/%c.conf # why").domain_of("gb1"), "a");
  EXPECT_ERROR(folder.config_of("ImexDomain=b Nodes=gb1\nInclude d/lab.conf"),
               "my racks.conf line 2: node gb1 is in");
  EXPECT_ERROR(folder.config_of("Include gone.conf"),
               "line 1: the included file \"gone.conf\" does not exist");
  EXPECT_ERROR(folder.config_of("Include fabric.conf"), "is already included");
}

TEST(a_time_has_slurms_spellings_but_a_bare_number_is_seconds) {
  const auto seconds = [](const std::string& text) {
    return parse_config("ImexReuseDelay=" + text, "", "").imex_reuse_delay_seconds;
  };
  for (const char* text :
       {"5400", "90m", "90minutes", "90:00", "1:30:00", "0-1:30", "0-01:30:00"}) {
    EXPECT_EQ(seconds(text), 5400);
  }
  for (const char* text : {"1-0", "1d", "24Hours"}) EXPECT_EQ(seconds(text), 86400);
  for (const char* text : {"8-0", "1:2:3:4", "1:", "-5", "1:2-3", "1-2-3", "UNLIMITED", "5ms"}) {
    EXPECT_ERROR(seconds(text), "up to a week");
  }
}
