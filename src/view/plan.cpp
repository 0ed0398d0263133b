#include "view/plan.h"

#include <sys/sysmacros.h>

#include <algorithm>

#include "inventory/imex_driver.h"

namespace fabric {

std::string PlanEntry::folder() const {
  const size_t slash = path.find('/');
  return slash == path.npos ? "" : path.substr(0, slash);
}

void Plan::add(const PlanEntry& entry) {
  const auto same_path = [&](const PlanEntry& other) { return other.path == entry.path; };
  if (std::none_of(entries.begin(), entries.end(), same_path)) entries.push_back(entry);
}

std::string channel_folder_name() {
  return std::string(kImexChannelFolder.substr(kImexChannelFolder.rfind('/') + 1));
}

void plan_channel(Plan& plan, uint32_t major, Channel channel) {
  const std::string folder = channel_folder_name();
  if (std::ranges::count(plan.folders, folder) == 0) plan.folders.push_back(folder);
  if (channel == kNoChannel) return;
  plan.add(
      {.path = folder + "/channel" + std::to_string(channel), .number = makedev(major, channel)});
}

}  // namespace fabric
