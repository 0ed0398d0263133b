// A scheduler's job table, and the calls that switch/fabric makes into the core for it. There are
// 18 nodes to a domain, which ImexAutoDomains finds, and ten live jobs to a node up to 100,000; one
// job in a hundred is completing.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "api/controller.h"

class MadeUpCluster {
 public:
  // Only one may exist at a time. `folder` gets fabric.conf and the journal.
  MadeUpCluster(std::string folder, uint32_t nodes);

  void start_controller();
  void fill();
  // One job starts, one begins to complete, and the one that has been completing longest goes.
  void replace_a_job();
  // A job on all nodes starts, ends and is released.
  void run_job_on_all_nodes();

  void save_state();
  // Takes the place of fill(), in another process than the one that saved.
  void load_state();
  // Takes in the saved Grants and the journal as a new controller does, up to its first decision.
  void recover();

 private:
  fabric_job& add(uint32_t id, const char* nodes);
  fabric_job& start(uint32_t id, const char* nodes);
  void complete(fabric_job& job);
  // Slurm's table is a hash too.
  fabric_job& slot_of(uint32_t id) { return jobs_[id % jobs_.size()]; }
  const char* node_of(uint32_t id) const;

  const std::string folder_;
  const uint32_t live_jobs_;
  std::vector<std::string> node_names_;
  std::string all_nodes_;
  std::vector<fabric_job> jobs_;
  std::mutex job_lock_;  // which the thread that writes the status takes too
  std::vector<std::string> saved_grants_;
  uint32_t last_id_ = 0;
};
