// What sfabric status shows, and its two forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/cluster_health.h"
#include "status/job_facts.h"
#include "status/status_files.h"

namespace fabric {

struct JobStatus {
  JobEvent::Kind kind;
  Time since;
  JobFacts facts;
  std::vector<DomainId> domains;

  const char* state() const;
};

struct ClusterStatus {
  Time now = 0;
  ControllerStatus controller;
  std::string why_not_current;
  std::string why_unfenced;
  std::vector<JobStatus> jobs;
  std::vector<std::string> domain_names;  // by id; empty for one that is not shown
  std::string why_no_jobs;
  std::vector<UnhealthyNodes> nodes;
  std::string why_no_nodes;

  std::vector<std::string> domains_of(const JobStatus& job) const;
};

void print_overview(const ClusterStatus& status, Console& console);
void print_jobs(const ClusterStatus& status, Console& console);
void print_status_json(const ClusterStatus& status, Console& console);

}  // namespace fabric
