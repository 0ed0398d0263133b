// Replays the hook orders of doc/architecture.md. The resources are stand-ins that record their
// calls, but for the channel and the fence, which need no root where there is no cgroup.
#include "node/lifecycle.h"

#include "node/channel.h"
#include "node/fence.h"
#include "os/error.h"
#include "os/text.h"
#include "support/test.h"

using namespace fabric;

namespace {

constexpr const char* kEventNames[] = {"begins", "namespace", "prepares", "confined",
                                       "enters", "starts",    "ends"};

struct Recorder : Resource {
  explicit Recorder(std::vector<std::string>& all) : calls(all) {}

  void plan(const StepFacts& facts, StepPlan& plan) override { plan.grant = facts.grant; }
  void apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) override {
    const bool early = event == StepEvent::prepares && !facts.mounts_are_settled;
    calls.push_back((early ? "early-" : "") + std::string(kEventNames[static_cast<int>(event)]));
    channel = plan.channel;
    if (event == fails_at) throw Error("it broke");
  }
  void confirm(StepEvent /*event*/, const StepPlan& /*plan*/) const override {
    calls.emplace_back("confirm");
  }
  void undo() override { calls.emplace_back("undo"); }

  std::vector<std::string>& calls;
  std::optional<StepEvent> fails_at;
  Channel channel = kNoChannel;
};

// A slurmstepd, whose hooks do as the plugins' do.
struct Stepd {
  Stepd(uint32_t release, StepKind step_kind) : kind(step_kind) {
    auto own = std::make_unique<Recorder>(calls);
    recorder = own.get();
    Lifecycle::Resources resources;
    resources.push_back(std::move(own));
    resources.push_back(std::make_unique<StepChannel>());
    resources.push_back(std::make_unique<Fence>());
    step.emplace([this](const SlurmSetup&) { return read_node(); }, std::move(resources));
    step->add_facts().slurm = {.release = release, .switch_type = "switch/fabric"};
  }

  NodeState read_node() {
    if (std::exchange(node_read_fails, false)) throw Error("cannot read /proc/devices");
    return node;
  }

  void call(std::string_view hook) {
    constexpr Plugin kSwitch = Plugin::switch_plugin;
    if (hook == "duplicate") {
      if (kind != StepKind::batch || step->facts().slurm.switch_reaches_batch_steps()) {
        step->add_facts().grant = grant.encode();
      }
      return step->handle(StepEvent::begins, kSwitch);
    }
    if (hook == "job_preinit" || hook == "init_post_opt") step->add_facts().kind = kind;
    if (hook == "option") step->add_facts().channel_option = option;
    if (hook == "init_post_opt") step->handle(StepEvent::prepares, Plugin::spank);
    if (hook == "fs_init") step->handle(StepEvent::job_namespace, kSwitch);
    if (hook == "job_init") step->handle(StepEvent::prepares, kSwitch);
    if (hook == "fork") step->handle(StepEvent::confined, kSwitch);
    if (hook == "child") step->handle(StepEvent::task_enters, kSwitch);
    if (hook == "privileged") step->handle(StepEvent::task_enters, Plugin::spank);
    if (hook == "post_fork") step->handle(StepEvent::confined, Plugin::spank);
    if (hook == "job_attach") step->handle(StepEvent::task_starts, kSwitch);
    if (hook == "task_init") step->handle(StepEvent::task_starts, Plugin::spank);
    if (hook == "end") step->handle(StepEvent::ends, kSwitch);
  }

  // What the resources were asked, or the first hook that failed and why.
  std::string replay(std::string_view hooks, int times = 1, std::string_view skipped = "") {
    for (const std::string_view hook : split(hooks, " ")) {
      try {
        for (int time = 0; time < times && hook != skipped; ++time) call(hook);
      } catch (const Error& error) {
        return std::string(hook) + ": " + error.what();
      }
    }
    return join(calls, " ");
  }

  StepKind kind;
  Grant grant = {.job_id = 7, .parts = {{"n1", {4, 9}}}};
  std::string option = "1";
  NodeState node = {.settings = {.node_name = "n1", .manages_channels = true}, .major = 240};
  bool node_read_fails = false;
  std::vector<std::string> calls;
  Recorder* recorder;
  std::optional<Lifecycle> step;
};

struct Order {
  std::vector<uint32_t> releases;
  StepKind kind;
  const char* hooks;
  const char* calls;
  const char* gate;  // the hook that refuses a task
};

