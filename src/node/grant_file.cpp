#include "node/grant_file.h"

#include <utility>

#include "node/step_cgroup.h"
#include "os/error.h"
#include "os/log.h"

namespace fabric {

void GrantFile::plan(const StepFacts& facts, StepPlan& plan) {
  plan.grant = facts.grant;
  const bool credential_lacks_it = facts.grant.empty() && facts.kind == StepKind::batch &&
                                   !facts.slurm.switch_reaches_batch_steps();
  if (!credential_lacks_it || !plan.node.major || !plan.node.settings.prolog_contain) return;

  // Without SPANK no hook names the job, and the fence would close the channel that it has.
  const auto job_id = facts.job_id ? facts.job_id : job_of_cgroup(find_step_cgroup());
  if (!job_id) return;
  const auto encoded = read_job_file(*job_id);
  if (!encoded || (facts.user_id && Grant::decode(*encoded).user_id != facts.user_id)) {
    throw Error("the extern step of job " + std::to_string(*job_id) +
                " left no channel Grant on this node; see slurmd's log");
  }
  plan.grant = *encoded;
}

void GrantFile::apply(StepEvent event, const StepFacts& /*facts*/, const StepPlan& plan) {
  const bool in_slurmstepd = event == StepEvent::begins || event == StepEvent::prepares;
  if (!in_slurmstepd || plan.grant.empty() || std::exchange(tried_, true)) return;
  try {
    file_.emplace(Grant::decode(plan.grant).job_id, plan.grant);
  } catch (const Error& error) {
    log_error(error.what());  // This step has its Grant; one that needs the file refuses itself.
  }
}

void GrantFile::undo() {
  try {
    if (file_) file_->leave();
  } catch (const Error& error) {
    log_debug(error.what());  // It is tried again at exit, and the next job removes what is left.
  }
}

}  // namespace fabric
