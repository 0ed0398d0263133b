#include "families/pairing.h"

#include <algorithm>
#include <map>
#include <utility>

#include "os/text.h"

namespace fabric {
namespace {

using Places = std::vector<size_t>;

// Each bridge that the two have in common adds one to the last of these.
enum Nearness : size_t { kUnrelated, kSameNumaNode, kSameRootBus };

// The root bus, then each bridge down to the function. Empty if sysfs does not tell.
std::vector<std::string_view> ancestors_of(const PciFunction& pci) {
  std::vector<std::string_view> names = split(pci.path, "/");
  const auto root = std::ranges::find_if(names, [](std::string_view name) {
    return name.starts_with("pci") && name.find(':') != name.npos;
  });
  if (root == names.end()) return {};
  return {root, names.end() - 1};
}

class Pairer {
 public:
  Pairer(const Inventory& inventory, Pairing& pairing) : pairing_(pairing) {
    std::map<std::string, std::string> card_of;
    for (const RdmaDevice& device : inventory.rdma.devices) card_of[device.name] = device.physfn;
    for (size_t at = 0; at < adapters().size(); ++at) {
      const std::string& card = card_of[adapters()[at].name];
      const auto parent = std::ranges::find_if(adapters(), [&](const Unit& unit) {
        return !card.empty() && unit.pci.address == card && card_of[unit.name].empty();
      });
      leader_.push_back(parent != adapters().end() ? parent - adapters().begin() : at);
      if (leader_.back() == at) rails_.push_back(at);
    }
  }

  void follow(const PairingRule& rule) {
    Places named;
    for (const std::string& name : rule.adapters) {
      const size_t before = named.size();
      for (size_t at = 0; at < adapters().size(); ++at) {
        if (adapters()[at].name == name || adapters()[at].pci.address == name) named.push_back(at);
      }
      if (named.size() == before) pairing_.unknown_names.push_back(name);
    }
    for (const size_t at : named) leader_[at] = at;
    std::erase_if(rails_, [&](size_t at) { return std::ranges::count(named, at) > 0; });
    for (const std::string& address : rule.gpus) {
      const auto pair = std::ranges::find(pairing_.gpus, address,
                                          [](const GpuPair& p) { return p.gpu.pci.address; });
      if (pair == pairing_.gpus.end()) {
        pairing_.unknown_names.push_back(address);
      } else {
        pair->configured = true;
        pair->adapters.insert(pair->adapters.end(), named.begin(), named.end());
      }
    }
  }

  void pair_the_rest() {
    keep_the_fabric();
    root_buses_differ_ = count_root_buses() > 1;
    // The nearest choose first. GPUs that have the same adapters equally near are one group.
    std::map<std::pair<size_t, Places>, std::vector<GpuPair*>, std::greater<>> groups;
    for (GpuPair& pair : pairing_.gpus) {
      if (!pair.configured) groups[nearest_to(pair.gpu.pci)].push_back(&pair);
    }
    for (const auto& [nearest, gpus] : groups) {
      if (nearest.first != kUnrelated) {
        deal_out(nearest.second, gpus);
        continue;
      }
      // A far rail is better than TCP.
      for (GpuPair* pair : gpus) pair->adapters.assign(claimed_.begin(), claimed_.end());
    }
  }

  // Virtual functions go where their card does.
  void finish() {
    std::vector<bool> is_paired(adapters().size());
    for (GpuPair& pair : pairing_.gpus) {
      const Places leaders = std::exchange(pair.adapters, {});
      size_t best = kUnrelated;
      for (size_t at = 0; at < adapters().size(); ++at) {
        if (std::ranges::count(leaders, leader_[at]) == 0) continue;
        pair.adapters.push_back(at);
        is_paired[at] = true;
        best = std::max(best, nearness(pair.gpu.pci, adapters()[at].pci));
      }
      if (best != kUnrelated) pair.by = best == kSameNumaNode ? "numa" : "pcie";
    }
    for (size_t at = 0; at < adapters().size(); ++at) {
      if (!is_paired[at]) pairing_.shared.push_back(at);
    }
  }

 private:
  const std::vector<Unit>& adapters() const { return pairing_.adapters; }

  std::string protocol_of(size_t at) const {
    return adapters()[at].type.substr(0, adapters()[at].type.find('_'));
  }

