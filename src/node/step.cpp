#include "node/step.h"

#include "inventory/imex_driver.h"
#include "node/step_channel.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "view/apply.h"

namespace fabric {

void Step::load_settings() {
  if (settings_loaded_) return;
  const auto accepted = fabric::load_settings();
  if (!accepted) throw Error("/run/slurm-fabric/settings is missing; restart slurmd on this node");
  settings_ = *accepted;
  if (settings_.manages_channels) {
    // Looked up for each step, so that a driver that loads after slurmd works at once.
    major_ = settings_.imex_dev_major != 0 ? settings_.imex_dev_major
                                           : find_imex_major(SysDir::open_root());
  }
  settings_loaded_ = true;
}

void Step::take_grant(std::string_view encoded) {
  if (grant_taken_.exchange(true)) return;
  encoded_grant_ = encoded;
  job_file_.emplace(Grant::decode(encoded).job_id, encoded);
}

void Step::take_grant_from_extern_step(uint32_t job_id, uint32_t user_id) {
  if (!major_ || !settings_.prolog_contain || grant_taken_) return;
  const auto encoded = read_job_file(job_id);
  if (!encoded || Grant::decode(*encoded).user_id != user_id) {
    throw Error("the extern step of job " + std::to_string(job_id) +
                " left no channel Grant on this node; see slurmd's log");
  }
  take_grant(*encoded);
}

Channel Step::decide_channel(const SysDir& root) {
  if (!major_ || encoded_grant_.empty()) return kNoChannel;
  const Grant grant = Grant::decode(encoded_grant_);
  const Channel channel = choose_step_channel(grant, settings_.node_name, position_);
  require_driver_has(channel, read_imex_parameters(root).channel_count);
  if (position_ != 0 && !grant.excludes(settings_.node_name)) warning_ = grant.warning;
  return channel;
}

Channel Step::channel() {
  if (!channel_) {
    channel_ = kNoChannel;
    try {
      const SysDir root = SysDir::open_root();
      channel_ = decide_channel(root);
      devices_.require_present(root);
    } catch (const Error& error) {
      refuse(error.what());
    }
  }
  return *channel_;
}

void Step::export_channel_to(Environment& environment) {
  if (settings_.manages_channels) export_channel(environment, channel());
}

Plan Step::plan_for(Channel channel) const {
  Plan plan;
  if (major_) plan_channel(plan, *major_, channel);
  devices_.add_to(plan);
  return plan;
}

bool Step::may_enter_view_early() const {
  // A new mount namespace lacks the file through which the tmpfs plugins join the job's.
  return !settings_.tmpfs_namespace || is_view_folder(open_folder("/dev"), channel_folder_name());
}

void Step::apply(Channel channel, void (*how)(const Plan&)) const {
  Plan plan = plan_for(channel);
  if (major_ || !settings_.manages_channels || settings_.outside_domains) return how(plan);

  // A driver that loads later may make a channel0 in the host's folder, so that is hidden even
  // now. A node with no driver must run jobs, though, whether or not this can be done.
  const bool needs_view = !plan.folders.empty();
  plan_channel(plan, 0, kNoChannel);
  try {
    how(plan);
  } catch (const Error& error) {
    if (needs_view) throw;
    log_debug(error.what());
  }
}

void Step::enter_view(Channel channel) {
  if (!settings_loaded_) throw Error("fabric_stepd_init must succeed first");
  if (major_ && channel != kNoChannel && channel != channel_) {
    require_driver_has(channel, read_imex_parameters(SysDir::open_root()).channel_count);
  }
  if (channel == channel_ && own_view_ && own_view_->is_in_place()) return;
  own_view_.reset();
  apply(channel, ensure_view);
  if (major_ && channel == channel_) own_view_.emplace(plan_for(channel));
}

void Step::mount_job_view() { apply(channel(), mount_view_here); }

void Step::locate_cgroup() {
  if (fenced()) fence_.locate(Fence::Phase::before_fork);
}

// Container plugins run a user's hooks before any task is forked. The fence can precede them only
// if the extern step has already had Slurm attach the job's program, for the fence to keep.
void Step::fence_if_safe_early() {
  if (settings_.prolog_contain) attach_fence(Fence::Phase::before_fork);
}

void Step::fence() { attach_fence(Fence::Phase::after_fork); }

void Step::attach_fence(Fence::Phase phase) {
  if (fenced()) fence_.attach(phase, settings_.cgroup_root, major_.value_or(0), channel());
}

void Step::refuse(std::string_view reason) {
  if (refusal_.get().empty()) refusal_.set(reason);
}

void Step::require_no_refusal() const {
  if (const std::string reason = refusal_.get(); !reason.empty()) throw Error(reason);
}

void Step::enter_task_view() {
  const Channel own = channel();
  require_no_refusal();
  enter_view(own);
  task_has_view_ = true;
}

void Step::admit_task() {
  const Channel own = channel();
  require_no_refusal();
  if (task_has_view_ || plan_is_in_place(plan_for(own))) return;
  throw Error(
      "the step does not have its own devices, since a namespace plugin is in use; an "
      "administrator must add `required spank_fabric.so` to plugstack.conf");
}

std::string Step::take_warning() { return std::exchange(warning_, ""); }

void Step::end() {
  if (job_file_) job_file_->leave();
}

}  // namespace fabric
