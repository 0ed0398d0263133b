#include "config/config.h"

#include <sys/stat.h>

#include "config/load.h"
#include "support/temp_tree.h"
#include "support/test.h"

using namespace fabric;

namespace {

Config parse(std::string_view file, std::string_view parameters = "") {
  return parse_config(file, "fabric.conf", parameters);
}

std::vector<std::string> names(std::string_view text) {
  std::vector<std::string> result;
  HostList(text).for_each([&](const std::string& name) { result.push_back(name); });
  return result;
}

}  // namespace

TEST(yes_and_no_have_several_spellings) {
  for (const std::string word : {"Yes", "TRUE", "on", "1"}) {
    EXPECT(parse("ImexFence=" + word).imex_fence);
  }
  for (const std::string word : {"No", "FALSE", "off", "0"}) {
    EXPECT(!parse("ImexFence=" + word).imex_fence);
  }
  EXPECT_ERROR(parse("ImexFence=y"), "yes or no");
}

TEST(no_settings_give_the_defaults) {
  const Config config = parse("");
  EXPECT_EQ(config.imex_channel_count, 2048);
  EXPECT_EQ(config.imex_reuse_delay_seconds, 600);
  EXPECT(config.imex_fence && !config.imex_run_when_exhausted && !config.imex_dev_major);
  EXPECT_EQ(config.gres_settings("rdma").shares, 1);
}

TEST(untidy_files_read_as_the_clean_one) {
  for (const char* text : {
           "ImexDomain=rack1 Nodes=gb[01-18]\nGres=render Shares=4\nImexReuseDelay=120\n",
           "\xef\xbb\xbfimexdomain=rack1 NODES=gb[01-18]\r\n\r\nGRES=Render shares=4\r\n"
           "imexreusedelay=2m",
           "# it's a rack\n  ImexDomain = \"rack1\"\tNodes ='gb[01-18]' # one\rGres= render \\\n"
           "  Shares=4\nImexReuseDelay=120s#x\n",
           "Nodes=gb[01-09],\\\r\ngb[10-18] ImexDomain=rack1\nShares=4 Gres=render\n"
           "ImexReuseDelay=\" 120 \"\n",
       }) {
    const Config config = parse(text);
    EXPECT_EQ(config.domain_of("gb18"), "rack1");
    EXPECT_EQ(config.domain_of("gb19"), "");
    EXPECT_EQ(config.gres_settings("render").shares, 4);
    EXPECT_EQ(config.imex_reuse_delay_seconds, 120);
  }
}

TEST(switch_parameters_override_the_file) {
  const Config config = parse("imex_channel_count=16\nImexFence=no",
                              "IMEX_Channel_Count = 8, imex_dev_major=\"240\"");
  EXPECT_EQ(config.imex_channel_count, 8);
  EXPECT_EQ(config.imex_dev_major, 240);
  EXPECT(!config.imex_fence);
}

TEST(bad_values_name_the_key_the_place_and_the_form) {
  EXPECT_ERROR(parse("", "imex_channel_count=2k"),
               "SwitchParameters in slurm.conf: imex_channel_count=\"2k\" is not valid; expected a "
               "whole number from 2 to 1048576");
  EXPECT_ERROR(parse("", "imex_channel_count=-5"), "imex_channel_count=\"-5\" is not valid");
  EXPECT_ERROR(parse("", "imex_channel_count=4294967298"), "is not valid");
  EXPECT_ERROR(parse("", "imex_dev_major=abc"), "imex_dev_major=\"abc\" is not valid");
  EXPECT_ERROR(parse("\n\nImexExhausted=maybe"), "fabric.conf line 3: ImexExhausted=\"maybe\"");
  EXPECT_ERROR(parse("ImexReuseDelay=ten"), "such as 600 or 10m");
  EXPECT_ERROR(parse("Gres=gpu"), "one of rdma, dsa, iaa, render");
  EXPECT_ERROR(parse("Gres=render Alias=../x"), "such as renderD128");
  EXPECT_ERROR(parse("Expect=rdma,bigmem"), "features that start with");
  EXPECT_ERROR(parse("ImexDomain= Nodes=a"), "ImexDomain=\"\" is not valid");
}

