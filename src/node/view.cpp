#include "node/view.h"

#include "node/channel.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "view/apply.h"

namespace fabric {
namespace {

// A new mount namespace lacks the file through which the tmpfs plugins join the job's.
bool must_wait_for_join(const NodeState& node) {
  return node.settings.tmpfs_namespace &&
         !is_view_folder(open_folder("/dev"), channel_folder_name());
}

void make_view(const NodeState& node, Plan view, void (*how)(const Plan&)) {
  if (node.major || !node.settings.manages_channels || node.settings.outside_domains)
    return how(view);

  // A driver that loads later may make a channel0 in the host's folder, so that is hidden even
  // now. A node with no driver must run jobs, though, whether or not this can be done.
  const bool needs_view = !view.folders.empty();
  plan_channel(view, 0, kNoChannel);
  try {
    how(view);
  } catch (const Error& error) {
    if (needs_view) throw;
    log_debug(error.what());
  }
}

}  // namespace

void StepView::enter(const StepPlan& plan) {
  if (identity_ && made_ == plan.view && identity_->is_in_place()) return;
  identity_.reset();
  make_view(plan.node, plan.view, ensure_view);
  made_ = plan.view;
  if (plan.node.major) identity_.emplace(made_);
}

void StepView::apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) {
  if (event == StepEvent::job_namespace) {
    make_view(plan.node, plan.view, mount_view_here);
  } else if (event == StepEvent::prepares) {
    const bool has_tasks = facts.kind != StepKind::external;
    if (has_tasks && facts.mounts_are_settled && !must_wait_for_join(plan.node)) enter(plan);
  } else if (event == StepEvent::task_enters) {
    enter(plan);
    task_has_view_ = true;
  }
}

void StepView::confirm(StepEvent event, const StepPlan& plan) const {
  if (event == StepEvent::confined || (task_has_view_ && made_ == plan.view)) return;
  // The task is about to join the job's namespace, which exists only if it got the job's view.
  if (event == StepEvent::task_enters && must_wait_for_join(plan.node)) return;
  if (plan_is_in_place(plan.view)) return;
  throw Error(
      "the step does not have its own devices, since a namespace plugin is in use; an "
      "administrator must add `required spank_fabric.so` to plugstack.conf");
}

void enter_channel_view(const NodeState& node, Channel channel) {
  Plan view;
  if (node.major) {
    require_driver_has(channel, node.driver_channel_count);
    plan_channel(view, *node.major, channel);
  }
  make_view(node, view, ensure_view);
}

}  // namespace fabric
