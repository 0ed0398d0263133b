// The node's cores as Slurm numbers them: socket after socket, whatever the kernel calls them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "os/sys_dir.h"

namespace fabric {

// What Slurm takes for a socket.
enum class SocketKind { package, numa_node };

class Sockets {
 public:
  Sockets() = default;
  Sockets(const SysDir& root, SocketKind kind);

  // The value of Cores= for a device near these CPUs. Slurm accepts only a whole socket, so it is
  // empty unless they all lie in one of several equal sockets.
  std::string cores_near(std::string_view cpu_list) const;

 private:
  std::map<uint32_t, uint32_t> socket_of_cpu_;
  uint32_t cores_per_socket_ = 0;
};

}  // namespace fabric
