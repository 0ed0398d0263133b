#include "verify/test_job.h"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "os/text.h"

namespace fabric {
namespace {

constexpr std::chrono::milliseconds kQueuePause{250};
constexpr std::chrono::seconds kLongestEnd{30};
constexpr uint64_t kEnoughMemoryMib = 4096;

std::vector<std::string> sbatch_options(const JobShape& shape, const VerifyRequest& request) {
  const std::string count = std::to_string(shape.nodes.size());
  std::vector<std::string> options = {
      "--partition=" + shape.nodes[0].partition,
      "--nodelist=" + to_host_list(names_of(shape.nodes)), "--nodes=" + count,
      "--ntasks-per-node=1", "--time=" + std::to_string(request.time_limit.count() / 60 + 2)};
  if (shape.is_exclusive) options.emplace_back("--exclusive");
  std::vector<std::string> gres;
  for (const auto& [name, number] : shape.gres) gres.push_back(name + ":" + std::to_string(number));
  if (!gres.empty()) options.push_back("--gres=" + join(gres, ","));
  // Many sites give a job all of a node's memory unless it asks for less.
  const auto is_about_memory = [](const std::string& option) {
    return option.starts_with("--mem");
  };
  if (std::ranges::none_of(request.sbatch_options, is_about_memory)) {
    const uint64_t least = std::ranges::min(shape.nodes, {}, &TestNode::memory_mib).memory_mib;
    options.push_back("--mem=" +
                      std::to_string(std::clamp<uint64_t>(least / 4, 1, kEnoughMemoryMib)));
  }
  options.insert(options.end(), request.sbatch_options.begin(), request.sbatch_options.end());
  return options;
}

// By name, which also finds a job whose sbatch timed out.
void end_jobs_named(const std::string& name, const Run& run) {
  const std::string user = "--user=" + std::to_string(getuid());
  try {
    ask_slurm({"scancel", "--quiet", user, "--name=" + name}, "");
    const auto deadline = std::chrono::steady_clock::now() + kLongestEnd;
    while (!ask_slurm({"squeue", "--noheader", user, "--name=" + name, "--format=%i"}, "[0-9]*")
                .empty()) {
      if (std::chrono::steady_clock::now() > deadline) throw Error("it is still completing");
      std::this_thread::sleep_for(kQueuePause);
    }
  } catch (const Error& error) {
    run.request.show_progress("the job " + name + " may be left: " + error.what());
  }
}

}  // namespace

TestJob::TestJob(Run& run, const std::string& label, JobShape wanted)
    : shape(std::move(wanted)), run_(run), name_(run.name + "-" + label) {
  run.require_time();
  std::vector<std::string> command = sbatch_options(shape, run.request);
  command.insert(command.begin(), "sbatch");
  command.insert(command.end(), {"--parsable", "--job-name=" + name_, "--no-requeue", "--chdir=/",
                                 "--output=/dev/null", "--error=/dev/null",
                                 "--wrap=exec '" + std::string(kSfabricOnNodes) +
                                     "' verify-agent --hold " + name_});
  try {
    const std::vector<std::string> lines = ask_slurm(command, "[0-9]*");
    if (lines.empty()) throw Error("sbatch printed no job id");
    id = lines.back().substr(0, lines.back().find(';'));
  } catch (const Error&) {
    end_jobs_named(name_, run_);
    throw;
  }
}

TestJob::~TestJob() { end_jobs_named(name_, run_); }

bool TestJob::wait_until_running(std::chrono::steady_clock::duration patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    const auto lines = ask_slurm(
        {"squeue", "--noheader", "--states=all", "--jobs=" + id, "--format=%T|%B|%r"}, "*|*|*");
    const auto fields = split(lines.empty() ? std::string_view() : lines[0], "|");
    if (fields.size() < 3) throw Error("squeue does not show job " + id);
    batch_host_ = fields[1];
    reason_ = fields[2];
    // Its reason is Prolog until every node is ready for steps.
    if (fields[0] == "RUNNING" && reason_ != "Prolog") return true;
    if (fields[0] == "PENDING") {
      if (std::chrono::steady_clock::now() > deadline) return false;
    } else if (fields[0] != "CONFIGURING" && fields[0] != "RUNNING") {
      throw JobEnded("job " + id + " is " + std::string(fields[0]) + " (" + reason_ +
                     "); see slurmd's log on " + batch_host_);
    }
    run_.require_time();
    std::this_thread::sleep_for(kQueuePause);
  }
}

void TestJob::look() {
  agents.emplace(run_, id, name_, shape.nodes.size());
  MessageByNode arguments;
  for (const TestNode& node : shape.nodes) {
    arguments[node.name] = {{"has_script", node.name == batch_host_},
                            {"gpus", count_of("gpu")},
                            {"has_all_gpus", count_of("gpu") == node.count_of("gpu")}};
  }
  views = agents->ask("look", arguments, run_.tallies.jobs);
}

MessageByNode TestJob::for_all(const Message& argument) const {
  MessageByNode arguments;
  for (const auto& [node, view] : views) arguments[node] = argument;
  return arguments;
}

uint32_t TestJob::count_of(const std::string& gres) const {
  return shape.gres.contains(gres) ? shape.gres.at(gres) : 0;
}

}  // namespace fabric
