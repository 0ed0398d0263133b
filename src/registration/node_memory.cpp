#include "registration/node_memory.h"

#include <utility>

#include "families/imex.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/threads.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kMemoryFormat = {
    .tag = "SFNF", .newest_version = 1, .description = kNodeMemoryFile};
// A cluster's nodes register in a burst, which then costs few writes.
constexpr std::chrono::milliseconds kPauseAfterWriting{200};

}  // namespace

NodePlace RememberedNode::place() const {
  const ImexIdentity identity = identity_in(features);
  return {
      .has_driver = identity.has_driver, .cluster = cluster, .current = !identity.cluster.empty()};
}

std::string encode_nodes(const RememberedNodes& nodes) {
  WireWriter out(kMemoryFormat, 1);
  out.u32(nodes.size());
  for (const auto& [name, node] : nodes) {
    out.text(name);
    out.text(node.mark);
    out.text(node.features);
    out.text(node.cluster);
  }
  return std::move(out).finish();
}

RememberedNodes decode_nodes(std::string_view bytes) {
  WireReader in(kMemoryFormat, bytes);
  RememberedNodes nodes;
  for (uint32_t left = in.count(); left > 0; --left) {
    RememberedNode& node = nodes[std::string(in.text())];
    node.mark = in.text();
    node.features = in.text();
    node.cluster = in.text();
  }
  in.finish();
  return nodes;
}

RememberedNodes read_remembered_nodes(const std::string& state_folder) {
  const auto bytes = read_file(state_folder + "/" + kNodeMemoryFile, 256 << 20);
  return bytes ? decode_nodes(*bytes) : RememberedNodes();
}

NodeMemory::NodeMemory(std::string state_folder)
    : folder_(std::move(state_folder)), writer_(start_thread([this] { write_until_stopped(); })) {}

void NodeMemory::finish() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (writer_.joinable()) writer_.join();
}

RememberedNodes NodeMemory::read_or_begin_afresh() const {
  try {
    return read_remembered_nodes(folder_);
  } catch (const Error& error) {
    log_error(folder_ + ": " + error.what() + "; nodes are unknown until they register");
    return {};
  }
}

RememberedNodes& NodeMemory::nodes() {
  if (!nodes_) nodes_ = read_or_begin_afresh();
  return *nodes_;
}

RememberedNodes NodeMemory::load() {
  const std::lock_guard lock(mutex_);
  nodes_.reset();
  return nodes();
}

std::optional<RememberedNode> NodeMemory::find(const std::string& node) {
  const std::lock_guard lock(mutex_);
  const auto found = nodes().find(node);
  return found != nodes().end() ? std::optional(found->second) : std::nullopt;
}

RememberedNode NodeMemory::note(const std::string& node, const std::string& mark,
                                const std::string& features) {
  const std::lock_guard lock(mutex_);
  RememberedNode& entry = nodes()[node];
  const RememberedNode before = entry;
  if (!mark.empty()) entry.mark = mark;
  entry.features = features;
  if (std::string cluster = identity_in(features).cluster; !cluster.empty())
    entry.cluster = std::move(cluster);
  if (entry != before) {
    pending_[node] = entry;
    changed_.notify_all();
  }
  return entry;
}

void NodeMemory::forget(const std::string& node) {
  const std::lock_guard lock(mutex_);
  if (nodes_) nodes_->erase(node);
  pending_[node].reset();
  changed_.notify_all();
}

void NodeMemory::write_until_stopped() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !pending_.empty() || stopping_; });
    if (pending_.empty()) return;
    const Changes changes = std::exchange(pending_, {});
    lock.unlock();
    try {
      merge_into_file(changes);
    } catch (const std::exception& error) {
      log_error(folder_ + ": " + error.what() +
                "; a restart will forget what these nodes reported");
    }
    lock.lock();
    changed_.wait_for(lock, kPauseAfterWriting, [&] { return stopping_; });
  }
}

// The file is read each time, since another controller may have had control meanwhile.
void NodeMemory::merge_into_file(const Changes& changes) const {
  RememberedNodes before;
  try {
    before = read_remembered_nodes(folder_);
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    log_warning(folder_ + ": " + error.what() + "; it is begun afresh");
  }
  RememberedNodes after = before;
  for (const auto& [name, node] : changes) {
    after.erase(name);
    if (node) after[name] = *node;
  }
  if (after != before)
    replace_file_at(open_folder(folder_), kNodeMemoryFile, encode_nodes(after), 0600,
                    Durability::synced);
}

}  // namespace fabric
