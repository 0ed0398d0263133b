// What one slurmstepd knows of its step. The plugins each learn a part, in an order that differs
// between kinds of step and releases of Slurm, so every action here may be repeated.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <string_view>

#include "node/fence.h"
#include "node/job_store.h"
#include "node/settings.h"
#include "node/step_devices.h"
#include "os/shared_text.h"
#include "view/inspect.h"

namespace fabric {

class Step {
 public:
  void load_settings();
  const NodeSettings& settings() const { return settings_; }
  StepDevices& devices() {
    own_view_.reset();
    return devices_;
  }

  // Only the first counts: under stepmgr, those of the job's other steps pass through later.
  void take_grant(std::string_view encoded);
  // For a step whose credential has none.
  void take_grant_from_extern_step(uint32_t job_id, uint32_t user_id);
  void choose_position(uint32_t position) { position_ = position; }

  // Settles the channel. If the step must not start, that is recorded and there is no channel.
  Channel channel();
  void export_channel_to(Environment& environment);

  // False if a namespace plugin has yet to move the tasks, which a namespace of ours would prevent.
  bool may_enter_view_early() const;
  void enter_view(Channel channel);
  void mount_job_view();
  void locate_cgroup();
  void fence_if_safe_early();
  void fence();

  // The hooks that do the work cannot tell the user of a failure without draining the node, so the
  // first reason is kept for those that can. Tasks that are already forked see it too.
  void refuse(std::string_view reason);
  void require_no_refusal() const;
  // In a task, as root after any namespace plugin's join, and then as the user. Each throws if the
  // task must not run.
  void enter_task_view();
  void admit_task();
  // Empty after the first time.
  std::string take_warning();

  void end();

 private:
  bool fenced() const { return settings_.fence && major_; }
  void attach_fence(Fence::Phase phase);
  Channel decide_channel(const SysDir& root);
  Plan plan_for(Channel channel) const;
  void apply(Channel channel, void (*how)(const Plan&)) const;

  NodeSettings settings_;
  bool settings_loaded_ = false;
  std::optional<uint32_t> major_;  // only where the driver is loaded and channels are ours
  StepDevices devices_;

  std::atomic<bool> grant_taken_ = false;
  std::string encoded_grant_;
  std::optional<JobFile> job_file_;
  std::optional<uint32_t> position_;

  std::optional<Channel> channel_;
  std::string warning_;
  std::optional<ViewIdentity> own_view_;  // once it is made for channel_ and devices_
  bool task_has_view_ = false;
  Fence fence_;
  SharedText refusal_;
};

}  // namespace fabric
