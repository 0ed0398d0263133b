// The node's cores as Slurm numbers them: socket after socket, whatever the kernel calls them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "os/sys_dir.h"
#include "slurm_files/node_lines.h"

namespace fabric {

// What Slurm takes for a socket.
enum class SocketKind { package, numa_node };

class Sockets {
 public:
  Sockets() = default;
  Sockets(const SysDir& root, SocketKind kind);

  CoreLayout layout() const { return layout_; }
  // The value of Cores= for a device near these CPUs. Slurm accepts only a whole socket, so it is
  // empty unless they all lie in one of several equal sockets.
  std::string cores_near(std::string_view cpu_list) const;

 private:
  std::map<uint32_t, uint32_t> socket_of_cpu_;
  CoreLayout layout_;  // zeros unless there are several equal sockets
};

// The node's sockets, or none unless slurm.conf describes the very same ones. Slurm numbers cores
// by its description, and marks a node invalid whose Cores= is not one of those sockets.
Sockets sockets_as_slurm_has_them(const SysDir& root, const std::vector<ConfigLine>& slurm_conf,
                                  const std::string& node);

}  // namespace fabric
