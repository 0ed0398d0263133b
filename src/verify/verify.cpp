#include "verify/verify.h"

#include <algorithm>

#include "verify/checks.h"

namespace fabric {
namespace {

using TallyList = std::vector<Tally*>;

void skip_all(const TallyList& tallies, const TestNodes& nodes, const std::string& reason) {
  for (Tally* tally : tallies) {
    for (const TestNode& node : nodes) tally->skip(node.name, reason);
  }
}

void start(Run& run, TestJob& job, std::chrono::steady_clock::duration patience) {
  if (!job.wait_until_running(patience)) throw Error(job.why_it_waits());
  job.look();
  for (const auto& [node, view] : job.views)
    run.tallies.jobs.pass(node, "every job and step started");
  verify_own_channel(run, job);
  verify_own_devices(run, job);
  verify_gpu_adapters(run, job);
}

// A node that gave no view is in none of the checks, which must not pass for it.
void note_silent_nodes(const TestJob& job, const TallyList& tallies) {
  TestNodes silent = job.shape.nodes;
  std::erase_if(silent, [&](const TestNode& node) { return job.views.contains(node.name); });
  skip_all(tallies, silent, "its step did not answer");
}

bool can_share(const VerifyRequest& request, const TestNodes& nodes) {
  return !request.config.imex_daemon_per_job &&
         std::ranges::count(request.sbatch_options, "--exclusive") == 0 &&
         std::ranges::all_of(nodes, [](const TestNode& node) {
           return node.is_shareable && node.count_of("gpu") != 1;
         });
}

// Of each GRES, as many as every node has. A step has only what its job has asked for by name.
JobShape whole_job(const TestNodes& nodes) {
  JobShape shape = {.nodes = nodes, .is_exclusive = true};
  std::vector<std::string> names = gres_names();
  names.emplace_back("gpu");
  for (const std::string& name : names) {
    uint32_t least = nodes.empty() ? 0 : UINT32_MAX;
    for (const TestNode& node : nodes) least = std::min(least, node.count_of(name));
    if (least > 0) shape.gres[name] = least;
  }
  return shape;
}

// One unit of each GRES of which every node has at least so many.
JobShape small_job(const TestNodes& nodes, uint32_t least) {
  JobShape shape = {.nodes = nodes};
  for (const auto& [name, count] : whole_job(nodes).gres) {
    if (count >= least) shape.gres[name] = 1;
  }
  return shape;
}

class Verification {
 public:
  Verification(Run& run, TestNodes nodes) : run_(run), nodes_(std::move(nodes)) {}

  void run_all() {
    Tallies& all = run_.tallies;
    attempt(&Verification::test_connections, {&all.gpu_memory, &all.rdma});
    attempt(&Verification::test_isolation, {&all.channels, &all.fence, &all.confinement,
                                            &all.gpu_isolation, &all.devices, &all.gpu_adapters});
  }

 private:
  void attempt(void (Verification::*part)(const TallyList&), const TallyList& tallies) {
    try {
      (this->*part)(tallies);
    } catch (const JobEnded& error) {
      for (const TestNode& node : nodes_) run_.tallies.jobs.fail(node.name, error.what());
      skip_all(tallies, nodes_, "its job did not run");
    } catch (const std::exception& error) {
      skip_all({&run_.tallies.jobs}, nodes_, error.what());
      skip_all(tallies, nodes_, "its job did not run to the end");
    }
  }

  void test_connections(const TallyList& tallies) {
    TestJob job(run_, "all", whole_job(nodes_));
    run_.request.show_progress("job " + job.id + " asks for all of " +
                               to_host_list(names_of(nodes_)));
    // On busy nodes, the smaller jobs may still get their turn.
    start(run_, job, run_.time_left() / 2);
    note_silent_nodes(job, tallies);
    whole_nodes_ = job.views;
    for (TestNode& node : nodes_) {
      if (node.clique.empty() && job.views.contains(node.name))
        node.clique = job.views[node.name].value("clique", "");
    }
    run_.request.show_progress("sharing GPU memory, and writing on each RDMA rail");
    verify_gpu_memory(run_, job);
    verify_rdma(run_, job);
  }

