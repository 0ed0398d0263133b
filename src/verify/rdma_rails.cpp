#include "verify/rdma_rails.h"

#include <algorithm>

namespace fabric {
namespace {

constexpr std::chrono::seconds kLongestFirstWrite{8};

// Only root can read the mark of an NVSwitch bridge, but no adapter has four InfiniBand functions.
bool seems_a_bridge(const RdmaDevice& device, const std::vector<RdmaDevice>& all) {
  return device.role_unchecked && std::ranges::count_if(all, [&](const RdmaDevice& other) {
                                    return other.role_unchecked &&
                                           other.pci.slot() == device.pci.slot();
                                  }) == 4;
}

// "mlx5_0 port 1 (GID 3, 10.0.0.1)".
std::string describe_port(const RdmaDevice& device, const RdmaPort& port) {
  const auto entry = std::ranges::find(port.gids, port.gid_index, &GidEntry::index);
  if (entry == port.gids.end()) return port_name(device, port);
  return port_name(device, port) + " (GID " + std::to_string(entry->index) + ", " +
         to_ip_address(entry->gid) + ")";
}

}  // namespace

Message RdmaRails::open_port(const std::string& rail, const RdmaDevice& device,
                             const RdmaPort& port, const std::string& seed) {
  if (!port.usable()) return {{"down", port.reason}};
  if (port.protocol != "ib" && port.protocol != "roce")
    return {{"untested", "only InfiniBand and RoCE are tested, not " + port.protocol}};
  if (access(device.uverbs.value().path.c_str(), F_OK) < 0)
    return {{"untested", device.name + " is not in the job's /dev"}};
  try {
    if (!verbs_) verbs_.emplace("libibverbs.so.1");
    auto endpoint = std::make_unique<RdmaEndpoint>(*verbs_, device, port, seed + rail);
    rails_[rail].endpoint = std::move(endpoint);
    return {{"address", rails_[rail].endpoint->address()}};
  } catch (const Unavailable& error) {
    return {{"untested", error.what()}};
  } catch (const Error& error) {
    return {{"failure", error.what()}};
  }
}

Message RdmaRails::open(const std::string& seed) {
  std::vector<RdmaDevice> devices = probe_rdma(SysDir::open_root()).devices;
  std::ranges::stable_sort(devices, in_bus_order, &RdmaDevice::pci);
  std::map<std::string, size_t> counts;
  Message ports = Message::object();
  for (const RdmaDevice& device : devices) {
    // A card stands for its virtual functions.
    if (device.management || !device.physfn_device.empty() || seems_a_bridge(device, devices))
      continue;
    for (const RdmaPort& port : device.ports) {
      if (!port.does_rdma()) continue;
      const std::string rail = port.protocol + " rail " + std::to_string(counts[port.protocol]++);
      ports[rail] = open_port(rail, device, port, seed);
      ports[rail]["port"] = describe_port(device, port);
    }
  }
  return ports;
}

void RdmaRails::on_working_links(
    const std::function<void(const std::string&, Rail&, size_t)>& action) {
  for (auto& [name, rail] : rails_) {
    for (size_t neighbour = 0; neighbour < rail.failures.size(); ++neighbour) {
      try {
        if (rail.failures[neighbour].empty()) action(name, rail, neighbour);
      } catch (const Error& error) {
        rail.failures[neighbour] = error.what();
      }
    }
  }
}

Message RdmaRails::connect(const Message& neighbours) {
  for (const auto& [name, list] : neighbours.items()) rails_.at(name).failures.resize(list.size());
  on_working_links([&](const std::string& name, Rail& rail, size_t neighbour) {
    const Message& ends = neighbours.at(name).at(neighbour);
    // A way back that is missing shows in the neighbour's write, and must not fail this one.
    try {
      rail.endpoint->accept(neighbour, ends.at("source"));
    } catch (const SystemError&) {
    }
    rail.endpoint->aim(neighbour, ends.at("target"));
  });
  return Message::object();
}

// The first writes go out together, so that dead links use up their retries at the same time.
Message RdmaRails::write() {
  on_working_links(
      [](const std::string&, Rail& rail, size_t to) { rail.endpoint->start_write(to); });
  const auto deadline = std::chrono::steady_clock::now() + kLongestFirstWrite;
  on_working_links([&](const std::string&, Rail& rail, size_t to) {
    rail.endpoint->finish_write(to, deadline);
  });
  Message writes = Message::object();
  on_working_links([&](const std::string& name, Rail& rail, size_t to) {
    writes[name][to]["gbps"] = rail.endpoint->measure(to);
  });
  for (const auto& [name, rail] : rails_) {
    for (size_t to = 0; to < rail.failures.size(); ++to)
      writes[name][to]["failure"] = rail.failures[to];
  }
  return writes;
}

Message RdmaRails::compare() const {
  Message arrivals = Message::object();
  for (const auto& [name, rail] : rails_) {
    for (size_t from = 0; from < rail.failures.size(); ++from)
      arrivals[name].push_back(rail.endpoint->has_bytes_of(from));
  }
  return arrivals;
}

}  // namespace fabric
