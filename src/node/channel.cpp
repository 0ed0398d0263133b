#include "node/channel.h"

#include "channels/request.h"
#include "config/config.h"
#include "os/error.h"

namespace fabric {
namespace {

void decide(const StepFacts& facts, StepPlan& plan) {
  const auto position = facts.channel_option
                            ? std::optional(parse_channel_position(*facts.channel_option))
                            : std::nullopt;
  if (!plan.node.major || plan.grant.empty()) return;
  const Grant grant = Grant::decode(plan.grant);
  const std::string& node = plan.node.settings.node_name;
  const Channel channel = choose_step_channel(grant, node, position);
  require_driver_has(channel, plan.node.driver_channel_count);
  plan.channel = channel;
  // A node that never takes a channel has not missed one, but a job may have grown onto this.
  const bool concerned = !grant.excludes(node) || !grant.parts.empty();
  if (position != 0 && concerned && !grant.warning.empty()) plan.warnings.push_back(grant.warning);
}

}  // namespace

void StepChannel::plan(const StepFacts& facts, StepPlan& plan) {
  // Hidden first, so that a refusal leaves the folder empty.
  if (plan.node.major) plan.view.folders.push_back(channel_folder_name());
  if (plan.node.major) plan.fence[*plan.node.major] = {};
  decide(facts, plan);
  if (plan.node.major && plan.channel != kNoChannel) plan.fence[*plan.node.major] = {plan.channel};
  if (plan.node.major) plan_channel(plan.view, *plan.node.major, plan.channel);
}

void StepChannel::set_variables(const StepFacts& /*facts*/, const StepPlan& plan,
                                Environment& environment) const {
  if (!plan.node.settings.manages_channels) return;
  const std::string number = plan.channel == kNoChannel ? "" : std::to_string(plan.channel);
  for (const char* name : {"SLURM_IMEX_CHANNEL", "NVIDIA_IMEX_CHANNELS"}) {
    impose(environment, {.name = name, .value = number});
  }
  // NCCL stops if the GPUs are in an NVLink fabric and it cannot open a channel.
  suggest(environment,
          {.name = "NCCL_MNNVL_ENABLE", .value = plan.node.major && number.empty() ? "0" : ""});
}

Channel choose_step_channel(const Grant& grant, std::string_view node,
                            std::optional<uint32_t> position) {
  if (position == 0 || grant.excludes(node)) return kNoChannel;
  if (!grant.refusal.empty()) throw Error(grant.refusal);
  if (grant.parts.empty()) return kNoChannel;

  const std::vector<Channel> channels = grant.channels_on(node);
  if (channels.empty()) {
    throw Error("job " + std::to_string(grant.job_id) + " has no IMEX channel for node " +
                std::string(node) + ", which is in none of its segments");
  }
  const uint32_t wanted = position.value_or(1);
  if (wanted > channels.size()) {
    throw Error("--imex-channel=" + std::to_string(wanted) + " is beyond the job's " +
                std::to_string(channels.size()) +
                "; submit the job with --network=imex-channels=" + std::to_string(wanted));
  }
  return channels[wanted - 1];
}

void require_driver_has(Channel channel, std::optional<uint32_t> driver_channel_count) {
  if (channel >= kLargestChannelCount) {
    throw Error("there is no such channel as " + std::to_string(channel));
  }
  if (!driver_channel_count || channel < *driver_channel_count) return;
  throw Error(
      "the job has IMEX channel " + std::to_string(channel) +
      " but this node's driver has ImexChannelCount=" + std::to_string(*driver_channel_count) +
      "; an administrator must lower imex_channel_count to that, or raise "
      "NVreg_ImexChannelCount");
}

}  // namespace fabric
