#include "verify/agents.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "os/subprocess.h"
#include "os/text.h"
#include "report/checks.h"

namespace fabric {

Agents::Agents(Run& run, const std::string& job_id, const std::string& job_name, size_t node_count)
    : run_(run) {
  int ends[2] = {-1, -1};
  check_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket");
  srun_ = Fd(ends[0]);
  const Fd theirs(ends[1]);
  const std::string count = std::to_string(node_count);
  srun_pid_ = start_program(
      {"srun", "--jobid=" + job_id, "--overlap", "--nodes=" + count, "--ntasks=" + count,
       "--ntasks-per-node=1", "--kill-on-bad-exit=0", "--wait=0", "--mpi=none", "--chdir=/",
       "--input=all", kSfabricOnNodes, "verify-agent", job_name},
      theirs.get(), Errors::in_output);
}

Agents::~Agents() {
  kill(srun_pid_, SIGKILL);
  waitpid(srun_pid_, nullptr, 0);
}

void Agents::take_line(std::string_view line, MessageByNode& replies) {
  if (ReplyReader::is_part_of_reply(line)) {
    const auto reply = reader_.take(line);
    if (reply && reply->second.value("number", 0U) == request_number_) replies.insert(*reply);
    return;
  }
  // "srun: error: n2: task 1: Exited with exit code 1"
  const auto words = split(line, ": ");
  if (line.starts_with("srun: error: ") && words.size() > 3 && words[3].starts_with("task"))
    lost_.emplace(words[2]);
  if (std::ranges::count(complaints_, line) == 0) complaints_.emplace_back(line);
}

bool Agents::exchange(std::string& unsent, MessageByNode& replies) {
  pollfd ready = {.fd = srun_.get(),
                  .events = static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT)};
  if (poll(&ready, 1, 100) <= 0) return true;
  const ssize_t sent = send(srun_.get(), unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  unsent.erase(0, std::max<ssize_t>(sent, 0));

  char block[1 << 14];
  const ssize_t got = recv(srun_.get(), block, sizeof block, MSG_DONTWAIT);
  if (got <= 0) return got < 0 && errno == EAGAIN;
  received_.append(block, got);
  for (size_t end = 0; (end = received_.find('\n')) != received_.npos; received_.erase(0, end + 1))
    take_line(std::string_view(received_).substr(0, end), replies);
  return true;
}

MessageByNode Agents::ask(const std::string& action, const MessageByNode& arguments, Tally& tally) {
  std::string unsent =
      to_line({{"number", ++request_number_}, {"action", action}, {"nodes", arguments}}) + "\n";
  MessageByNode replies;
  const auto is_awaited = [&](const auto& asked) {
    return !replies.contains(asked.first) && !lost_.contains(asked.first);
  };
  // A node that hangs must leave time for the others.
  const auto deadline =
      std::chrono::steady_clock::now() + std::max(run_.request.time_limit / 4, kLeastPatience);
  while (std::ranges::any_of(arguments, is_awaited) &&
         std::chrono::steady_clock::now() < deadline && exchange(unsent, replies))
    run_.require_time();

  MessageByNode answers;
  for (const auto& [node, argument] : arguments) {
    const Message reply = replies.contains(node) ? replies[node] : Message::object();
    if (reply.contains("answer")) {
      answers[node] = reply["answer"];
    } else if (reply.contains("unavailable")) {
      tally.skip(node, reply["unavailable"]);
    } else if (reply.contains("failure")) {
      tally.fail(node, reply["failure"]);
    } else {
      lost_.insert(node);
      tally.fail(node, "its task hangs or has ended" +
                           (complaints_.empty() ? "" : ": " + list_some(complaints_, "; ")));
    }
  }
  return answers;
}

}  // namespace fabric
