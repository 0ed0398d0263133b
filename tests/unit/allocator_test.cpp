#include <fcntl.h>
#include <sys/stat.h>

#include <thread>

#include "os/file.h"
#include "os/log.h"
#include "support/fake_scheduler.h"
#include "support/test.h"

using namespace fabric;
using test::FakeScheduler;

namespace {

constexpr const char* kTwoRacks =
    "imex_channel_count=3 ImexReuseDelay=0\n"
    "ImexDomain=a Nodes=n[1-2]\nImexDomain=b Nodes=n[3-4]\nImexDomain=none Nodes=cpu[1-9]";

std::string logged;  // NOLINT(cert-err58-cpp)

void capture_log() {
  set_log_sink([](int, const char* line) { logged += line; });
}

}  // namespace

TEST(numbers_are_reused_lowest_first_once_rested_and_else_oldest_first) {
  FakeScheduler slurm("imex_channel_count=4");
  for (uint32_t id = 1; id <= 3; ++id) EXPECT_EQ(slurm.start_on(id, "n1"), id);
  for (const uint32_t id : {3, 2, 1}) slurm.end(id);
  EXPECT_EQ(slurm.start_on(4, "n1"), 3);
  slurm.now += 601 * kSecond;
  EXPECT_EQ(slurm.start_on(5, "n1"), 1);
}

TEST(a_clock_that_is_set_back_frees_nothing_early) {
  FakeScheduler slurm("imex_channel_count=4");
  slurm.start_on(1, "n1");
  slurm.begin_to_end(1);
  slurm.start_on(2, "n1");
  slurm.end(2);
  slurm.now -= 3600 * kSecond;
  EXPECT_EQ(slurm.start_on(3, "n1"), 3);
  EXPECT_EQ(slurm.start_on(4, "n1"), 2);
  EXPECT_EQ(slurm.start_on(5, "n1"), kNoChannel);
}

TEST(nodes_outside_all_domains_take_nothing) {
  FakeScheduler slurm(kTwoRacks);
  const Grant idle = slurm.start(1, {"cpu[1-9]"});
  EXPECT(idle.parts.empty() && idle.refusal.empty() && idle.excludes("cpu5"));
  const Grant mixed = slurm.start(2, {"cpu[8-10],n1"});
  EXPECT_EQ(mixed.nodes_without_channel, "cpu[8-9]");
  EXPECT_EQ(mixed.channels_on("cpu9"), {});
  EXPECT_EQ(mixed.channels_on("cpu10"), {1});
}

TEST(a_job_that_can_never_fit_is_refused_and_does_not_wait) {
  FakeScheduler slurm(kTwoRacks);
  const FakeScheduler::Record greedy = {"n1", "imex-channels=3"};
  EXPECT(slurm.could_start(greedy));
  EXPECT_CONTAINS(slurm.start(1, greedy).refusal, "needs 3 IMEX channels but the pool has only 2");
}

TEST(segments_get_distinct_channels_or_none) {
  FakeScheduler slurm(kTwoRacks);
  const FakeScheduler::Record wide = {
      "n[1-4]", "unique-channel-per-segment", 0, {"n[1-2]", "n[3-4]"}};
  const Grant grant = slurm.start(1, wide);
  EXPECT_EQ(grant.channels_on("n2"), {1});
  EXPECT_EQ(grant.channels_on("n3"), {2});
  EXPECT_EQ(slurm.start_on(2, "n4"), 1);
  EXPECT(!slurm.could_start(wide));
  EXPECT(slurm.start(3, wide).parts.empty());
  EXPECT_EQ(slurm.start_on(4, "n1"), 2);
}

TEST(a_heterogeneous_job_holds_its_channel_until_its_last_component_has_gone) {
  FakeScheduler slurm(kTwoRacks);
  EXPECT(slurm.start(1, {"cpu1", "", 1}).parts.empty());
  EXPECT_EQ(slurm.start(2, {"n1", "", 1}).channels_on("n1"), {1});
  slurm.restart(kTwoRacks);
  EXPECT_EQ(slurm.start(3, {"n2", "", 1}).channels_on("n2"), {1});
  slurm.end(2);
  EXPECT_EQ(slurm.start_on(4, "n1"), 2);
}

TEST(a_component_never_joins_a_channel_that_another_job_has_in_its_domain) {
  FakeScheduler slurm(kTwoRacks);
  slurm.start(1, {"n1", "", 1});
  EXPECT_EQ(slurm.start_on(9, "n3"), 1);
  EXPECT(!slurm.could_start({"n4", "", 1}));
  EXPECT_CONTAINS(slurm.start(2, {"n4", "", 1}).refusal, "no IMEX channel was free");
}

TEST(a_forgotten_job_holds_its_channel_for_a_grace_period) {
  FakeScheduler slurm(kTwoRacks);
  slurm.start_on(1, "n1");
  slurm.jobs.clear();
  slurm.start_allocator(kTwoRacks);
  EXPECT_EQ(slurm.start_on(1, "n1"), 2);
  slurm.restart(kTwoRacks);
  EXPECT(!slurm.could_start({"n1"}));
  slurm.now += Ledger::kForgottenJobGrace;
  EXPECT_EQ(slurm.start_on(2, "n1"), 1);
}

TEST(of_all_jobs_in_the_journal_only_the_forgotten_one_is_held_for_the_grace_period) {
  constexpr const char* kConf = "imex_channel_count=4 ImexReuseDelay=0";
  FakeScheduler slurm(kConf);
  for (uint32_t id = 1; id <= 3; ++id) slurm.start_on(id, "n1");
  slurm.end(3);
  slurm.jobs.erase(2);
  slurm.restart(kConf);
  EXPECT_EQ(slurm.start_on(4, "n1"), 3);
  slurm.end(1);
  EXPECT_EQ(slurm.start_on(5, "n1"), 1);
  EXPECT(!slurm.could_start({"n1"}));
}

