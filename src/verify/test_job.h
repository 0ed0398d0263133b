// One job of `sfabric verify`, from its submission until it has left the queue.
#pragma once

#include <optional>

#include "verify/agents.h"
#include "verify/test_nodes.h"

namespace fabric {

struct JobShape {
  TestNodes nodes;
  bool is_exclusive = false;
  std::map<std::string, uint32_t> gres;  // on each node
};

class TestJob {
 public:
  // Submits it.
  TestJob(Run& run, const std::string& label, JobShape wanted);
  TestJob(const TestJob&) = delete;
  TestJob& operator=(const TestJob&) = delete;
  ~TestJob();

  // Gives false if it still waits for its turn after so long. Throws Error if it has ended.
  bool wait_until_running(std::chrono::steady_clock::duration patience);
  std::string why_it_waits() const { return "job " + id + " still waits: " + reason_; }
  // Starts the agents, and fills `views`.
  void look();
  // The same argument for every node that has answered.
  MessageByNode for_all(const Message& argument = {}) const;
  // How many of the GRES its step has on each node.
  uint32_t count_of(const std::string& gres) const;

  const JobShape shape;
  std::string id;
  std::optional<Agents> agents;
  MessageByNode views;

 private:
  Run& run_;
  std::string name_;
  std::string reason_;
  std::string batch_host_;
};

// The job has started and ended, which it should not have.
class JobEnded : public Error {
 public:
  using Error::Error;
};

}  // namespace fabric
