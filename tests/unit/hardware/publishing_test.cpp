#include "registration/feature_merger.h"
#include "registration/node_update.h"

#include "../support/test.h"

using namespace fabric;

namespace {

// The controller's lists for one node, changed as slurmctld changes them.
struct Controller {
  std::string available;
  std::string active = available;
  bool other_plugins = false;
  FeatureMerger merger;

  void receive(const std::string& report) {
    const std::string before = available + "," + report;  // as Slurm 22.05 passes it
    available = merger.merge({7, report, before, before, other_plugins}).list;
    active = merger.merge({7, report, active, before, other_plugins}).list;
  }

  void update(const std::string& new_available, const std::string& new_active) {
    available = new_available;
    active = merger.merge({7, new_active, active, available, other_plugins}).list;
  }
};

Findings critical(const char* cause) {
  return {{Severity::critical, "id", cause}, {Severity::error, "id", "not this"}};
}

NodeRecord drained_for(const char* reason) {
  return {.reason = reason, .drained = true, .out_of_service = true};
}

}  // namespace

TEST(a_report_replaces_our_features_and_keeps_the_sites) {
  Controller controller{"fast,rdma_ib_100g,drmaa,imexport"};
  controller.receive(make_report({"rdma", "rdma_ib_400g"}, "1"));
  EXPECT_EQ(controller.available, "fast,drmaa,imexport,rdma,rdma_ib_400g");
  controller.receive(make_report({}, "2"));
  EXPECT_EQ(controller.active, "fast,drmaa,imexport");
}

TEST(a_repeated_report_does_not_undo_an_update) {
  for (const bool other_plugins : {false, true}) {
    Controller controller{.available = "fast", .other_plugins = other_plugins};
    controller.receive(make_report({"rdma"}, "1"));
    controller.update("fast,imex", "fast,imex");
    controller.receive(make_report({"rdma"}, "1"));
    EXPECT_EQ(controller.available + " " + controller.active, "fast,imex fast,imex");
    controller.receive(make_report({"rdma"}, "2"));
    EXPECT_EQ(controller.available + " " + controller.active, "fast,rdma fast,rdma");
  }
}

TEST(later_plugins_see_only_their_own_part_of_a_report) {
  const std::string report = "mig," + make_report({"rdma"}, "1") + ",nps4";
  const MergedFeatures merged = FeatureMerger().merge({0, report, "fast", "fast", true});
  EXPECT_EQ(merged.incoming, "mig,nps4");
  EXPECT_EQ(merged.list, "fast,mig,nps4,rdma");
}

TEST(an_administrators_list_is_whole_but_a_reboots_is_a_part) {
  Controller alone{"fast,slow,rdma"};
  alone.update("fast,slow,rdma", "slow");
  EXPECT_EQ(alone.active, "slow");
  EXPECT_EQ(FeatureMerger().merge({0, "mig", "fast,rdma", "fast,mig,rdma", true}).list,
            "mig,fast,rdma");
}

TEST(an_update_is_sent_only_when_the_features_differ) {
  NodeRecord record{"rdma_ib,fast,mig,rdma", "rdma,fast,rdma_ib"};
  EXPECT(!plan_node_update(record, {"rdma", "rdma_ib"}, {}, true).features_change);
  const NodeUpdate update = plan_node_update(record, {"imex"}, {}, true);
  EXPECT(update.features_change);
  EXPECT_EQ(update.available + " " + update.active, "fast,mig,imex fast,imex");
  record.active = "fast";
  EXPECT(plan_node_update(record, {"rdma", "rdma_ib"}, {}, true).features_change);
}

TEST(only_a_critical_finding_drains_and_only_on_request) {
  EXPECT_EQ(plan_node_update({}, {}, critical("bad"), true).drain_reason, "sfabric: bad");
  EXPECT_EQ(plan_node_update({}, {}, critical("bad"), false).drain_reason, "");
  EXPECT_EQ(plan_node_update({}, {}, {{Severity::error}}, true).drain_reason, "");
  const NodeRecord ours = drained_for("sfabric: bad");
  EXPECT_EQ(plan_node_update(ours, {}, critical("bad"), true).drain_reason, "");
  EXPECT_EQ(plan_node_update(ours, {}, critical("worse"), true).drain_reason, "sfabric: worse");
}

TEST(only_our_own_drain_is_replaced_or_resumed) {
  NodeRecord ours = drained_for("sfabric: bad");
  EXPECT(plan_node_update(ours, {}, {}, true).resume);
  EXPECT(!plan_node_update(ours, {}, {}, false).resume);
  EXPECT(!plan_node_update(ours, {}, critical("bad"), true).resume);
  ours.rebooting = true;
  EXPECT(!plan_node_update(ours, {}, {}, true).resume);

  const NodeRecord theirs = drained_for("new disks");
  EXPECT(!plan_node_update(theirs, {}, {}, true).resume);
  EXPECT_EQ(plan_node_update(theirs, {}, critical("bad"), true).drain_reason, "");
}