TEST(a_channel_rests_though_its_grant_left_the_journal_and_its_job_was_purged_unseen) {
  for (const bool restarts_again : {false, true}) {
    FakeScheduler slurm("");
    EXPECT_EQ(slurm.start_on(1, "n1"), 1);
    slurm.allocator->save();
    slurm.state.remove("fabric_channels");
    slurm.restart("");
    slurm.end(1);
    slurm.jobs.clear();
    if (restarts_again) slurm.restart("");
    EXPECT_EQ(slurm.start_on(2, "n1"), 2);
    slurm.now += Ledger::kForgottenJobGrace;
    EXPECT_EQ(slurm.start_on(3, "n1"), 3);
    slurm.now += 601 * kSecond;
    EXPECT_EQ(slurm.start_on(4, "n1"), 1);
  }
}

TEST(a_second_rebuild_keeps_the_rests_and_the_forgotten_jobs) {
  FakeScheduler slurm("");
  for (uint32_t id = 1; id <= 4; ++id) slurm.start_on(id, "n1");
  slurm.end(1);
  slurm.jobs.erase(2);
  slurm.restart("");
  EXPECT_EQ(slurm.start_on(5, "n1"), 5);
  slurm.end(3);
  // As when Slurm loads a job once more.
  slurm.jobs[4].grant = slurm.allocator->adopt(slurm.jobs[4].saved_grant);
  EXPECT_EQ(slurm.start_on(6, "n1"), 6);
  slurm.now += 601 * kSecond;
  for (const Channel channel : {1, 3, 7}) EXPECT_EQ(slurm.start_on(10 + channel, "n1"), channel);
}

TEST(a_journal_that_hangs_holds_up_no_grant) {
  FakeScheduler slurm("ImexReuseDelay=0");
  // Opening this to write waits for a reader.
  const std::string path = slurm.state.path("fabric_channels");
  EXPECT(mkfifo(path.c_str(), 0600) == 0);
  for (uint32_t id = 1; id <= 100; ++id) {
    EXPECT_EQ(slurm.start_on(id, "n1"), 1);
    slurm.end(id);
  }
  capture_log();
  const Fd reader(open(path.c_str(), O_RDWR | O_CLOEXEC));
  slurm.allocator->save();
  EXPECT_CONTAINS(logged, "cannot sync fabric_channels");
}

TEST(a_torn_journal_loses_only_the_torn_entry) {
  capture_log();
  FakeScheduler slurm("");
  slurm.start_on(1, "n1");
  slurm.end(1);
  slurm.allocator->save();
  const auto journal = read_file(slurm.state.path("fabric_channels"), 1 << 20).value_or("");
  slurm.state.file("fabric_channels", journal.substr(0, 30) + journal);
  slurm.restart("");
  EXPECT_CONTAINS(logged, "fabric_channels: an entry is damaged");
  EXPECT_EQ(slurm.start_on(2, "n1"), 2);
}

TEST(the_pool_works_without_its_journal) {
  capture_log();
  FakeScheduler slurm("");
  slurm.state.remove("");
  EXPECT_EQ(slurm.start_on(1, "n1"), 1);
  slurm.restart("");
  EXPECT_CONTAINS(logged, "a restart may reuse channels without their rest");
  EXPECT_EQ(slurm.start_on(2, "n1"), 2);
}

TEST(the_journal_forgets_what_no_longer_matters) {
  FakeScheduler slurm("");
  for (uint32_t id = 1; id <= 100; ++id) {
    slurm.start_on(id, "n1");
    slurm.end(id);
    slurm.allocator->save();
    slurm.now += 200 * kSecond;
  }
  EXPECT(Journal(slurm.state.root(), 0).read().size() <= 20);
}

// As slurmctld's threads do under its read lock. It is ThreadSanitizer that judges this.
TEST(readers_may_ask_for_grants_at_once_while_jobs_are_released) {
  FakeScheduler slurm("ImexReuseDelay=0");
  for (uint32_t round = 0; round < 20; ++round) {
    for (uint32_t id = 1; id <= 50; ++id) EXPECT_EQ(slurm.start_on(id, "n1"), id);
    for (auto& entry : slurm.jobs) entry.second.running = false;
    std::vector<std::jthread> readers;
    readers.reserve(4);
    for (int reader = 0; reader < 4; ++reader) {
      readers.emplace_back([&] {
        for (const auto& [id, job] : slurm.jobs) slurm.allocator->encoded(job.grant, slurm.now);
      });
    }
  }
}

TEST(among_many_completing_jobs_one_that_has_gone_is_found_in_turn_or_when_the_pool_is_empty) {
  FakeScheduler slurm("imex_channel_count=103 ImexReuseDelay=0");
  for (uint32_t id = 1; id <= 100; ++id) slurm.start_on(id, "n1");
  for (uint32_t id = 1; id <= 100; ++id) slurm.begin_to_end(id);
  slurm.jobs.erase(90);
  for (int turn = 0; turn < 40; ++turn) slurm.could_start({"n1"});
  EXPECT_EQ(slurm.start_on(201, "n1"), 90);

  EXPECT_EQ(slurm.start_on(202, "n1"), 101);
  EXPECT_EQ(slurm.start_on(203, "n1"), 102);
  slurm.jobs.erase(80);
  EXPECT_EQ(slurm.start_on(204, "n1"), 80);
  EXPECT_EQ(slurm.start_on(205, "n1"), kNoChannel);
}
