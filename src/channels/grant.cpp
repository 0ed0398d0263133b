#include "channels/grant.h"

#include <ctime>

#include "config/config.h"
#include "os/wire.h"
#include "syntax/host_list.h"

namespace fabric {
namespace {

constexpr WireFormat kFormat = {
    .tag = "SFGR", .newest_version = 2, .description = "the job's channel Grant"};

}  // namespace

Time wall_time() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * kSecond + now.tv_nsec / 1000;
}

bool Grant::excludes(std::string_view node) const {
  return HostList(nodes_without_channel).contains(node);
}

std::vector<Channel> Grant::channels_on(std::string_view node) const {
  if (excludes(node)) return {};
  if (parts.size() == 1) return parts.front().channels;
  for (const Part& part : parts) {
    if (HostList(part.nodes).contains(node)) return part.channels;
  }
  return {};
}

std::string Grant::daemon_group_of(std::string_view node) const {
  for (const std::string& group : daemon_groups) {
    if (HostList(group).contains(node)) return group;
  }
  return "";
}

std::string Grant::encode() const {
  WireWriter out(kFormat, daemon_groups.empty() ? 1 : 2);
  out.u32(job_id);
  out.u32(user_id);
  out.u64(issued);
  out.u32(parts.size());
  for (const Part& part : parts) {
    out.text(part.nodes);
    out.numbers(part.channels);
  }
  out.text(nodes_without_channel);
  out.text(refusal);
  out.text(warning);
  if (!daemon_groups.empty()) out.u32(daemon_groups.size());
  for (const std::string& group : daemon_groups) out.text(group);
  return std::move(out).finish();
}

Grant Grant::decode(std::string_view bytes) {
  Grant grant;
  grant.read(bytes);
  return grant;
}

void Grant::read(std::string_view bytes) {
  WireReader in(kFormat, bytes);
  job_id = in.u32();
  user_id = in.u32();
  issued = static_cast<Time>(in.u64());
  parts.resize(in.count());
  for (Part& part : parts) {
    part.nodes = in.text();
    in.numbers(part.channels);
    for (const Channel channel : part.channels) {
      if (channel == kNoChannel || channel >= kLargestChannelCount) in.reject();
    }
  }
  nodes_without_channel = in.text();
  refusal = in.text();
  warning = in.text();
  daemon_groups.resize(in.version() >= 2 ? in.count() : 0);
  for (std::string& group : daemon_groups) group = in.text();
  in.finish();
}

std::string describe_channels(const std::vector<Channel>& channels) {
  if (channels.empty()) return "no channel";
  std::string text = channels.size() == 1 ? "channel " : "channels ";
  for (const Channel channel : channels) text += std::to_string(channel) + ",";
  text.pop_back();
  return text;
}

}  // namespace fabric
