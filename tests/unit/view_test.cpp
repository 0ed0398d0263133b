#include <sys/sysmacros.h>

#include "families/environment.h"
#include "node/channel.h"
#include "node/step_cgroup.h"
#include "support/temp_tree.h"
#include "support/test.h"
#include "support/variables.h"
#include "view/make_table.h"

using namespace fabric;

namespace {

DeviceNode node(const std::string& path, uint32_t minor) {
  return {"/dev/" + path, {{231, minor}}};
}

// Slurm's units are the first nodes of `units`, each `shares` times.
DeviceTable table_of(const GresConfig& settings, const std::vector<Unit>& units) {
  std::vector<dev_t> first_files;
  for (const Unit& unit : units) {
    const auto number = unit.nodes[0].number.value_or(DeviceNumber());
    first_files.insert(first_files.end(), settings.shares, makedev(number.major, number.minor));
  }
  const test::TempTree root;
  return DeviceTable::decode(
      make_device_table(settings, first_files, units, {}, SysDir::open_root(root.root())).encode());
}

std::vector<std::string> view_of(const DeviceTable& table, const std::vector<uint32_t>& units) {
  Plan plan;
  plan_devices(plan, table, table.devices_for(units));
  std::vector<std::string> entries;
  entries.reserve(plan.entries.size());
  for (const PlanEntry& entry : plan.entries) {
    entries.push_back(entry.path + " " + std::to_string(minor(entry.number)));
  }
  return entries;
}

}  // namespace

TEST(a_job_with_one_of_eight_functions_has_only_its_nodes) {
  std::vector<Unit> functions;
  for (uint32_t n = 0; n < 8; ++n) {
    functions.push_back({.name = "mlx5_" + std::to_string(n),
                         .nodes = {node("infiniband/uverbs" + std::to_string(n), 192 + n)},
                         .common_nodes = {node("infiniband/rdma_cm", 58)}});
  }
  const DeviceTable table = table_of({"rdma"}, functions);
  EXPECT_EQ(view_of(table, {5}), {"infiniband/uverbs5 197", "infiniband/rdma_cm 58"});
  EXPECT_EQ(view_of(table, {1, 2}).size(), 3);
  EXPECT_EQ(view_of(table, {}), {});
  EXPECT_ERROR(view_of(table, {8}), "which gres.conf does not list");
}

TEST(an_alias_is_an_extra_name_and_never_displaces_a_real_one) {
  const DeviceTable table = table_of(
      {"render", 2, "renderD128"},
      {{.nodes = {node("dri/renderD129", 129)}}, {.nodes = {node("dri/renderD128", 128)}}});
  EXPECT_EQ(view_of(table, {0, 1}), {"dri/renderD129 129", "dri/renderD128 129"});
  EXPECT_EQ(view_of(table, {1, 2}), {"dri/renderD129 129", "dri/renderD128 128"});
}

TEST(a_file_in_gres_conf_that_is_no_unit_spoils_no_other) {
  const test::TempTree tree;
  const SysDir root = SysDir::open_root(tree.root());
  const DeviceTable table = make_device_table({"dsa"}, {makedev(1, 3), makedev(231, 0)},
                                              {{.nodes = {node("dsa/wq0.0", 0)}}}, {}, root);
  EXPECT_ERROR(require_present(table, table.devices[0], root),
               "dsa device 1:3 in gres.conf is not");
  EXPECT_EQ(view_of(table, {1}), {"dsa/wq0.0 0"});
}

TEST(a_suggested_variable_follows_each_step_unless_the_user_set_it) {
  test::Variables variables;
  suggest(variables, {"LIST", "a,b"});
  suggest(variables, {"LIST", "a"});
  EXPECT_EQ(variables.get("LIST"), "a");
  suggest(variables, {"LIST", ""});
  EXPECT_EQ(variables.values, {});
  suggest(variables, {"LIST", "a"});
  variables.set("LIST", "mine");
  suggest(variables, {"LIST", "b"});
  EXPECT_EQ(variables.values, {{"LIST", "mine"}});
}

TEST(a_step_takes_a_channel_by_its_position_or_is_told_why_not) {
  const Grant grant = {.job_id = 7, .parts = {{"n1", {4, 9}}, {"n2", {5, 6}}}};
  EXPECT_EQ(choose_step_channel(grant, "n2", std::nullopt), 5);
  EXPECT_EQ(choose_step_channel(grant, "n1", 2), 9);
  EXPECT_ERROR(choose_step_channel(grant, "n3", 1), "in none of its segments");

  const Grant refused = {.nodes_without_channel = "cpu1", .refusal = "the pool is empty"};
  EXPECT_ERROR(choose_step_channel(refused, "n1", std::nullopt), "the pool is empty");
  EXPECT_EQ(choose_step_channel(refused, "n1", 0), kNoChannel);
  EXPECT_EQ(choose_step_channel(refused, "cpu1", std::nullopt), kNoChannel);
}

TEST(only_a_step_on_cgroup_v2_has_a_cgroup_to_fence) {
  EXPECT_EQ(step_cgroup_in("0::/system.slice/slurmstepd.scope/job_7/step_batch/slurm\n"),
            "/system.slice/slurmstepd.scope/job_7/step_batch");
  EXPECT_EQ(step_cgroup_in("5:devices:/slurm/uid_0/job_7/step_0/slurm\n0::/\n"), "");
  EXPECT_EQ(step_cgroup_in("0::/system.slice/slurm\n"), "");
  EXPECT_EQ(job_of_cgroup("/system.slice/slurmstepd.scope/job_7/step_batch"), 7);
  EXPECT(!job_of_cgroup(""));
}
