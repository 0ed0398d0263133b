// Each job has one channel of its own, and the kernel keeps it to that.
#include "os/text.h"
#include "verify/checks.h"

namespace fabric {
namespace {

// The one channel in the folder, if that is all there is.
std::optional<uint32_t> channel_in(const Message& folder) {
  if (folder.size() != 1 || !folder[0].contains("channel")) return std::nullopt;
  return folder[0]["channel"].get<uint32_t>();
}

std::string fault_of(const Message& folder, const std::string& step) {
  if (channel_in(folder)) return folder[0].at("denied") ? step + " may not open its channel" : "";
  std::vector<std::string> names;
  for (const Message& file : folder) names.push_back(file.at("name"));
  return step + (names.empty() ? " has no channel"
                               : " sees " + join(names, ", ") + ", and not one channel");
}

// Jobs in different pools may have the same number.
bool share_a_pool(const Config& config, const MessageByNode::value_type& a,
                  const MessageByNode::value_type& b) {
  const auto cluster_of = [](const Message& view) {
    const std::string clique = view.value("clique", "");
    return clique.substr(0, clique.find('.'));
  };
  if (a.first == b.first ||
      (!cluster_of(a.second).empty() && cluster_of(a.second) == cluster_of(b.second)))
    return true;
  return config.domain_of(a.first) == config.domain_of(b.first) && !config.imex_auto_domains;
}

}  // namespace

bool takes_channels(const Run& run, const std::string& node, const Message& view, Tally& tally) {
  if (view.at("channels").is_null()) {
    tally.leave_out(node, "the IMEX driver is not loaded");
  } else if (run.request.config.domain_of(node) == kNoDomain) {
    tally.leave_out(node, "it has ImexDomain=none");
  } else {
    return true;
  }
  return false;
}

Message through_other_job(Message device, const TestJob* other, const std::string& node) {
  const std::string path = device.value("path", "");
  device.erase("path");
  if (other != nullptr && other->views.contains(node))
    device["path"] = "/proc/" + other->views.at(node).at("pid").dump() + "/root" + path;
  return device;
}

void verify_own_channel(Run& run, const TestJob& job) {
  Tally& tally = run.tallies.channels;
  std::map<uint32_t, std::set<std::string>> nodes_with;
  for (const auto& [node, view] : job.views) {
    if (!takes_channels(run, node, view, tally)) continue;
    for (const auto& [key, step] :
         {std::pair("channels", "an srun step"), {"script_channels", "the batch script"}}) {
      if (!view.contains(key)) continue;
      const std::string fault = fault_of(view[key], step);
      if (fault.empty()) {
        nodes_with[channel_in(view[key]).value()].insert(node);
      } else {
        tally.fail(node, fault);
      }
    }
  }
  for (const auto& [channel, nodes] : nodes_with) {
    const std::string text = "job " + job.id + " has channel " + std::to_string(channel);
    for (const std::string& node : nodes) {
      if (nodes_with.size() > 1) {
        tally.fail(node, text + ", and another elsewhere");
      } else {
        tally.pass(node, text);
      }
    }
  }
}

void verify_channels_differ(Run& run, const TestJob& job, const TestJob* other) {
  Tally& tally = run.tallies.channels;
  for (const auto& own : job.views) {
    if (!takes_channels(run, own.first, own.second, tally)) continue;
    if (other == nullptr) return tally.skip(own.first, kNoOtherJob);
    const auto channel = channel_in(own.second.at("channels"));
    for (const auto& theirs : other->views) {
      if (channel && channel == channel_in(theirs.second.at("channels")) &&
          share_a_pool(run.request.config, own, theirs)) {
        tally.fail(own.first, "jobs " + job.id + " and " + other->id + " both have channel " +
                                  std::to_string(*channel));
      }
    }
  }
}

void verify_fence(Run& run, TestJob& job, const TestJob* other) {
  Tally& tally = run.tallies.fence;
  MessageByNode targets;
  for (const auto& [node, view] : job.views) {
    if (!takes_channels(run, node, view, tally)) continue;
    const auto own = channel_in(view.at("channels"));
    if (!own) {
      tally.skip(node, "the job does not have one channel");
      continue;
    }
    Message target = {{"major", view["channels"][0].at("major")}, {"minor", *own ^ 1}};
    if (other != nullptr && !other->views.empty()) {
      const auto& views = other->views;
      const Message& theirs =
          (views.contains(node) ? views.at(node) : views.begin()->second).at("channels");
      if (channel_in(theirs).value_or(*own) != *own) {
        target["minor"] = theirs[0].at("minor");
        target["path"] = theirs[0].at("path");
        target = through_other_job(target, other, node);
      }
    }
    targets[node].push_back(target);
  }
  for (const auto& [node, outcomes] : job.agents->ask("reach", targets, tally)) {
    if (outcomes.at(0) == "refused") {
      tally.pass(node, "the kernel refuses a job any other channel");
    } else if (outcomes[0] == "allowed") {
      tally.fail(node, "the kernel lets a job reach another's channel; see sfabric check there");
    } else {
      tally.skip(node, outcomes[0]);
    }
  }
}

}  // namespace fabric
