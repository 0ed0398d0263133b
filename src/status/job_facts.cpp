#include "status/job_facts.h"

#include "os/error.h"

namespace fabric {

JobFacts facts_of(const JobEvent& event) {
  JobFacts facts = {.job = event.job, .user_id = UINT32_MAX, .nodes = event.nodes};
  try {
    Grant grant = Grant::decode(event.grant);
    facts.issued = grant.issued;
    facts.job.id = grant.job_id;  // Slurm may have forgotten the job.
    facts.user_id = grant.user_id;
    facts.reason = std::move(grant.refusal.empty() ? grant.warning : grant.refusal);
    for (const Grant::Part& part : grant.parts) {
      facts.nodes += (facts.nodes.empty() ? "" : ",") + part.nodes;
      facts.channels.insert(facts.channels.end(), part.channels.begin(), part.channels.end());
    }
  } catch (const Error& error) {
    facts.reason = error.what();
  }
  return facts;
}

}  // namespace fabric
