// What a step's lifecycle gives its resources, and what it asks of them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/node_settings.h"
#include "families/environment.h"
#include "os/device_filter.h"
#include "slurm_files/slurm_setup.h"
#include "view/pair_table.h"
#include "view/plan.h"

namespace fabric {

// In the order that they happen. doc/architecture.md gives the hook behind each.
enum class StepEvent : uint8_t {
  begins,         // the credential has been read
  job_namespace,  // in a child of the extern step, in the namespace that the job's tasks will join
  prepares,       // as root, before any program of the user's
  confined,       // Slurm has made the step's cgroup and attached the job's device program
  task_enters,    // in a task, as root, after any namespace plugin has moved it
  task_starts,    // in a task, as the user; the last chance to refuse it
  ends,
};

enum class StepKind : uint8_t {
  batch,  // or interactive; also a step that no hook has identified yet
  srun,
  external,  // the extern step, which has no task but those that ssh brings
};

enum class Holder : uint8_t { job, step, task };

struct GivenDevices {
  SlurmDevices files;
  bool whole_job = false;  // the step has all that the job has on this node, as a batch step does
};

// What the plugins have learned. They may add to it at any time.
struct StepFacts {
  SlurmSetup slurm;
  StepKind kind = StepKind::batch;
  std::optional<uint32_t> job_id;
  std::optional<uint32_t> user_id;
  std::string grant;                                   // encoded; empty if the credential has none
  std::optional<std::string> channel_option;           // --imex-channel, unchecked
  std::map<std::string, DeviceTable> tables;           // by GRES
  std::map<std::string, std::vector<uint32_t>> units;  // by GRES; the step may have none
  // Asks Slurm, so only RdmaFollows pays for it.
  std::function<GivenDevices(Holder, uint32_t local_rank)> given_devices;
  uint32_t node_count = 1;
  uint32_t local_rank = 0;  // in a task
  // Which gets the view of whichever task starts it. Asks Slurm, and only as a task enters.
  std::function<bool()> tasks_share_a_container = [] { return false; };
  bool mounts_are_settled = false;  // no plugin will mount anything more on the host for this step
};

// The node as a step finds it.
struct NodeState {
  NodeSettings settings;
  std::optional<uint32_t> major;  // only where the driver is loaded and channels are ours
  std::optional<uint32_t> driver_channel_count;
};

// What the step is to have. Each resource adds its part.
struct StepPlan {
  NodeState node;
  std::string grant;
  Channel channel = kNoChannel;
  Plan view;
  DeviceRules fence;
  std::map<std::string, std::vector<uint32_t>> task_units;  // by GRES, where a task has only some
  bool awaits_gpus = false;                                 // without which it has no adapter
  Holding adapters;                                         // that follow its GPUs
  std::vector<std::string> warnings;                        // for the user
};

// One thing that a step needs. Any function may be called again. An Error refuses the step.
class Resource {
 public:
  virtual ~Resource() = default;

  // Changes nothing. One that throws must leave the plan showing too little, never too much.
  virtual void plan(const StepFacts& /*facts*/, StepPlan& /*plan*/) {}
  // In a task, just before `task_enters` is applied. It may only take away, even if it throws.
  virtual void plan_task(const StepFacts& /*facts*/, StepPlan& /*plan*/) {}
  virtual void set_variables(const StepFacts& /*facts*/, const StepPlan& /*plan*/,
                             Environment& /*environment*/) const {}
  virtual void apply(StepEvent /*event*/, const StepFacts& /*facts*/, const StepPlan& /*plan*/) {}
  // Throws unless it has seen to the calling process. For the extern step the event is `confined`.
  virtual void confirm(StepEvent /*event*/, const StepPlan& /*plan*/) const {}
  // What lasts only as long as the step's cgroup or namespace needs none.
  virtual void undo() {}
};

}  // namespace fabric
