#include "view/environment.h"

#include "os/text.h"

namespace fabric {
namespace {

void assign(Environment& environment, const std::string& name, const std::string& value) {
  if (value.empty()) {
    environment.unset(name);
  } else {
    environment.set(name, value);
  }
}

// A step inherits what was set for its batch script. The copy tells that from a user's choice.
void suggest(Environment& environment, const std::string& name, const std::string& value) {
  const std::string copy = "SLURM_FABRIC_" + name;
  const auto current = environment.get(name);
  if (current && current != environment.get(copy)) return environment.unset(copy);
  assign(environment, name, value);
  assign(environment, copy, value);
}

}  // namespace

void export_channel(Environment& environment, Channel channel) {
  const std::string number = channel == kNoChannel ? "" : std::to_string(channel);
  assign(environment, "SLURM_IMEX_CHANNEL", number);
  assign(environment, "NVIDIA_IMEX_CHANNELS", number);
}

void export_rdma_ports(Environment& environment, const std::vector<std::string>& ports) {
  const std::string list = join(ports, ",");
  // Without "=", NCCL takes mlx5_1 to mean mlx5_11 as well.
  suggest(environment, "NCCL_IB_HCA", list.empty() ? "" : "=" + list);
  suggest(environment, "UCX_NET_DEVICES", list);
}

}  // namespace fabric
