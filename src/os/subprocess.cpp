#include "os/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "os/error.h"
#include "os/fd.h"
#include "os/text.h"

namespace fabric {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr size_t kMostOutput = 1 << 20;
constexpr int kPollMilliseconds = 2;
// A process that is stuck in a driver ignores SIGKILL, and is left behind after this long.
constexpr milliseconds kTimeToDie{200};

// Returns an error number. The child gets a process group of its own and nothing of our state.
int spawn(pid_t& pid, const std::string& path, std::vector<std::string> command, int input,
          int output, Errors errors) {
  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const auto& [given, standard] : {std::pair(output, STDOUT_FILENO),
                                        {input, STDIN_FILENO},
                                        {errors == Errors::dropped ? -1 : output, STDERR_FILENO}}) {
    if (given >= 0) {
      posix_spawn_file_actions_adddup2(&files, given, standard);
    } else {
      posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
    }
  }
#if __GLIBC_PREREQ(2, 34)
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawn(&pid, path.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

class Child {
 public:
  Child(const std::vector<std::string>& command, Errors errors) : name_(command.front()) {
    const std::string path = find_program(name_);
    if (path.empty()) {
      result_.failure = name_ + " is not installed";
      return;
    }
    int ends[2] = {-1, -1};
    int error = pipe2(ends, O_CLOEXEC) < 0 ? errno : 0;
    output_ = Fd(ends[0]);
    const Fd writer(ends[1]);
    if (error == 0) error = spawn(pid_, path, command, -1, writer.get(), errors);
    running_ = error == 0;
    if (!running_) result_.failure = SystemError("run " + path, error).what();
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  }

  bool running() const { return running_; }
  const ProgramResult& result() const { return result_; }

  // Goes by the exit, not the end of the output: a grandchild could hold the pipe for ever.
  void update() {
    if (!running_) return;
    int status = 0;
    running_ = waitpid(pid_, &status, WNOHANG) == 0;
    collect_output();
    if (running_ || status == 0 || result_.timed_out) return;
    result_.failure =
        name_ + (WIFEXITED(status) ? " exited with status " + std::to_string(WEXITSTATUS(status))
                                   : " was ended by signal " + std::to_string(WTERMSIG(status)));
  }

  void give_up(milliseconds timeout) {
    if (!running_) return;
    kill(-pid_, SIGKILL);
    result_.timed_out = true;
    result_.failure = name_ + " did not answer within " + std::to_string(timeout.count()) + " ms";
  }

 private:
  void collect_output() {
    char block[4096];
    for (size_t taken = 0; taken < kMostOutput; taken += sizeof block) {
      const ssize_t got = read(output_.get(), block, sizeof block);
      if (got <= 0) return;
      result_.output.append(block, std::min<size_t>(got, kMostOutput - result_.output.size()));
    }
  }

  std::string name_;
  pid_t pid_ = 0;
  bool running_ = false;
  Fd output_;
  ProgramResult result_;
};

void wait_for(std::vector<Child>& children, milliseconds time) {
  const auto deadline = Clock::now() + time;
  const auto running = [](const Child& child) { return child.running(); };
  while (std::any_of(children.begin(), children.end(), running) && Clock::now() < deadline) {
    poll(nullptr, 0, kPollMilliseconds);
    for (Child& child : children) child.update();
  }
}

}  // namespace

std::string find_program(const std::string& name) {
  // slurmd gives its health check no PATH at all.
  const char* inherited = getenv("PATH");
  const std::string folders = std::string(inherited != nullptr ? inherited : "") +
                              ":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
  for (const std::string_view folder : split(folders, ":")) {
    std::string path = std::string(folder) + "/" + name;
    if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

pid_t start_program(const std::vector<std::string>& command, int descriptor, Errors errors) {
  const std::string path = command[0].starts_with('/') ? command[0] : find_program(command[0]);
  if (path.empty()) throw Error(command[0] + " is not installed");
  pid_t pid = 0;
  if (const int error = spawn(pid, path, command, descriptor, descriptor, errors))
    throw SystemError("run " + path, error);
  return pid;
}

std::vector<ProgramResult> run_programs(const std::vector<std::vector<std::string>>& commands,
                                        milliseconds timeout, Errors errors) {
  std::vector<Child> children;
  children.reserve(commands.size());
  for (const auto& command : commands) children.emplace_back(command, errors);
  wait_for(children, timeout);
  for (Child& child : children) child.give_up(timeout);
  wait_for(children, kTimeToDie);

  std::vector<ProgramResult> results(children.size());
  std::transform(children.begin(), children.end(), results.begin(),
                 [](const Child& child) { return child.result(); });
  return results;
}

}  // namespace fabric
