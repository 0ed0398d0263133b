// What the allocator makes of the identities that nodes report.
#include "os/log.h"
#include "support/fake_scheduler.h"
#include "support/test.h"

using namespace fabric;
using test::FakeScheduler;

namespace {

constexpr const char* kWrongRack = "ImexDomain=a Nodes=n[1-2]\nImexDomain=b Nodes=n[3-4]\n";

std::vector<std::string>& captured_log() {
  static std::vector<std::string> lines;
  set_log_sink([](int, const char* line) { lines.emplace_back(line); });
  return lines;
}

}  // namespace

TEST(a_conflict_is_logged_once_with_its_nodes_and_the_jobs_that_share_a_number) {
  const auto& log = captured_log();
  FakeScheduler slurm(kWrongRack);
  EXPECT_EQ(slurm.start_on(1, "n1"), 1);
  EXPECT_EQ(slurm.start_on(2, "n3"), 1);
  for (const char* node : {"n1", "n2", "n3", "n3", "n4"}) slurm.report(node, "U");
  slurm.end(1);
  slurm.now += 3600 * kSecond;
  EXPECT_EQ(slurm.start_on(3, "n2"), 2);
  EXPECT_EQ(log.size(), 2);
  EXPECT_CONTAINS(log[0],
                  "cluster U are split, with n[1-2] in ImexDomain=a and n3 in ImexDomain=b");
  EXPECT_CONTAINS(log[1], "jobs 1 and 2 both have IMEX channel 1");
}

TEST(automatic_pools_follow_the_uuid_and_a_node_without_one_could_be_anywhere) {
  FakeScheduler slurm("ImexAutoDomains=yes");
  slurm.report("n1", "U");
  slurm.report("n2", "V");
  slurm.report("n3", "");
  slurm.report("cpu1", "", false);
  EXPECT_EQ(slurm.start_on(1, "n1"), 1);
  EXPECT_EQ(slurm.start_on(2, "n2"), 1);
  EXPECT_EQ(slurm.start_on(3, "n2"), 2);
  EXPECT_EQ(slurm.start_on(4, "n3"), 3);
  EXPECT_EQ(slurm.start_on(5, "n1"), 2);
  EXPECT_EQ(slurm.start_on(6, "n1"), 4);
  const Grant idle = slurm.start(7, {"cpu1"});
  EXPECT(idle.parts.empty() && idle.refusal.empty() && idle.excludes("cpu1"));
}

TEST(a_job_that_grows_takes_its_number_along_or_has_none_there) {
  FakeScheduler slurm(std::string(kWrongRack) + "ImexDomain=c Nodes=n5");
  slurm.start_on(1, "n1");
  slurm.start_on(2, "n3");
  EXPECT_EQ(slurm.grow(1, "n5").channels_on("n5"), {1});
  EXPECT_EQ(slurm.start_on(3, "n5"), 2);
  const Grant grant = slurm.grow(1, "n4");
  EXPECT_EQ(grant.channels_on("n4"), {});
  EXPECT_CONTAINS(grant.warning, "has no IMEX channel on n4");
}

TEST(a_daemons_members_are_the_jobs_nodes_in_one_nvlink_domain) {
  FakeScheduler slurm("ImexDaemon=job ImexAutoDomains=yes");
  for (const char* node : {"n10", "n9", "n1"}) slurm.report(node, "U");
  slurm.report("n2", "V");
  slurm.report("cpu1", "", false);
  EXPECT_EQ(slurm.start(1, {"n[1-2,9-10],cpu1"}).daemon_groups, {"n[1,9-10]", "n2"});
  EXPECT_EQ(slurm.start(2, {"n1,cpu1"}).daemon_groups, {});
  EXPECT_EQ(slurm.start(3, {"n[1-3]"}).daemon_groups, {"n[1-3]"});
}

TEST(names_make_a_host_list_that_has_just_those_names) {
  const std::vector<std::string> names = {"gb009", "gb010", "gb012",   "login",
                                          "n9",    "n10",   "r1n2-ib", "r1n3-ib"};
  const HostList list(to_host_list(names));
  EXPECT_EQ(list.size(), names.size());
  for (const std::string& name : names) EXPECT(list.contains(name));
  EXPECT_EQ(to_host_list({"gb010", "gb009", "gb012"}), "gb[009-010,012]");
  EXPECT_EQ(to_host_list({"n9", "n10", "n11"}), "n[9-11]");
}