std::vector<Order> orders_with_tasks() {
  return {
      {{2411, 2505, 2511, 2605},
       StepKind::srun,
       "duplicate job_preinit option init_post_opt job_init fork child privileged post_fork "
       "job_attach task_init end",
       "begins early-prepares prepares enters confined confirm confirm undo",
       "job_attach"},
      {{2411, 2505},
       StepKind::batch,
       "duplicate init_post_opt fork child privileged post_fork task_init end",
       "begins prepares enters confined confirm undo",
       "task_init"},
      {{2511, 2605},
       StepKind::batch,
       "duplicate init_post_opt job_init fork child privileged post_fork task_init end",
       "begins early-prepares prepares enters confined confirm undo",
       "task_init"},
      // Without the SPANK line.
      {{2411, 2505, 2511, 2605},
       StepKind::srun,
       "duplicate job_preinit job_init fork child job_attach end",
       "begins prepares confined confirm undo",
       "job_attach"},
      {{2411, 2505},
       StepKind::batch,
       "duplicate fork child end",
       "begins prepares confined confirm undo",
       "child"},
      {{2511, 2605},
       StepKind::batch,
       "duplicate job_init fork child end",
       "begins prepares confined confirm undo",
       "child"},
  };
}

void for_each_order(const std::function<void(Stepd&, const Order&)>& visit) {
  for (const Order& order : orders_with_tasks()) {
    for (const uint32_t release : order.releases) {
      Stepd stepd(release, order.kind);
      visit(stepd, order);
    }
  }
}

constexpr const char* kExternHooks =
    "duplicate fork child fs_init init_post_opt fork child post_fork end";

}  // namespace

TEST(every_order_prepares_and_confines_a_step_before_its_task_is_confirmed) {
  for_each_order(
      [](Stepd& stepd, const Order& order) { EXPECT_EQ(stepd.replay(order.hooks), order.calls); });
}

TEST(a_hook_that_comes_twice_refuses_nothing_and_moves_no_channel) {
  for_each_order([](Stepd& stepd, const Order& order) {
    stepd.node.settings.fence = true;
    EXPECT(stepd.replay(order.hooks, 2).ends_with("confirm undo undo"));
    EXPECT_EQ(stepd.recorder->channel, stepd.step->facts().grant.empty() ? kNoChannel : 4);
  });
}

TEST(a_failure_in_any_event_is_reported_by_the_task_and_by_no_earlier_hook) {
  for (const StepEvent event : {StepEvent::begins, StepEvent::prepares, StepEvent::confined}) {
    for_each_order([&](Stepd& stepd, const Order& order) {
      stepd.recorder->fails_at = event;
      EXPECT_EQ(stepd.replay(order.hooks), order.gate + std::string(": it broke"));
    });
  }
}

TEST(a_node_that_could_not_be_read_refuses_the_task_even_if_it_could_be_now) {
  for_each_order([](Stepd& stepd, const Order& order) {
    stepd.node_read_fails = true;
    EXPECT_EQ(stepd.replay(order.hooks), order.gate + std::string(": cannot read /proc/devices"));
  });
}

TEST(a_task_is_refused_if_the_hook_that_fences_it_never_came) {
  for_each_order([](Stepd& stepd, const Order& order) {
    stepd.node.settings.fence = true;
    const bool has_spank = std::string_view(order.hooks).find("post_fork") != std::string::npos;
    EXPECT_CONTAINS(stepd.replay(order.hooks, 1, has_spank ? "post_fork" : "fork"),
                    order.gate + std::string(": the step cannot be fenced"));
  });
}

TEST(a_step_that_was_never_prepared_is_prepared_before_it_is_confined) {
  Stepd stepd(2411, StepKind::batch);
  EXPECT_EQ(stepd.replay("duplicate post_fork task_init"), "begins prepares confined confirm");
}

TEST(a_later_fact_can_lift_a_refusal_that_an_earlier_one_implied) {
  for (const char* option : {"none", "1"}) {
    Stepd stepd(2605, StepKind::srun);
    stepd.grant = {.refusal = "the pool is empty"};
    stepd.option = option;
    const Order order = orders_with_tasks()[0];
    EXPECT_EQ(stepd.replay(order.hooks),
              option[0] == 'n' ? order.calls : "job_attach: the pool is empty");
  }
}

TEST(the_extern_step_stops_only_if_it_cannot_be_fenced) {
  for (const uint32_t release : {2411, 2605}) {
    Stepd refused_job(release, StepKind::external);
    refused_job.grant = {.refusal = "the pool is empty"};
    refused_job.node.settings.spank_loaded = true;
    refused_job.recorder->fails_at = StepEvent::job_namespace;
    EXPECT(refused_job.replay(kExternHooks).ends_with("prepares confined confirm undo"));

    Stepd unread(release, StepKind::external);
    unread.node_read_fails = true;
    EXPECT_EQ(unread.replay(kExternHooks, 1, "fs_init"), "post_fork: cannot read /proc/devices");
  }
}

TEST(without_spank_a_job_namespace_that_gets_no_view_is_not_made) {
  Stepd stepd(2411, StepKind::external);
  stepd.recorder->fails_at = StepEvent::job_namespace;
  EXPECT_EQ(stepd.replay("duplicate fork child fs_init"), "fs_init: it broke");
  EXPECT_EQ(stepd.calls, {"begins", "namespace"});
}
