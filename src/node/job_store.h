// A root-only file for each job on the node, /run/slurm-fabric/jobs/ID, that holds its Grant.
// A file counts only while a slurmstepd of that job has it locked, so one that a crash left behind
// is never applied to a requeued job or a reused id.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "channels/grant.h"
#include "os/fd.h"

namespace fabric {

// Keeps a job's file alive. The last holder to leave removes it.
class JobFile {
 public:
  JobFile(uint32_t job_id, std::string_view encoded_grant);
  // Does nothing in a forked child.
  void leave();

 private:
  std::string name_;
  pid_t holder_;
  Fd file_;
};

// The encoded Grant in a live file.
std::optional<std::string> read_job_file(uint32_t job_id);

// The Grants of the jobs that have a step on this node, by job id. It needs root.
std::vector<Grant> list_jobs();

void remove_stale_job_files();

}  // namespace fabric
