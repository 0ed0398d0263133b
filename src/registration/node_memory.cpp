#include "registration/node_memory.h"

#include <utility>

#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/threads.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kFormat = {.tag = "SFNF", .newest_version = 1, .description = kNodeMemoryFile};
// A cluster's nodes register in a burst, which then costs few writes.
constexpr std::chrono::milliseconds kPauseAfterWriting{200};

}  // namespace

std::string encode_nodes(const RememberedNodes& nodes) {
  WireWriter out(kFormat, 1);
  out.u32(nodes.size());
  for (const auto& [node, features] : nodes) {
    out.text(node);
    out.text(features);
  }
  return std::move(out).finish();
}

RememberedNodes decode_nodes(std::string_view bytes) {
  WireReader in(kFormat, bytes);
  RememberedNodes nodes;
  for (uint32_t left = in.count(); left > 0; --left) {
    const std::string_view node = in.text();
    nodes.emplace_hint(nodes.end(), node, in.text());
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

NodeMemory::~NodeMemory() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

void NodeMemory::note(const std::string& node, const std::string& features) {
  const std::lock_guard lock(mutex_);
  pending_[node] = features;
  changed_.notify_all();
}

void NodeMemory::write_until_stopped() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !pending_.empty() || stopping_; });
    if (pending_.empty()) return;
    const RememberedNodes changes = std::exchange(pending_, {});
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
void NodeMemory::merge_into_file(const RememberedNodes& changes) const {
  RememberedNodes before;
  try {
    before = read_remembered_nodes(folder_);
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    log_warning(folder_ + ": " + error.what() + "; it is begun afresh");
  }
  RememberedNodes nodes = before;
  for (const auto& [node, features] : changes) nodes[node] = features;
  std::erase_if(nodes, [](const auto& entry) { return entry.second.empty(); });
  if (nodes != before)
    replace_file_at(open_folder(folder_), kNodeMemoryFile, encode_nodes(nodes), 0600,
                    Durability::synced);
}

}  // namespace fabric
