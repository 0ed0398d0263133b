#include "node/daemon_outcome.h"

#include "config/node_settings.h"
#include "os/error.h"
#include "os/file.h"
#include "os/wire.h"

namespace fabric {
namespace {

constexpr WireFormat kOutcomeFormat = {
    .tag = "SFDO", .newest_version = 1, .description = "the record of the job's IMEX daemon"};

}  // namespace

std::string DaemonOutcome::encode() const {
  WireWriter out(kOutcomeFormat, 1);
  out.u64(issued);
  out.u8(static_cast<uint8_t>(kind));
  out.text(text);
  return std::move(out).finish();
}

DaemonOutcome DaemonOutcome::decode(std::string_view bytes) {
  WireReader in(kOutcomeFormat, bytes);
  DaemonOutcome outcome = {.issued = static_cast<Time>(in.u64()),
                           .kind = static_cast<Kind>(in.u8()),
                           .text = std::string(in.text())};
  if (outcome.kind > Kind::failed) in.reject();
  in.finish();
  return outcome;
}

Fd open_daemon_folder() {
  const Fd state = open_state_folder();
  if (!state) throw Error("/run/slurm-fabric is missing; restart slurmd");
  return ensure_folder_at(state, "daemon", 0700);
}

void write_daemon_outcome(uint32_t job_id, const DaemonOutcome& outcome) {
  replace_file_at(open_daemon_folder(), std::to_string(job_id), outcome.encode(), 0600);
}

std::optional<DaemonOutcome> read_daemon_outcome(const Grant& grant) {
  const auto bytes = read_file_at(open_daemon_folder(), std::to_string(grant.job_id), 1 << 16);
  if (!bytes) return std::nullopt;
  DaemonOutcome outcome = DaemonOutcome::decode(*bytes);
  return outcome.issued == grant.issued ? std::optional(std::move(outcome)) : std::nullopt;
}

void remove_daemon_outcome(uint32_t job_id) {
  unlinkat(open_daemon_folder().get(), std::to_string(job_id).c_str(), 0);
}

}  // namespace fabric
