#include "verify/own_devices.h"

#include <fcntl.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <cstring>

#include "config/node_settings.h"
#include "inventory/imex_driver.h"
#include "os/error.h"
#include "os/text.h"
#include "view/pair_table.h"

namespace fabric {
namespace {

// A few names say enough of a folder that has all 2,048 channels.
constexpr size_t kMostListed = 4;

// Asks the device cgroup and opens nothing: a GPU can take seconds to open.
Message describe_file(const std::string& path) {
  struct stat status = {};
  check_call(stat(path.c_str(), &status), "look at ", path);
  const bool denied = access(path.c_str(), R_OK) < 0;
  return {{"path", path},
          {"major", S_ISCHR(status.st_mode) ? major(status.st_rdev) : 0},
          {"minor", minor(status.st_rdev)},
          {"denied", denied}};
}

Message files_in(const std::string& folder, std::string_view prefix) {
  Message files = Message::array();
  for (const std::string& name : SysDir::open_root().dir(folder).names()) {
    if (name.starts_with(prefix) && name.size() > prefix.size() && is_digit(name[prefix.size()]))
      files.push_back(describe_file(folder + "/" + name));
  }
  return files;
}

Message opened(Message files) {
  for (Message& file : files) {
    const Fd device(open(file.at("path").get<std::string>().c_str(), O_RDWR | O_CLOEXEC));
    file["failure"] = device ? "" : strerror(errno);
  }
  return files;
}

// Gives an error number, and leaves no file.
int try_to_make_node(dev_t number) {
  const std::string path = "/dev/shm/sfabric-verify-" + std::to_string(getpid());
  if (mknod(path.c_str(), S_IFCHR, number) < 0) return errno;
  unlink(path.c_str());
  return 0;
}

std::string names_of_adapters(const PairTable& pairs, const std::vector<uint32_t>& units) {
  std::vector<std::string> names;
  for (const Device* device : pairs.adapters.devices_for(units)) names.push_back(device->name);
  return names.empty() ? "none" : join(names, ",");
}

}  // namespace

Message list_channels() {
  const SysDir root = SysDir::open_root();
  const uint32_t configured = load_settings().value_or(NodeSettings()).imex_dev_major;
  const uint32_t driver = configured != 0 ? configured : find_imex_major(root).value_or(0);
  if (driver == 0) return nullptr;
  Message channels = Message::array();
  for (const std::string& name : root.dir(kImexChannelFolder).names()) {
    Message file = describe_file(std::string(kImexChannelFolder) + "/" + name);
    file["name"] = name;
    if (file["major"] == driver) file["channel"] = file["minor"];
    channels.push_back(file);
    if (channels.size() == kMostListed) break;
  }
  return channels;
}

Message list_gres_files() {
  Message gpus = files_in("/dev", "nvidia");
  if (gpus.empty() && access("/dev/kfd", F_OK) == 0) gpus = files_in("/dev/dri", "renderD");
  return {{"gpu", gpus},
          {"rdma", files_in("/dev/infiniband", "uverbs")},
          {"dsa", opened(files_in("/dev/dsa", "wq"))},
          {"iaa", opened(files_in("/dev/iax", "wq"))},
          {"render", opened(files_in("/dev/dri", "renderD"))}};
}

std::string try_to_reach(const Message& device) {
  const std::string path = device.value("path", "");
  if (access(path.c_str(), F_OK) == 0) {
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    // Any error but these two is the driver's, so the kernel has let the call through.
    if (file || errno != EACCES) return !file && errno == EPERM ? "refused" : "allowed";
  }
  if (try_to_make_node(makedev(1, 3)) != 0) return "it needs root, or a node that two jobs share";
  const int error = try_to_make_node(makedev(device.at("major"), device.at("minor")));
  if (error == 0) return "allowed";
  return error == EPERM ? "refused" : SystemError("make a device node", error).what();
}

Message compare_with_pairs(uint32_t gpus, bool has_all) {
  const std::string stored = load_settings().value_or(NodeSettings()).pairs;
  if (stored.empty() || (gpus != 1 && !has_all)) return nullptr;
  const PairTable pairs = PairTable::decode(stored);
  const SysDir root = SysDir::open_root();
  std::vector<uint32_t> visible;
  for (uint32_t unit = 0; unit < pairs.adapters.device_of_unit.size(); ++unit) {
    const auto& entries = pairs.adapters.devices_for({unit})[0]->entries;
    if (!entries.empty() && access(("/dev/" + entries[0].path).c_str(), R_OK) == 0)
      visible.push_back(unit);
  }

  SlurmDevices none_given;
  for (const PairTable::Gpu& gpu : pairs.gpus) {
    for (const dev_t number : gpu.numbers) none_given[number] = false;
    const auto adapters = pairs.adapters.devices_for(gpu.adapters);
    if (!adapters.empty() && std::ranges::all_of(adapters, [&](const Device* adapter) {
          return active_ports(root, adapter->name, adapter->ports).empty();
        }))
      return "GPU " + gpu.address + " has no link on " + names_of_adapters(pairs, gpu.adapters);
  }
  const std::string seen = names_of_adapters(pairs, visible);
  if (has_all)
    return visible == pairs.allowed({}) ? "" : "a job with the whole node has only " + seen;

  // Without ConstrainDevices the step could have any of the GPUs.
  const Message files = list_gres_files();
  for (const Message& file : files.at("gpu")) {
    SlurmDevices given = none_given;
    given[makedev(file.at("major"), file.at("minor"))] = true;
    if (!file.at("denied") && visible == pairs.allowed(given)) return "";
  }
  return "a job with one GPU has " + seen + ", which is not that GPU's pair in sfabric topo";
}

}  // namespace fabric