  void test_isolation(const TallyList& tallies) {
    if (can_share(run_.request, nodes_) &&
        test_pair(small_job(nodes_, 1), small_job(nodes_, 2), tallies))
      return;
    std::map<std::string, TestNodes> cliques;
    for (const TestNode& node : nodes_) cliques[node.clique].push_back(node);
    TestNodes halves[2];
    for (const auto& [clique, nodes] : cliques) {
      for (size_t at = 0; at < nodes.size(); ++at)
        halves[at * 2 / nodes.size()].push_back(nodes[at]);
    }
    const auto shape_of = [&](const TestNodes& half) {
      // Only such a job gets a daemon of its own.
      const bool whole = run_.request.config.imex_daemon_per_job || !nodes_[0].is_shareable ||
                         std::ranges::count(run_.request.sbatch_options, "--exclusive") > 0;
      return whole ? whole_job(half) : small_job(half, 1);
    };
    test_pair(shape_of(halves[0]), shape_of(halves[1]), tallies);
  }

  // Gives false if Slurm will not run the two on the same nodes.
  bool test_pair(const JobShape& first_shape, const JobShape& second_shape,
                 const TallyList& tallies) {
    TestJob first(run_, "a", first_shape);
    std::optional<TestJob> second;
    if (!second_shape.nodes.empty()) second.emplace(run_, "b", second_shape);
    TestJob* other = second ? &*second : nullptr;
    const bool same_nodes = second && first_shape.nodes[0].name == second_shape.nodes[0].name;
    run_.request.show_progress(
        second ? "jobs " + first.id + " and " + second->id + " run at once on " +
                     (same_nodes ? "the same nodes" : "half of the nodes each")
               : "job " + first.id + " runs alone");
    if (same_nodes) {
      while (!first.wait_until_running({}) &&
             !second->wait_until_running(std::chrono::seconds(1))) {
        if (run_.time_left() < std::chrono::seconds(2)) throw Error(first.why_it_waits());
      }
      if (!first.wait_until_running(kLeastPatience) || !second->wait_until_running(kLeastPatience))
        return false;
    }
    for (TestJob* job : {&first, other}) {
      if (job == nullptr) continue;
      start(run_, *job, run_.time_left() - std::chrono::seconds(1));
      note_silent_nodes(*job, tallies);
    }

    run_.request.show_progress("trying the other job's channel, devices and GPU memory");
    verify_channels_differ(run_, first, other);
    verify_fence(run_, first, other);
    verify_confinement(run_, first, other, whole_nodes_);
    if (second) {
      verify_fence(run_, *second, &first);
      verify_confinement(run_, *second, &first, whole_nodes_);
    }
    verify_gpu_isolation(run_, first, other);
    return true;
  }

  Run& run_;
  TestNodes nodes_;
  MessageByNode whole_nodes_;
};

}  // namespace

VerifyReport verify_cluster(const VerifyRequest& request) {
  Run run(request);
  TestNodes nodes = choose_test_nodes(list_test_nodes(request.partition), request);
  VerifyReport report = {.nodes = to_host_list(names_of(nodes))};
  Tallies& all = run.tallies;
  std::erase_if(nodes, [&](const TestNode& node) {
    if (!node.can_run_jobs())
      all.jobs.skip(node.name, "it is " + node.state + ", and takes no job");
    return !node.can_run_jobs();
  });
  if (!nodes.empty()) Verification(run, nodes).run_all();
  report.checks = {all.jobs.result("jobs"),
                   all.channels.result("channels"),
                   all.fence.result("fence"),
                   all.confinement.result("gres-confinement"),
                   all.gpu_memory.result("gpu-memory"),
                   all.gpu_isolation.result("gpu-isolation"),
                   all.rdma.result("rdma"),
                   all.devices.result("devices"),
                   all.gpu_adapters.result("gpu-adapters")};
  return report;
}

}  // namespace fabric
