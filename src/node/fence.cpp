#include "node/fence.h"

#include "node/step_cgroup.h"
#include "os/device_filter.h"
#include "os/error.h"
#include "os/file.h"

namespace fabric {
namespace {

bool is_wanted(const NodeState& node) {
  return node.settings.fence && (node.major || !node.settings.pairs.empty());
}

std::string explain(const std::string& cause) {
  return "the step cannot be fenced to its own devices: " + cause +
         "; an administrator can mend that or set ImexFence=no";
}

}  // namespace

void Fence::attach(const StepPlan& plan) {
  if (cgroup_.empty() || (progress_->attached && keeps_job_program_)) return;
  const Fd cgroup = open_folder(plan.node.settings.cgroup_root + cgroup_);
  keeps_job_program_ = keep_parents_programs(cgroup);
  if (progress_->attached) return;
  restrict_devices(cgroup, plan.fence);
  *progress_ = {.attached = true, .channel = plan.channel};
}

void Fence::apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) {
  if (!is_wanted(plan.node) || (event != StepEvent::prepares && event != StepEvent::confined))
    return;
  const NodeSettings& settings = plan.node.settings;
  try {
    // As early as it can be: later hooks may run where /proc is another namespace's.
    if (cgroup_.empty()) cgroup_ = find_step_cgroup();
    if (event == StepEvent::prepares) {
      // Container plugins run a user's programs before `confined`. The fence can precede them only
      // if the extern step has had Slurm attach the job's program, for the fence to keep.
      if (settings.prolog_contain && facts.kind != StepKind::external) attach(plan);
      return;
    }
    if (cgroup_.empty() && settings.fence_required)
      throw Error("slurmstepd is in no step's cgroup");
    attach(plan);
    progress_->complete = true;
  } catch (const Error& error) {
    failure_ = explain(error.what());
    throw Error(failure_);
  }
}

void Fence::confirm(StepEvent /*event*/, const StepPlan& plan) const {
  if (!is_wanted(plan.node)) return;
  if (!failure_.empty()) throw Error(failure_);
  if (!progress_->complete)
    throw Error(explain("Slurm called no hook once the step had its cgroup"));
  if (progress_->attached && progress_->channel != plan.channel) {
    throw Error(explain("its channel changed after it was fenced"));
  }
}

}  // namespace fabric
