// The step of a test job, which has one agent on each node.
#pragma once

#include <sys/types.h>

#include <set>

#include "os/fd.h"
#include "verify/message.h"
#include "verify/run.h"

namespace fabric {

class Agents {
 public:
  Agents(Run& run, const std::string& job_id, const std::string& job_name, size_t node_count);
  Agents(const Agents&) = delete;
  Agents& operator=(const Agents&) = delete;
  ~Agents();

  // Each of the nodes gets its argument, and all work at once. Gives the answers. A node that has
  // none is put in the tally instead, as failed or skipped.
  MessageByNode ask(const std::string& action, const MessageByNode& arguments, Tally& tally);

 private:
  // Gives false once srun has ended.
  bool exchange(std::string& unsent, MessageByNode& replies);
  void take_line(std::string_view line, MessageByNode& replies);

  Run& run_;
  Fd srun_;
  pid_t srun_pid_ = 0;
  uint32_t request_number_ = 0;
  std::string received_;
  ReplyReader reader_;
  std::set<std::string> lost_;
  std::vector<std::string> complaints_;  // of srun, or of slurmstepd
};

}  // namespace fabric
