#include "verify/run.h"

#include <fnmatch.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <random>

#include "os/subprocess.h"
#include "os/text.h"

namespace fabric {
namespace {

volatile sig_atomic_t interrupted = 0;

// Those of an enclosing job, and the user's formats and filters, would change what we ask.
void clear_slurm_variables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::string_view(*entry).find('='));
    const bool finds_slurm = name.starts_with("SLURM_CONF") || name == "SLURM_JWT";
    for (const char* prefix :
         {"SLURM_", "SRUN_", "SINFO_", "SQUEUE_", "SCANCEL_", "CUDA_VISIBLE"}) {
      if (name.starts_with(prefix) && !finds_slurm) names.push_back(name);
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

}  // namespace

Run::Run(const VerifyRequest& asked)
    : request(asked),
      name("sfabric-verify-" + to_hex(std::random_device()(), 8)),
      deadline_(std::chrono::steady_clock::now() + asked.time_limit) {
  clear_slurm_variables();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
    signal(number, [](int) { interrupted = 1; });
}

std::chrono::steady_clock::duration Run::time_left() const {
  return deadline_ - std::chrono::steady_clock::now();
}

void Run::require_time() const {
  if (interrupted != 0) throw Error("the run was interrupted");
  if (time_left().count() > 0) return;
  throw Error("the time limit of " + std::to_string(request.time_limit.count()) +
              " s was reached; raise it with --timeout");
}

std::vector<std::string> ask_slurm(const std::vector<std::string>& command, const char* pattern) {
  const ProgramResult result =
      run_programs({command}, std::chrono::seconds(30), Errors::in_output)[0];
  std::vector<std::string> wanted;
  std::vector<std::string> others;
  for (const std::string_view part : split(result.output, "\n")) {
    const std::string line(part);
    (fnmatch(pattern, line.c_str(), 0) == 0 ? wanted : others).push_back(line);
  }
  if (!result.failure.empty()) throw Error(others.empty() ? result.failure : join(others, "; "));
  return wanted;
}

}  // namespace fabric
