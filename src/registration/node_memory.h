// The features that each node last reported, kept beside Slurm's saved state. Slurm forgets them
// when it restarts or reconfigures, and a node that is powered down cannot report them again.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "channels/node_places.h"

namespace fabric {

constexpr const char* kNodeMemoryFile = "fabric_nodes";

struct RememberedNode {
  std::string mark;      // of the probe that its slurmd repeats
  std::string features;  // with commas
  std::string cluster;   // the last NVLink cluster that it named, which a silent node has not left

  bool operator==(const RememberedNode&) const = default;
  NodePlace place() const;
};
using RememberedNodes = std::map<std::string, RememberedNode>;

std::string encode_nodes(const RememberedNodes& nodes);
RememberedNodes decode_nodes(std::string_view bytes);
// Empty if there is no file. Throws Error if it cannot be read.
RememberedNodes read_remembered_nodes(const std::string& state_folder);

// A thread of its own does the writing, since nodes register under Slurm's node lock.
class NodeMemory {
 public:
  explicit NodeMemory(std::string state_folder);
  NodeMemory(const NodeMemory&) = delete;
  NodeMemory& operator=(const NodeMemory&) = delete;
  ~NodeMemory() { finish(); }
  // Writes what is left. Later changes are not written.
  void finish();

  // The file is read when it is first needed. This reads it again, as a controller takes control.
  RememberedNodes load();
  std::optional<RememberedNode> find(const std::string& node);
  // An empty mark leaves the old one. Gives what is now remembered.
  RememberedNode note(const std::string& node, const std::string& mark,
                      const std::string& features);
  void forget(const std::string& node);

 private:
  using Changes = std::map<std::string, std::optional<RememberedNode>>;

  RememberedNodes read_or_begin_afresh() const;
  RememberedNodes& nodes();
  void write_until_stopped();
  void merge_into_file(const Changes& changes) const;

  const std::string folder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<RememberedNodes> nodes_;
  Changes pending_;
  bool stopping_ = false;
  std::thread writer_;
};

}  // namespace fabric
