// The variables that tell a step's programs what they have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "channels/grant.h"

namespace fabric {

class Environment {
 public:
  virtual ~Environment() = default;
  virtual std::optional<std::string> get(const std::string& name) const = 0;
  virtual void set(const std::string& name, const std::string& value) = 0;
  virtual void unset(const std::string& name) = 0;
};

// Overrides whatever the user had set.
void export_channel(Environment& environment, Channel channel);

// Takes ports such as "mlx5_1:1", and leaves the user's own values.
void export_rdma_ports(Environment& environment, const std::vector<std::string>& ports);

}  // namespace fabric
