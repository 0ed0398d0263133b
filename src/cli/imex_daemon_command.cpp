// Keeps one job's IMEX daemon on this node, for as long as standard input is open. The job's extern
// step runs it; see node/job_daemon.h.
#include <fcntl.h>
#include <poll.h>

#include <csignal>

#include "cli/commands.h"
#include "cli/job_daemon_keeper.h"
#include "node/job_store.h"
#include "node/step_cgroup.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {
namespace {

// Slurm kills whatever descends from the step or is in its cgroup, where the job's device program
// would also keep the daemon from the GPUs. The sibling "system" is where slurmstepds begin.
void leave_the_job(const NodeSettings& settings) {
  if (check_call(fork(), "fork") > 0) _exit(0);
  setsid();
  signal(SIGPIPE, SIG_IGN);
  check_call(chdir("/"), "leave the working folder");
  const std::string step = find_step_cgroup();
  if (step.empty()) return;
  const std::string path =
      settings.cgroup_root + folder_of(folder_of(step)) + "/system/cgroup.procs";
  write_all(Fd(check_call(open(path.c_str(), O_WRONLY | O_CLOEXEC), "open ", path)), path, "0");
}

bool input_ends_within(std::chrono::milliseconds time) {
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, static_cast<int>(time.count())) > 0;
}

}  // namespace

int imex_daemon_command(const Options& options, Console& /*console*/) {
  const auto job_id =
      options.operands().empty() ? std::nullopt : parse_unsigned(options.operands()[0]);
  if (!job_id) throw UsageError("a job's id is needed");
  if (geteuid() != 0) throw Error("only a job's extern step runs this");
  const NodeSettings settings = load_settings().value_or(NodeSettings());
  const auto encoded = read_job_file(*job_id);
  if (settings.daemon_config.empty() || !encoded)
    throw Error("no such job has ImexDaemon=job on this node");
  const Grant grant = Grant::decode(*encoded);
  if (read_daemon_outcome(grant)) throw Error("the job's extern step has run this already");

  leave_the_job(settings);
  JobDaemonKeeper keeper(grant, settings);
  keeper.start();
  const char started = '\n';
  if (write(STDOUT_FILENO, &started, 1) < 0) return kExitFailure;
  while (!input_ends_within(std::chrono::seconds(2))) keeper.look_after();
  return 0;
}

}  // namespace fabric
