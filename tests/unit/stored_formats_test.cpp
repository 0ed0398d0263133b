// Each sample is what a release wrote. Never change one: a new format adds its own.
#include <cstdlib>

#include "channels/journal.h"
#include "config/node_settings.h"
#include "node/daemon_outcome.h"
#include "os/file.h"
#include "registration/node_memory.h"
#include "status/history_format.h"
#include "status/status_files.h"
#include "support/temp_tree.h"
#include "support/test.h"
#include "view/pair_table.h"

using namespace fabric;

namespace {

std::string sample(const std::string& name) {
  const char* top = getenv("top_srcdir");
  const std::string path = std::string(top != nullptr ? top : ".") + "/tests/unit/samples/" + name;
  return read_file(path, 1 << 16).value_or("");
}

}  // namespace

// A job's file on a node is its Grant.
TEST(grant_format_1_opens) {
  EXPECT_EQ(Grant::decode(sample("grant.1")), {4242,
                                               1000,
                                               1'798'000'000'000'000,
                                               {{"gb[01-18]", {7, 8}}, {"gb[19-36]", {9, 2047}}},
                                               "cpu1",
                                               "a refusal",
                                               "a warning"});
}

TEST(journal_format_1_opens) {
  const test::TempTree state;
  state.file("fabric_channels", sample("journal.1"));
  const EventList events = Journal(state.root(), kSecond).read();
  EXPECT_EQ(events.size(), 2);
  EXPECT(!events[0].released && events[1].released);
  EXPECT_EQ(events[1].time, 1'798'000'060'000'000);
  EXPECT_EQ(events[1].grant, sample("grant.1"));
}

TEST(settings_format_1_opens) {
  const NodeSettings settings = NodeSettings::decode(sample("settings.1"));
  EXPECT_EQ(settings.node_name, "gb01");
  EXPECT_EQ(settings.cgroup_root, "/sys/fs/cgroup");
  EXPECT_EQ(settings.imex_dev_major, 234);
  EXPECT(settings.manages_channels && !settings.outside_domains && settings.fence);
  EXPECT(!settings.spank_loaded && settings.prolog_contain && !settings.tmpfs_namespace);
}

TEST(device_table_format_1_opens) {
  const DeviceTable table = DeviceTable::decode(sample("device-table.1"));
  EXPECT_EQ(table.gres + " " + table.folder + " " + table.alias, "render dri renderD128");
  EXPECT_EQ(table.for_every_step, {{"dri/by-path/x", PlanEntry::Kind::link, 0, 0, 0, 0, "../y"}});
  const Device& device = *table.devices_for({1}).at(0);
  EXPECT_EQ(device.name, "renderD129");
  EXPECT_EQ(device.entries, {{"dri/renderD129", PlanEntry::Kind::node, 0xe281, 0660, 1, 44}});
  EXPECT_EQ(device.ports, {1});
  EXPECT_EQ(device.identity_path + " " + device.identity_text,
            "sys/class/drm/renderD129/dev 226:129");
}

TEST(settings_format_2_opens) {
  const NodeSettings settings = NodeSettings::decode(sample("settings.2"));
  EXPECT_EQ(settings.node_name, "gb01");
  EXPECT(settings.fence_required && !NodeSettings::decode(sample("settings.1")).fence_required);
}

TEST(device_table_format_2_opens) {
  const DeviceTable table = DeviceTable::decode(sample("device-table.2"));
  EXPECT_EQ(table.devices.at(0).name + " " + table.devices[0].pci_address,
            "renderD129 0000:81:00.0");
}

// So a host that has not been upgraded reads all that it could have written itself.
TEST(a_value_is_written_in_the_oldest_format_that_holds_it) {
  EXPECT_EQ(Grant::decode(sample("grant.1")).encode(), sample("grant.1"));
  for (const std::string version : {"1", "2"}) {
    EXPECT_EQ(NodeSettings::decode(sample("settings." + version)).encode(),
              sample("settings." + version));
    EXPECT_EQ(DeviceTable::decode(sample("device-table." + version)).encode(),
              sample("device-table." + version));
  }
}

TEST(node_memory_format_1_opens_and_keeps_what_it_is_not_told_to_change) {
  const test::TempTree state;
  state.file("fabric_nodes", sample("nodes.1"));
  NodeMemory(state.root()).note("gb02", "probe-2", "rdma");
  EXPECT_EQ(read_remembered_nodes(state.root()),
            {{"gb01", {"probe-1", "imex,rdma", "7c5f3a0e"}}, {"gb02", {"probe-2", "rdma", ""}}});
  NodeMemory(state.root()).forget("gb02");
  EXPECT_EQ(read_file(state.path("fabric_nodes"), 100), sample("nodes.1"));
}

TEST(grant_format_2_opens) {
  const Grant grant = Grant::decode(sample("grant.2"));
  EXPECT_EQ(grant.daemon_group_of("gb20"), "gb[19-36]");
  EXPECT_EQ(grant.encode(), sample("grant.2"));
}

TEST(daemon_outcome_format_1_opens) {
  const DaemonOutcome outcome = DaemonOutcome::decode(sample("daemon.1"));
  EXPECT(outcome.issued == 1'798'000'000'000'000 && outcome.kind == DaemonOutcome::Kind::failed);
  EXPECT_EQ(outcome.text, "it hangs");
}

TEST(status_jobs_and_history_format_1_open) {
  const ControllerStatus status = ControllerStatus::decode(sample("status.1"));
  EXPECT(status.counters.grants == 9 && status.waiting_jobs == 3 &&
         status.pools.at(0).size() == 2047);
  std::string job;
  EXPECT_EQ(decode_jobs(sample("jobs.1"), [&](const JobEvent& event) { job = event.job.text(); }),
            {"rack1"});
  EXPECT_EQ(job, "4240_2");
  const std::string line = sample("history.1");
  HistoryRecord record;
  EXPECT(parse_history_line(std::string_view(line).substr(0, line.size() - 1), record));
  EXPECT(record.job == job && record.channels == "7,8" && record.nodes == "gb[01-18]");
}

TEST(pairs_format_1_opens) {
  const PairTable pairs = PairTable::decode(sample("pairs.1"));
  EXPECT_EQ(pairs.gpus.at(0).address, "0000:07:00.0");
  EXPECT_EQ(pairs.nearest({{0xc303, true}}), {0});
}
