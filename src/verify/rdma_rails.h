// All of an agent's RDMA ports. A rail is the Nth port of one protocol, in bus order, on each node.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "verify/rdma_port.h"

namespace fabric {

// Requests and replies are objects with a member for each rail.
class RdmaRails {
 public:
  // Each has a `port`, and one of `address`, `down`, `untested` and `failure`.
  Message open(const std::string& seed);
  // Takes a list of {target, source}, one for each neighbour.
  Message connect(const Message& neighbours);
  // Gives a list of {failure, gbps}.
  Message write();
  // Gives a list of whether the neighbour's bytes have arrived.
  Message compare() const;

 private:
  struct Rail {
    std::unique_ptr<RdmaEndpoint> endpoint;
    std::vector<std::string> failures;  // of the write to each neighbour
  };

  Message open_port(const std::string& rail, const RdmaDevice& device, const RdmaPort& port,
                    const std::string& seed);
  void on_working_links(const std::function<void(const std::string&, Rail&, size_t)>& action);

  std::optional<Library> verbs_;
  std::map<std::string, Rail> rails_;
};

}  // namespace fabric
