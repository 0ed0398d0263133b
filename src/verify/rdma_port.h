// One port of an agent, which writes to two neighbours and is written to by two. The process's end
// frees all of it.
#pragma once

#include <infiniband/verbs.h>

#include <array>
#include <chrono>
#include <string>

#include "inventory/rdma.h"
#include "verify/library.h"
#include "verify/message.h"

namespace fabric {

class RdmaEndpoint {
 public:
  static constexpr size_t kNeighbours = 2;

  RdmaEndpoint(const Library& verbs, const RdmaDevice& device, const RdmaPort& port,
               const std::string& seed);

  // What a neighbour needs to reach this port.
  Message address() const;
  void aim(size_t neighbour, const Message& target);
  void accept(size_t neighbour, const Message& source);
  void start_write(size_t neighbour);
  // Throws unless the write has been acknowledged by then.
  void finish_write(size_t neighbour, std::chrono::steady_clock::time_point deadline);
  // In gigabits a second.
  double measure(size_t neighbour);
  bool has_bytes_of(size_t neighbour) const;

 private:
  ibv_qp* make_queue_pair(ibv_pd* domain);
  void join_queue_pair(ibv_qp* own, const Message& peer, uint32_t peer_number);

  struct Link {
    ibv_qp* outward = nullptr;
    ibv_qp* inward = nullptr;
    uint64_t remote_address = 0;
    uint32_t remote_key = 0;
    std::string source_seed;
  };

  const Library& verbs_;
  uint8_t port_;
  uint8_t gid_index_;
  std::string seed_;
  std::string buffer_;  // the pattern, then a place for each neighbour's
  ibv_port_attr attributes_ = {};
  ibv_gid gid_ = {};
  ibv_mr* memory_ = nullptr;
  std::array<Link, kNeighbours> links_;
};

}  // namespace fabric
