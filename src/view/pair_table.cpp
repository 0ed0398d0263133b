#include "view/pair_table.h"

#include <sys/sysmacros.h>

#include <algorithm>

#include "os/wire.h"
#include "view/make_table.h"

namespace fabric {
namespace {

constexpr WireFormat kPairFormat = {
    .tag = "SFGP", .newest_version = 1, .description = "slurmd's pairs of GPUs and adapters"};

enum class Claim : uint8_t { none, by_others, by_us };

// The adapters whose strongest claim is one of these.
std::vector<uint32_t> claimed(const PairTable& table, const SlurmDevices& devices,
                              std::initializer_list<Claim> wanted) {
  std::vector<Claim> claims(table.adapters.device_of_unit.size());
  for (const PairTable::Gpu& gpu : table.gpus) {
    for (const dev_t number : gpu.numbers) {
      const auto file = devices.find(number);
      if (file == devices.end()) continue;
      for (const uint32_t adapter : gpu.adapters)
        claims[adapter] = std::max(claims[adapter], file->second ? Claim::by_us : Claim::by_others);
    }
  }
  std::vector<uint32_t> adapters;
  for (uint32_t at = 0; at < claims.size(); ++at) {
    if (std::ranges::count(wanted, claims[at]) > 0) adapters.push_back(at);
  }
  return adapters;
}

dev_t number_of(const DeviceNode& node, const SysDir& root) {
  const auto host = root.status(node.path);
  if (host && S_ISCHR(host->st_mode) && !node.number) return host->st_rdev;
  return node.number ? makedev(node.number->major, node.number->minor) : 0;
}

}  // namespace

std::vector<uint32_t> PairTable::nearest(const SlurmDevices& devices) const {
  return claimed(*this, devices, {Claim::by_us});
}

std::vector<uint32_t> PairTable::allowed(const SlurmDevices& devices) const {
  return claimed(*this, devices, {Claim::by_us, Claim::none});
}

std::string PairTable::encode() const {
  WireWriter out(kPairFormat, 1);
  out.text(adapters.encode());
  out.u32(gpus.size());
  for (const Gpu& gpu : gpus) {
    out.text(gpu.address);
    out.u32(gpu.numbers.size());
    for (const dev_t number : gpu.numbers) out.u64(number);
    out.numbers(gpu.adapters);
  }
  return std::move(out).finish();
}

PairTable PairTable::decode(std::string_view bytes) {
  WireReader in(kPairFormat, bytes);
  PairTable table = {.adapters = DeviceTable::decode(in.text())};
  table.gpus.resize(in.count());
  for (Gpu& gpu : table.gpus) {
    gpu.address = in.text();
    gpu.numbers.resize(in.count());
    for (dev_t& number : gpu.numbers) number = in.u64();
    in.numbers(gpu.adapters);
    for (const uint32_t adapter : gpu.adapters) {
      if (adapter >= table.adapters.device_of_unit.size()) in.reject();
    }
  }
  in.finish();
  return table;
}

PairTable make_pair_table(const Pairing& pairing, const GresConfig& settings, const SysDir& root) {
  std::vector<dev_t> files;
  files.reserve(pairing.adapters.size());
  for (const Unit& unit : pairing.adapters) files.push_back(number_of(unit.nodes.front(), root));
  PairTable table = {.adapters = make_device_table(settings, files, pairing.adapters, {}, root)};
  for (const GpuPair& pair : pairing.gpus) {
    table.gpus.push_back({.address = pair.gpu.pci.address,
                          .adapters = {pair.adapters.begin(), pair.adapters.end()}});
    for (const DeviceNode& node : pair.gpu.nodes)
      table.gpus.back().numbers.push_back(number_of(node, root));
  }
  return table;
}

}  // namespace fabric
