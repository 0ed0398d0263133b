#include "node/job_daemon.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "node/daemon_outcome.h"
#include "os/error.h"
#include "os/log.h"
#include "os/subprocess.h"
#include "syntax/host_list.h"

namespace fabric {
namespace {

// Beyond the keeper's own limits, for one that is stuck.
constexpr int kSpareSeconds = 90;
constexpr int kStopSeconds = 45;

// The keeper sends one byte when it has written the outcome, and ends its output when it exits.
bool receive_within(const Fd& keeper, int seconds) {
  pollfd waiting = {.fd = keeper.get(), .events = POLLIN};
  char byte = 0;
  return TEMP_FAILURE_RETRY(poll(&waiting, 1, seconds * 1000)) > 0 &&
         read(keeper.get(), &byte, 1) > 0;
}

// Empty where this node has no part in a daemon of the job's.
std::string group_of(const StepPlan& plan) {
  const NodeSettings& settings = plan.node.settings;
  if (settings.daemon_config.empty() || plan.channel == kNoChannel) return "";
  return Grant::decode(plan.grant).daemon_group_of(settings.node_name);
}

}  // namespace

void JobDaemon::plan(const StepFacts& facts, StepPlan& plan) {
  goes_without_ = false;
  const std::string group = group_of(plan);
  if (group.empty() || facts.kind == StepKind::external) return;
  const std::string& node = plan.node.settings.node_name;
  const auto warn = [&](const std::string& text) { plan.warnings.push_back(text); };
  if (HostList(group).size() == 1)
    return warn("no other node of this job is in the NVLink domain of " + node +
                ", so it has no multi-node NVLink");

  const auto outcome = read_daemon_outcome(Grant::decode(plan.grant));
  if (!outcome) {
    throw Error("no IMEX daemon was started for the job on " + node +
                "; ImexDaemon=job needs PrologFlags=Contain and spank_fabric.so, and slurmd's log "
                "may say more");
  }
  if (outcome->kind == DaemonOutcome::Kind::failed) throw Error(outcome->text);
  goes_without_ = outcome->kind == DaemonOutcome::Kind::not_started;
  if (!outcome->text.empty()) warn(outcome->text);
}

void JobDaemon::set_variables(const StepFacts& /*facts*/, const StepPlan& /*plan*/,
                              Environment& environment) const {
  if (goes_without_) suggest(environment, {.name = "NCCL_MNNVL_ENABLE", .value = "0"});
}

void JobDaemon::start_keeper(const Grant& grant, const NodeSettings& settings) {
  int ends[2];
  check_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket pair");
  keeper_ = Fd(ends[0]);
  {
    const Fd theirs(ends[1]);
    // It leaves a child behind, out of reach of whatever ends the job's processes.
    waitpid(start_program({FABRIC_BINDIR "/sfabric", "imex-daemon", std::to_string(grant.job_id)},
                          theirs.get()),
            nullptr, 0);
  }
  if (!receive_within(keeper_, static_cast<int>(settings.daemon_timeout_seconds) + kSpareSeconds)) {
    throw Error("sfabric imex-daemon ended or hung before the job's IMEX daemon was ready");
  }
}

// Slurm starts no other step on the node until this returns.
void JobDaemon::apply(StepEvent event, const StepFacts& facts, const StepPlan& plan) {
  if (event != StepEvent::confined || facts.kind != StepKind::external || keeper_) return;
  if (HostList(group_of(plan)).size() < 2) return;
  const Grant grant = Grant::decode(plan.grant);
  try {
    start_keeper(grant, plan.node.settings);
  } catch (const Error& error) {
    write_daemon_outcome(
        grant.job_id,
        {.issued = grant.issued, .text = error.what() + (" on " + plan.node.settings.node_name)});
  }
  const DaemonOutcome outcome = read_daemon_outcome(grant).value_or(DaemonOutcome());
  if (!outcome.text.empty())
    log(outcome.kind == DaemonOutcome::Kind::failed ? LogLevel::error : LogLevel::info,
        outcome.text);
}

// The node stays COMPLETING meanwhile, so the next job's daemon meets no part of this one.
void JobDaemon::undo() {
  if (!keeper_) return;
  shutdown(keeper_.get(), SHUT_WR);
  while (receive_within(keeper_, kStopSeconds)) {
  }
  keeper_ = Fd();
}

}  // namespace fabric
