// Each job has the GRES and adapters that it was given, and no others.
#include <algorithm>

#include "verify/checks.h"

namespace fabric {
namespace {

using DeviceNumbers = std::set<std::pair<uint32_t, uint32_t>>;

DeviceNumbers::value_type number_of_file(const Message& file) {
  return {file.at("major"), file.at("minor")};
}

// An alias has the number of its device.
DeviceNumbers reachable(const Message& view, const std::string& gres) {
  DeviceNumbers numbers;
  for (const Message& file : view.at("files").at(gres)) {
    if (!file.at("denied")) numbers.insert(number_of_file(file));
  }
  return numbers;
}

std::string too_many(size_t count, const std::string& gres, uint32_t held) {
  return "a job with " + gres + ":" + std::to_string(held) + " can reach " + std::to_string(count);
}

std::string fault_of_devices(const TestJob& job, const TestNode& node, const std::string& gres) {
  const Message& view = job.views.at(node.name);
  for (const Message& file : view.at("files").at(gres)) {
    if (!file.at("denied") && !file.value("failure", "").empty())
      return file.value("path", "") + " does not open: " + file.value("failure", "");
  }
  const size_t count = reachable(view, gres).size();
  const uint32_t held = job.count_of(gres);
  if (held > 0 && count == 0) return "a job with " + gres + " can reach none";
  // The render nodes of gres/gpu are Slurm's to confine.
  const bool has_foreign = gres == "render" && node.count_of("gpu") > 0;
  return count > held && !has_foreign ? too_many(count, gres, held) : "";
}

// One device of each GRES that the job was not given, the other job's if possible.
Message devices_of_others(const TestJob& job, const TestJob* other, const TestNode& node,
                          const MessageByNode& whole_nodes) {
  Message targets = Message::array();
  for (const std::string& gres : gres_names()) {
    if (node.count_of(gres) == 0) continue;
    const DeviceNumbers own = reachable(job.views.at(node.name), gres);
    Message target;
    for (const MessageByNode* views : {&whole_nodes, other != nullptr ? &other->views : nullptr}) {
      if (views == nullptr || !views->contains(node.name)) continue;
      for (const Message& file : views->at(node.name).at("files").at(gres)) {
        if (!file.at("denied") && !own.contains(number_of_file(file))) target = file;
      }
    }
    if (target.is_null()) continue;
    target["name"] = target["path"];
    targets.push_back(through_other_job(target, other, node.name));
  }
  return targets;
}

}  // namespace

void verify_own_devices(Run& run, const TestJob& job) {
  Tally& tally = run.tallies.devices;
  for (const TestNode& node : job.shape.nodes) {
    if (!job.views.contains(node.name)) continue;
    tally.leave_out(node.name, "it has none of our GRES");
    for (const std::string& gres : gres_names()) {
      if (node.count_of(gres) == 0) continue;
      const std::string fault = fault_of_devices(job, node, gres);
      if (fault.empty()) {
        tally.pass(node.name, "steps have their own " + gres + " and no other");
      } else {
        tally.fail(node.name, fault);
      }
    }
  }
}

void verify_gpu_adapters(Run& run, const TestJob& job) {
  Tally& tally = run.tallies.gpu_adapters;
  for (const auto& [node, view] : job.views) {
    if (view.at("pairs").is_null()) {
      tally.leave_out(node, "adapters do not follow GPUs");
    } else if (view.value("pairs", "").empty()) {
      tally.pass(node, "steps have the adapters of their GPUs");
    } else {
      tally.fail(node, view["pairs"]);
    }
  }
}

void verify_confinement(Run& run, TestJob& job, const TestJob* other,
                        const MessageByNode& whole_nodes) {
  Tally& tally = run.tallies.confinement;
  constexpr const char* kHolds = "the kernel refuses a job the GRES of others";
  MessageByNode targets;
  for (const TestNode& node : job.shape.nodes) {
    if (!job.views.contains(node.name)) continue;
    if (!run.request.constrains_devices) {
      tally.leave_out(node.name, "cgroup.conf does not have ConstrainDevices=yes");
      continue;
    }
    tally.leave_out(node.name, "no job gets only some of its devices");
    const Message& view = job.views.at(node.name);
    const size_t gpus = reachable(view, "gpu").size();
    const uint32_t held = job.count_of("gpu");
    if (held < node.count_of("gpu") && !view["files"]["gpu"].empty()) {
      if (gpus > held + job.count_of("render")) {
        tally.fail(node.name, too_many(gpus, "gpu", held));
      } else {
        tally.pass(node.name, kHolds);
      }
    }
    targets[node.name] = devices_of_others(job, other, node, whole_nodes);
  }
  for (const auto& [node, outcomes] : job.agents->ask("reach", targets, tally)) {
    for (size_t at = 0; at < outcomes.size(); ++at) {
      if (outcomes[at] == "refused") {
        tally.pass(node, kHolds);
      } else if (outcomes[at] == "allowed") {
        tally.fail(node, "a job can reach " + targets[node][at].value("name", "") +
                             ", which is not its own");
      } else if (!job.shape.is_exclusive && std::ranges::count(outcomes, "refused") == 0) {
        tally.skip(node, outcomes[at]);
      }
    }
  }
}

}  // namespace fabric
