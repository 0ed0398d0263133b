#include "cli/job_daemon_keeper.h"

#include <algorithm>

#include "cli/site.h"
#include "imex_daemon/control.h"
#include "os/log.h"
#include "os/text.h"

namespace fabric {
namespace {

using std::chrono::seconds;

// A peer that is at fault gives up at about the same moment, and then says why.
constexpr seconds kTimeForPeersToGiveUp{10};
// For the daemon of a job that has just ended.
constexpr seconds kTimeToVacate{25};

}  // namespace

JobDaemonKeeper::JobDaemonKeeper(Grant grant, NodeSettings settings)
    : grant_(std::move(grant)),
      settings_(std::move(settings)),
      deadline_(Clock::now() + seconds(settings_.daemon_timeout_seconds)),
      next_question_(Clock::now() + seconds(1)) {}

JobDaemonKeeper::~JobDaemonKeeper() {
  tenancy_.reset();
  try {
    if (read_daemon_outcome(grant_)) remove_daemon_outcome(grant_.job_id);
  } catch (const Error& error) {
    log_error(error.what());
  }
}

std::string JobDaemonKeeper::reason_prefix() const {
  return std::string(kDaemonReason) + std::to_string(grant_.job_id) + ": ";
}

// A peer reads the reason for the drain, which is how the user hears of a node without a step.
void JobDaemonKeeper::fail(const std::string& text, bool drain) {
  const std::string message =
      drain ? "the IMEX daemon on " + settings_.node_name + " " + text : text;
  write_daemon_outcome(
      grant_.job_id,
      {.issued = grant_.issued, .kind = DaemonOutcome::Kind::failed, .text = message});
  try {
    if (drain)
      slurm_.value().set_state(settings_.node_name, {.drain_reason = reason_prefix() + text});
  } catch (const Error& error) {
    log_error(error.what());
  }
}

void JobDaemonKeeper::start() {
  try {
    DaemonOutcome outcome = try_to_start();
    outcome.issued = grant_.issued;
    write_daemon_outcome(grant_.job_id, outcome);
    return;
  } catch (const NodeFault& fault) {
    fail(fault.what(), true);
  } catch (const Error& error) {
    fail(error.what(), false);
  }
  tenancy_.reset();
}

bool JobDaemonKeeper::has_nodes_to_itself() const {
  const fabric_job_record job = slurm_.value().load_job(grant_.job_id);
  const uint64_t largest = std::ranges::max(members_, {}, &NodeRecord::cpus).cpus;
  return job.exclusive || job.cpus >= largest * job.nodes;
}

DaemonOutcome JobDaemonKeeper::try_to_start() {
  const SlurmClient& slurm = slurm_.emplace(require_slurm());
  std::vector<std::string> addresses;
  std::optional<size_t> own;
  for (const std::string& name : HostList(grant_.daemon_group_of(settings_.node_name)).names()) {
    if (name == settings_.node_name) own = members_.size();
    addresses.push_back(members_.emplace_back(slurm.load_node(name)).address);
  }
  if (!own) throw Error("the job needs no IMEX daemon on " + settings_.node_name);
  if (!has_nodes_to_itself()) {
    return {.kind = DaemonOutcome::Kind::not_started,
            .text =
                "this job has no multi-node NVLink, since an IMEX daemon is started only for a job "
                "that has its nodes to itself; submit it with --exclusive"};
  }
  const std::string list = member_list(addresses, own);

  try {
    config_ = read_daemon_config(SysDir::open_root(), settings_.daemon_config);
    switch (tenancy_.emplace(config_).claim(std::min(deadline_, Clock::now() + kTimeToVacate))) {
      case Tenancy::Claim::another_job:
        tenancy_.reset();
        return {.kind = DaemonOutcome::Kind::not_started,
                .text =
                    "this job has no multi-node NVLink, since another job is using the IMEX daemon "
                    "on " +
                    settings_.node_name};
      case Tenancy::Claim::the_site:
        tenancy_.reset();
        return {.kind = DaemonOutcome::Kind::ready,
                .text = "an IMEX daemon that Slurm did not start is running on " +
                        settings_.node_name + ", and is left as it is"};
      case Tenancy::Claim::ours:
        if (!config_.exists) throw Error(config_.path + " does not exist");
        if (config_.commands_disabled)
          throw Error(config_.path + " has IMEX_CMD_ENABLED=0; set it to 1");
        tenancy_->start(list);
    }
  } catch (const Error& error) {
    throw NodeFault(std::string("cannot be started: ") + error.what());
  }
  await_own();
  return await_peers();
}

bool JobDaemonKeeper::is_time_to_ask_slurm() {
  if (Clock::now() < next_question_) return false;
  next_question_ = Clock::now() + seconds(1);
  return true;
}

void JobDaemonKeeper::require_job_running() const {
  if (!slurm_.value().load_job(grant_.job_id).running)
    throw Error("the job ended before its IMEX daemon was ready");
}

void JobDaemonKeeper::await_own() {
  Tenancy& tenancy = tenancy_.value();
  DaemonState state;
  const bool ready = wait_until(deadline_, [&] {
    state = ask_own_state(config_);
    if (state.text == kReady) return true;
    if (!tenancy.is_running()) throw NodeFault("ended before it was ready; " + end_of_log(config_));
    if (is_time_to_ask_slurm()) {
      tenancy.note_processes();
      require_job_running();
    }
    return false;
  });
  if (!ready) {
    throw NodeFault("is not ready after " + std::to_string(settings_.daemon_timeout_seconds) +
                    " s (" + state.text + "); " + end_of_log(config_));
  }
  tenancy.note_processes();
}

void JobDaemonKeeper::require_no_fault_of(const std::string& peer) const {
  const std::string reason = slurm_.value().load_node(peer).reason;
  if (!reason.starts_with(reason_prefix())) return;
  throw Error("the IMEX daemon on " + peer + " " +
              printable(reason.substr(reason_prefix().size())));
}

DaemonOutcome JobDaemonKeeper::await_peers() {
  std::string unready;
  bool can_tell = true;
  const bool settled = wait_until(deadline_ + kTimeForPeersToGiveUp, [&] {
    const auto states = ask_members_states(config_, members_.size());
    can_tell = states.has_value();
    if (!states) return true;
    const bool asks = is_time_to_ask_slurm();
    if (asks) require_job_running();
    unready.clear();
    for (size_t id = 0; id < members_.size(); ++id) {
      if ((*states)[id] == kReady) continue;
      if (unready.empty()) unready = members_[id].name + " (" + (*states)[id] + ")";
      if (asks) require_no_fault_of(members_[id].name);
    }
    return unready.empty();
  });
  if (!settled)
    throw Error("the IMEX daemon on " + settings_.node_name + " is ready, but finds that on " +
                unready + " is not; " + end_of_log(config_));
  return {.kind = DaemonOutcome::Kind::ready,
          .text = can_tell ? ""
                           : "nvidia-imex-ctl -N gives no answer on " + settings_.node_name +
                                 ", so the job's other IMEX daemons may not be ready yet"};
}

void JobDaemonKeeper::look_after() {
  try {
    if (!tenancy_ || tenancy_->is_running()) return;
    const std::string text = "has died; " + end_of_log(config_);
    fail(text, true);
    tenancy_.reset();
    slurm_.value().notify_job(
        grant_.job_id, "slurm-fabric: the IMEX daemon on " + settings_.node_name + " " + text);
  } catch (const Error& error) {
    log_error(error.what());  // A question that fails is no reason to stop a daemon under its job.
  }
}

}  // namespace fabric
