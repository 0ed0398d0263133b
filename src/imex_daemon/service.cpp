#include "imex_daemon/service.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <utility>

#include "imex_daemon/waiting.h"
#include "os/error.h"
#include "os/file.h"
#include "os/subprocess.h"
#include "os/text.h"

namespace fabric {
namespace {

using std::chrono::seconds;

constexpr const char* kUnit = "nvidia-imex.service";
constexpr seconds kTimeToStop{15};
// systemd answers nothing while it reloads, and giving up would fail the job.
constexpr seconds kTimeToAnswer{20};

ProgramResult systemctl(std::vector<std::string> words, seconds limit = kTimeToAnswer) {
  words.insert(words.begin(), "systemctl");
  words.emplace_back(kUnit);
  return run_programs({words}, limit)[0];
}

class SystemdUnit : public Service {
 public:
  void start() override {
    // Jobs can follow each other faster than systemd's limit on starts allows.
    systemctl({"reset-failed"});
    const ProgramResult result = systemctl({"start", "--no-block"});
    if (!result.failure.empty())
      throw Error("cannot start " + std::string(kUnit) + ": " + result.failure);
  }

  bool is_running() override {
    const ProgramResult result = systemctl({"show", "--property=ActiveState,Job"});
    if (!result.failure.empty())
      throw Error("cannot ask systemd about " + std::string(kUnit) + ": " + result.failure);
    return std::ranges::any_of(split(result.output, "\n"), [](std::string_view line) {
      return line.starts_with("ActiveState=activ") || (line.starts_with("Job=") && line != "Job=");
    });
  }

  void stop() override {
    if (!systemctl({"stop"}, kTimeToStop).timed_out) return;
    systemctl({"kill", "--signal=KILL"});
    systemctl({"stop"});
  }

  // A daemon that the site has started since has another id.
  std::string trace() override {
    return std::string(trim(systemctl({"show", "--value", "--property=InvocationID"}).output));
  }
  void stop_traced(const std::string& earlier) override {
    if (earlier.empty() || earlier == trace()) stop();
  }
};

// Empty once the process has ended.
std::string read_from_process(pid_t id, const std::string& file) {
  try {
    return read_file("/proc/" + std::to_string(id) + "/" + file, 1 << 16).value_or("");
  } catch (const SystemError& error) {
    if (error.code() != ESRCH) throw;
    return "";
  }
}

// A process's id and the time of its start, which together name no other.
struct Process {
  pid_t id;
  std::string started;

  // Empty once it has ended.
  static std::string start_time(pid_t id) {
    const std::string status = read_from_process(id, "stat");
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), " ");
    return fields.size() > 19 && fields[0] != "Z" ? std::string(fields[19]) : "";
  }
  bool lives() const { return !started.empty() && start_time(id) == started; }
};

// A daemon can be ready before the process that forked it has gone, and move up to us at any
// moment. So the search is repeated until it finds no more.
std::vector<Process> descendants() {
  std::set<pid_t> ids = {getpid()};
  for (size_t known = 0; std::exchange(known, ids.size()) < ids.size();) {
    for (const pid_t parent : std::set(ids)) {
      const std::string children =
          read_from_process(parent, "task/" + std::to_string(parent) + "/children");
      for (const std::string_view word : split(children, " "))
        ids.insert(static_cast<pid_t>(parse_unsigned(word).value_or(parent)));
    }
  }
  ids.erase(getpid());
  std::vector<Process> living;
  for (const pid_t id : ids) {
    if (std::string started = Process::start_time(id); !started.empty())
      living.push_back({.id = id, .started = std::move(started)});
  }
  return living;
}

void end_all(const std::function<std::vector<Process>()>& list) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const Process& process : list()) kill(process.id, signal);
    if (wait_until(Clock::now() + (signal == SIGTERM ? kTimeToStop : kTimeToAnswer),
                   [&] { return list().empty(); }))
      return;
  }
}

class Child : public Service {
 public:
  explicit Child(std::string config) : config_(std::move(config)) {}

  void start() override {
    // With DAEMONIZE=1 it leaves a child behind, which then becomes ours.
    check_call(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt the daemon");
    start_program({"nvidia-imex", "-c", config_});
  }

  bool is_running() override {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended == 0;
  }

  void stop() override { end_all(descendants); }

  std::string trace() override {
    std::string text;
    for (const Process& process : descendants())
      text += std::to_string(process.id) + " " + process.started + " ";
    return text;
  }

  void stop_traced(const std::string& trace) override {
    std::vector<Process> processes;
    const auto words = split(trace, " ");
    for (size_t at = 0; at + 1 < words.size(); at += 2) {
      processes.push_back({.id = static_cast<pid_t>(parse_unsigned(words[at]).value_or(0)),
                           .started = std::string(words[at + 1])});
    }
    end_all([&] {
      std::erase_if(processes, [](const Process& process) { return !process.lives(); });
      return processes;
    });
  }

 private:
  std::string config_;
};

}  // namespace

std::unique_ptr<Service> find_service(const DaemonConfig& config) {
  if (SysDir::open_root().dir("run/systemd/system")) {
    const ProgramResult result = systemctl({"show", "--value", "--property=LoadState"});
    if (!result.failure.empty())
      throw Error("cannot ask systemd about " + std::string(kUnit) + ": " + result.failure);
    if (trim(result.output) != "not-found") return std::make_unique<SystemdUnit>();
  }
  return std::make_unique<Child>(config.path);
}

}  // namespace fabric
