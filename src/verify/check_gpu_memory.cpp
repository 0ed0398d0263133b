// A job's nodes can read each other's GPU memory, and another job cannot.
#include <algorithm>

#include "os/text.h"
#include "verify/blame.h"
#include "verify/checks.h"

namespace fabric {
namespace {

using Cliques = std::map<std::string, std::vector<std::string>>;

// Nodes whose clique cannot be learned are tried as one.
Cliques cliques_of(const Run& run, const TestJob& job, Tally& tally) {
  Cliques cliques;
  for (const TestNode& node : job.shape.nodes) {
    if (!job.views.contains(node.name)) continue;
    const Message& view = job.views.at(node.name);
    if (!takes_channels(run, node.name, view, tally)) continue;
    if (!view.at("in_no_fabric")) {
      cliques[view.at("clique")].push_back(node.name);
    } else if (node.clique.empty()) {
      tally.leave_out(node.name, view.at("no_clique"));
    } else {
      tally.fail(node.name, "it has left its clique: " + view.value("no_clique", ""));
    }
  }
  return cliques;
}

MessageByNode export_on(TestJob& job, const Cliques& cliques, Tally& tally) {
  MessageByNode all;
  for (const auto& [clique, nodes] : cliques) {
    for (const std::string& node : nodes) all[node] = nullptr;
  }
  return job.agents->ask("export", all, tally);
}

// Has each transfer's receiver import its sender's offer. One that gives no answer is left out.
std::vector<std::pair<Transfer, bool>> import_all(TestJob& job,
                                                  const std::vector<Transfer>& transfers,
                                                  const MessageByNode& offers, Tally& tally) {
  MessageByNode wanted;
  for (const Transfer& transfer : transfers)
    wanted[transfer.to].push_back(offers.at(transfer.from));
  const MessageByNode answers = job.agents->ask("import", wanted, tally);
  std::map<std::string, size_t> taken;
  std::vector<std::pair<Transfer, bool>> outcomes;
  for (Transfer transfer : transfers) {
    if (!answers.contains(transfer.to)) continue;
    const Message& answer = answers.at(transfer.to).at(taken[transfer.to]++);
    transfer.failure = answer.at("failure");
    outcomes.emplace_back(transfer, answer.at("imported"));
  }
  return outcomes;
}

// The node whose memory another of the job's nodes has read, for each clique that has one.
std::map<std::string, std::string> find_proven_exporters(TestJob& job, const Cliques& cliques,
                                                         const MessageByNode& offers,
                                                         Tally& tally) {
  std::vector<Transfer> ring;
  for (const auto& [clique, nodes] : cliques) {
    for (size_t at = 0; at < nodes.size(); ++at) {
      if (offers.contains(nodes[at])) ring.push_back({nodes[at], nodes[(at + 1) % nodes.size()]});
    }
  }
  std::map<std::string, std::string> exporters;
  for (const auto& [transfer, imported] : import_all(job, ring, offers, tally)) {
    if (transfer.failure.empty())
      exporters.emplace(job.views.at(transfer.from).at("clique"), transfer.from);
  }
  return exporters;
}

}  // namespace

// Every node imports from the first and from the two before it: three imports each, however many.
void verify_gpu_memory(Run& run, TestJob& job) {
  Tally& tally = run.tallies.gpu_memory;
  Cliques cliques = cliques_of(run, job, tally);
  const MessageByNode offers = export_on(job, cliques, tally);
  std::vector<Transfer> transfers;
  for (auto& [clique, nodes] : cliques) {
    std::erase_if(nodes, [&](const std::string& node) { return !offers.contains(node); });
    if (nodes.size() == 1) tally.skip(nodes[0], "no other node of its clique took part");
    for (size_t from = 0; from < nodes.size(); ++from) {
      const size_t reach = from == 0 ? nodes.size() : std::min<size_t>(nodes.size(), 3);
      for (size_t step = 1; step < reach; ++step)
        transfers.push_back({nodes[from], nodes[(from + step) % nodes.size()]});
    }
  }
  std::vector<Transfer> done;
  for (const auto& [transfer, imported] : import_all(job, transfers, offers, tally)) {
    done.push_back(transfer);
    tally.pass(transfer.to, "each node read the GPU memory of others in its clique");
  }
  for (const auto& [node, transfer] : find_culprits(done)) {
    const std::string daemon = job.views.at(node).at("daemon");
    tally.fail(node, "an import on " + transfer.to + " from " + transfer.from + " failed: " +
                         transfer.failure + (daemon.empty() ? "" : " (" + daemon + ")"));
  }
}

void verify_gpu_isolation(Run& run, TestJob& job, TestJob* other) {
  Tally& tally = run.tallies.gpu_isolation;
  const Cliques cliques = cliques_of(run, job, tally);
  if (other == nullptr) {
    for (const auto& [clique, nodes] : cliques) tally.skip(nodes[0], kNoOtherJob);
    return;
  }
  // A node that cannot share memory at all is for gpu-memory to blame.
  Tally of_control;
  const MessageByNode offers = export_on(job, cliques, of_control);
  const auto exporters = find_proven_exporters(job, cliques, offers, of_control);
  std::vector<Transfer> attempts;
  for (const auto& [clique, nodes] : cliques_of(run, *other, tally)) {
    for (const std::string& node : nodes) {
      if (exporters.contains(clique)) {
        attempts.push_back({exporters.at(clique), node});
      } else {
        tally.skip(node, "no import worked within the first job, so a refusal would prove nothing");
      }
    }
  }
  for (const auto& [attempt, imported] : import_all(*other, attempts, offers, tally)) {
    if (imported) {
      tally.fail(attempt.to, "job " + other->id + " imported the GPU memory of job " + job.id);
    } else {
      tally.pass(attempt.to, "the other job was refused: " + attempt.failure);
    }
  }
}

}  // namespace fabric
