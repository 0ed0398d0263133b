// The features that each node last reported, kept beside Slurm's saved state. Slurm forgets them
// when it restarts or reconfigures, and a node that is powered down cannot report them again.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace fabric {

constexpr const char* kNodeMemoryFile = "fabric_nodes";

// Comma-separated lists, by node.
using RememberedNodes = std::map<std::string, std::string>;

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
  // Writes what is left.
  ~NodeMemory();

  // With no features the node is forgotten.
  void note(const std::string& node, const std::string& features);

 private:
  void write_until_stopped();
  void merge_into_file(const RememberedNodes& changes) const;

  const std::string folder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  RememberedNodes pending_;
  bool stopping_ = false;
  std::thread writer_;
};

}  // namespace fabric
