// Each rail carries a write between nodes.
#include <algorithm>
#include <cstdio>

#include "verify/blame.h"
#include "verify/checks.h"
#include "verify/rdma_port.h"

namespace fabric {
namespace {

// For each rail, the nodes whose port is open. Each writes to the next two.
using Rings = std::map<std::string, std::vector<std::string>>;

size_t neighbours_in(const std::vector<std::string>& ring) {
  return std::min(ring.size() - 1, RdmaEndpoint::kNeighbours);
}

Rings form_rings(const MessageByNode& ports, Tally& tally) {
  // A port that has a link on no node is one that the site has left without a cable.
  std::set<std::string> cabled;
  for (const auto& [node, rails] : ports) {
    for (const auto& [rail, port] : rails.items()) {
      if (!port.contains("down")) cabled.insert(rail);
    }
  }
  Rings rings;
  for (const auto& [node, rails] : ports) {
    if (rails.empty()) tally.leave_out(node, "it has no RDMA port");
    for (const auto& [rail, port] : rails.items()) {
      const std::string name = port.at("port");
      if (port.contains("address")) {
        rings[rail].push_back(node);
      } else if (port.contains("untested")) {
        tally.skip(node, port["untested"]);
      } else if (cabled.contains(rail) || cabled.empty()) {
        tally.fail(node, name + ": " + port.value("failure", port.value("down", "")));
      }
    }
  }
  std::erase_if(rings, [&](const auto& ring) {
    if (ring.second.size() == 1) tally.skip(ring.second[0], "no other node has " + ring.first);
    return ring.second.size() == 1;
  });
  return rings;
}

MessageByNode introduce_neighbours(const Rings& rings, const MessageByNode& ports) {
  MessageByNode neighbours;
  for (const auto& [rail, ring] : rings) {
    for (size_t at = 0; at < ring.size(); ++at) {
      for (size_t step = 1; step <= neighbours_in(ring); ++step) {
        const std::string& target = ring[(at + step) % ring.size()];
        const std::string& source = ring[(at + ring.size() - step) % ring.size()];
        neighbours[ring[at]][rail].push_back({{"target", ports.at(target)[rail]["address"]},
                                              {"source", ports.at(source)[rail]["address"]}});
      }
    }
  }
  return neighbours;
}

std::string describe_rates(std::vector<std::pair<double, std::string>> rates) {
  std::ranges::sort(rates);
  char text[64];
  snprintf(text, sizeof text, "%.3g Gb/s, at least %.3g", rates[rates.size() / 2].first,
           rates[0].first);
  return text + (" from " + rates[0].second);
}

}  // namespace

void verify_rdma(Run& run, TestJob& job) {
  Tally& tally = run.tallies.rdma;
  const MessageByNode ports = job.agents->ask("open rails", job.for_all(), tally);
  const Rings rings = form_rings(ports, tally);
  const MessageByNode connected =
      job.agents->ask("connect rails", introduce_neighbours(rings, ports), tally);
  const MessageByNode writes = job.agents->ask("write", connected, tally);
  const MessageByNode arrivals = job.agents->ask("compare", connected, tally);

  for (const auto& [rail, ring] : rings) {
    std::vector<Transfer> transfers;
    std::vector<std::pair<double, std::string>> rates;
    for (size_t at = 0; at < ring.size(); ++at) {
      for (size_t link = 0; link < neighbours_in(ring); ++link) {
        Transfer transfer = {ring[at], ring[(at + link + 1) % ring.size()]};
        if (!writes.contains(transfer.from) || !arrivals.contains(transfer.to)) continue;
        const Message& write = writes.at(transfer.from).at(rail).at(link);
        transfer.failure = write.at("failure");
        if (transfer.failure.empty() && !arrivals.at(transfer.to).at(rail).at(link))
          transfer.failure = "the bytes differ";
        if (transfer.failure.empty()) rates.emplace_back(write.at("gbps"), transfer.from);
        transfers.push_back(transfer);
      }
    }
    for (const auto& [node, transfer] : find_culprits(transfers)) {
      tally.fail(node, ports.at(node)[rail].value("port", "") + ": a write from " + transfer.from +
                           " to " + transfer.to + " failed: " + transfer.failure);
    }
    if (rates.empty()) continue;
    const std::string text = rail + " wrote " + describe_rates(rates);
    for (const std::string& node : ring) tally.pass(node, text);
  }
}

}  // namespace fabric