TEST(bad_lines_are_explained) {
  EXPECT_ERROR(parse("ImexFense=no"), "line 1: unknown key \"ImexFense\"; the keys accepted");
  EXPECT_ERROR(parse("", "imex_channels=4"), "unknown key \"imex_channels\"");
  EXPECT_ERROR(parse("Gres=rdma Alias=renderD128"), "accepted here are Gres, Shares, Issm");
  EXPECT_ERROR(parse("SoftRdma"), "\"SoftRdma\" is not a setting; write Key=Value");
  EXPECT_ERROR(parse("ImexDomain=a"), "needs Nodes=");
  EXPECT_ERROR(parse("ImexDomain=\"a Nodes=b"), "no closing quotation mark");
  EXPECT_ERROR(parse("ImexFence=no\nimexfence=yes"), "already set at fabric.conf line 1");
  EXPECT_ERROR(parse(std::string_view("\xff\xfeI\0m\0", 6)), "save it as UTF-8");
  EXPECT_ERROR(parse("A\x1b[2J=1"), "\"A\\x1b[2J\"");
}

TEST(a_node_belongs_to_one_domain) {
  EXPECT_ERROR(parse("ImexDomain=a Nodes=n[1-4]\nImexDomain=none Nodes=n4"),
               "line 2: node n4 is in ImexDomain=none and in a (fabric.conf line 1)");
  EXPECT_EQ(parse("ImexDomain=a Nodes=n[1-2]\nImexDomain=a Nodes=n[2-3]").domain_of("n3"), "a");
}

TEST(expectations_apply_to_their_nodes) {
  const Config config = parse("Expect=rdma\nExpect=imex,rdma Nodes=gb[01-02]");
  EXPECT_EQ(config.expected_features("gb02"), {"rdma", "imex"});
  EXPECT_EQ(config.expected_features("gb2"), {"rdma"});
}

TEST(host_lists_expand_as_slurm_does) {
  EXPECT_EQ(names("a,gb[08-10]"), {"a", "gb08", "gb09", "gb10"});
  EXPECT_EQ(names("r[1-2]n[9-10]-ib"), {"r1n9-ib", "r1n10-ib", "r2n9-ib", "r2n10-ib"});
  EXPECT(HostList("r[1,11][1-2]").contains("r112"));
  EXPECT(!HostList("n[1-20]").contains("n01"));
  EXPECT_ERROR(HostList("n[3-1]"), "not a number or a rising range");
  EXPECT_ERROR(HostList("n[1"), "not closed");
}

TEST(huge_host_lists_are_refused_without_expanding_them) {
  EXPECT_EQ(HostList("n[1-1000000]").size(), 1000000);
  EXPECT_ERROR(HostList("n[0-1000000]"), "more than a million names");
  EXPECT_ERROR(parse("Expect=rdma Nodes=a[1-999999999999]b[1-999999999999]"), "than a million");
}

TEST(the_file_is_optional_unless_it_is_named) {
  const test::TempTree tree;
  SlurmSetup slurm{.conf_dir = tree.root(), .switch_type = "switch/fabric"};
  EXPECT_EQ(load_config(slurm).path, "");
  tree.file("fabric.conf", "imex_channel_count=4");
  EXPECT_EQ(load_config(slurm).imex_channel_count, 4);

  slurm.switch_parameters = "fabric_conf=" + tree.path("other.conf");
  EXPECT_ERROR(load_config(slurm), "other.conf, which does not exist");
  tree.file("other.conf", "imex_channel_count=5");
  EXPECT_EQ(load_config(slurm).imex_channel_count, 5);
}

TEST(another_switch_plugin_keeps_its_parameters) {
  const test::TempTree tree;
  const SlurmSetup slurm{
      .conf_dir = tree.root(), .switch_type = "switch/hpe_slingshot", .switch_parameters = "vnis"};
  EXPECT_EQ(load_config(slurm).imex_channel_count, 2048);
}

TEST(huge_files_and_pipes_are_refused) {
  const test::TempTree tree;
  tree.file("huge", std::string((16 << 20) + 1, '\n'));
  EXPECT_ERROR(load_config_file(tree.path("huge"), {}), "larger than the limit of 16 MiB");
  EXPECT_EQ(mkfifo(tree.path("pipe").c_str(), 0600), 0);
  EXPECT_ERROR(load_config_file(tree.path("pipe"), {}), "not a regular file");
}
