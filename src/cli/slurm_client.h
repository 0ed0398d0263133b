#pragma once

#include <string>

#include "api/slurm_module.h"
#include "registration/node_update.h"
#include "slurm_files/slurm_setup.h"

namespace fabric {

// Slurm's API, loaded on demand. Failures throw Error.
class SlurmClient {
 public:
  // With an empty path, Slurm looks for slurm.conf itself. It ends the process if that file is
  // bad, and `fatal_status` is then the exit status.
  SlurmClient(const std::string& slurm_conf, int fatal_status);

  const SlurmSetup& setup() const { return setup_; }
  // In any of sacct's spellings, to seconds since 1970. 0 if it is in none.
  int64_t parse_time(const std::string& text) const { return module_->parse_time(text.c_str()); }
  // The lines that node_features/fabric adds to `scontrol show config`. Empty from an older one.
  std::string load_controllers_settings() const;
  NodeRecord load_node(const std::string& node) const;
  std::vector<NodeRecord> load_nodes() const;
  fabric_job_record load_job(uint32_t job_id) const;
  void notify_job(uint32_t job_id, const std::string& message) const;
  void set_features(const std::string& node, const NodeUpdate& update) const;
  void set_state(const std::string& node, const NodeUpdate& update) const;

 private:
  const fabric_slurm_module* module_;
  int fatal_status_;
  SlurmSetup setup_;
};

}  // namespace fabric