  std::string model_of(size_t at) const {
    const PciFunction& pci = adapters()[at].pci;
    return to_hex(pci.vendor.value_or(0), 4) + to_hex(pci.device.value_or(0), 4);
  }

  // The kind that has most cards. Of equals, Ethernet is the likelier front end.
  std::string commonest(std::string (Pairer::*kind_of)(size_t) const) const {
    std::map<std::string, std::set<std::string>> slots;
    for (const size_t at : rails_) slots[(this->*kind_of)(at)].insert(adapters()[at].pci.slot());
    const auto most = std::ranges::max_element(slots, {}, [](const auto& kind) {
      return std::pair(kind.second.size(), kind.first != "roce" && kind.first != "iwarp");
    });
    return most != slots.end() ? most->first : "";
  }

  void keep_the_fabric() {
    const std::string protocol = commonest(&Pairer::protocol_of);
    std::erase_if(rails_, [&](size_t at) { return protocol_of(at) != protocol; });
    model_ = commonest(&Pairer::model_of);
  }

  // A virtual machine may put everything on one, which then tells nothing.
  size_t count_root_buses() const {
    std::set<std::string_view> buses;
    const auto note = [&](const PciFunction& pci) {
      if (const auto above = ancestors_of(pci); !above.empty()) buses.insert(above[0]);
    };
    for (const size_t at : rails_) note(adapters()[at].pci);
    for (const GpuPair& pair : pairing_.gpus) note(pair.gpu.pci);
    return buses.size();
  }

  size_t nearness(const PciFunction& gpu, const PciFunction& adapter) const {
    const auto above_gpu = ancestors_of(gpu);
    const auto above_adapter = ancestors_of(adapter);
    const size_t common = std::ranges::mismatch(above_gpu, above_adapter).in1 - above_gpu.begin();
    if (common > 1) return kSameRootBus + common - 1;
    if (gpu.numa_node != adapter.numa_node) return kUnrelated;
    if (common == 1 && root_buses_differ_) return kSameRootBus;
    return gpu.numa_node ? kSameNumaNode : kUnrelated;
  }

  // Another model is taken for a rail only below the GPU's own switch, as after a repair.
  std::pair<size_t, Places> nearest_to(const PciFunction& gpu) const {
    std::map<std::pair<size_t, bool>, Places> ranked = {{{kUnrelated, true}, {}}};
    for (const size_t at : rails_) {
      const size_t near = nearness(gpu, adapters()[at].pci);
      const bool usual = model_of(at) == model_;
      if (near > kSameRootBus || (near != kUnrelated && usual)) ranked[{near, usual}].push_back(at);
    }
    return {ranked.rbegin()->first.first, ranked.rbegin()->second};
  }

  void deal_out(const Places& nearest, const std::vector<GpuPair*>& gpus) {
    Places open = nearest;
    std::erase_if(open, [&](size_t at) { return claimed_.contains(at); });
    if (open.empty()) open = nearest;
    const size_t turns = std::max(open.size(), gpus.size());
    for (size_t turn = 0; turn < turns; ++turn) {
      gpus[turn * gpus.size() / turns]->adapters.push_back(open[turn * open.size() / turns]);
    }
    claimed_.insert(open.begin(), open.end());
  }

  Pairing& pairing_;
  Places leader_;  // of each adapter: its card, or itself
  Places rails_;
  std::set<size_t> claimed_;
  std::string model_;
  bool root_buses_differ_ = false;
};

}  // namespace

std::vector<std::string> Pairing::names_of(const std::vector<size_t>& places) const {
  std::vector<std::string> names;
  names.reserve(places.size());
  for (const size_t at : places) names.push_back(adapters[at].name);
  return names;
}

Pairing pair_adapters(const Inventory& inventory, const GresConfig& settings,
                      const std::vector<PairingRule>& rules) {
  Pairing pairing = {.adapters = units_of(settings, inventory)};
  for (const PciGpu& gpu : inventory.gpus) pairing.gpus.push_back({.gpu = gpu});
  Pairer pairer(inventory, pairing);
  for (const PairingRule& rule : rules) pairer.follow(rule);
  pairer.pair_the_rest();
  pairer.finish();
  return pairing;
}

}  // namespace fabric
