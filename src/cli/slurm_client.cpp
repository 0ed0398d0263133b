#include "cli/slurm_client.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <cstring>

#include "api/setup.h"
#include "api/slurm_module.h"
#include "os/error.h"

extern "C" const char fabric_installed_module[];

namespace fabric {
namespace {

// An sfabric in its build tree uses the module beside it, if their owner is the same.
std::string find_module() {
  char program[PATH_MAX] = "";
  if (readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
    std::string built = program;
    built.replace(built.rfind('/'), built.npos, "/plugins/client/.libs/slurm_client.so");
    struct stat ours {};
    struct stat theirs {};
    if (stat(program, &ours) == 0 && lstat(built.c_str(), &theirs) == 0 &&
        ours.st_uid == theirs.st_uid) {
      return built;
    }
  }
  return fabric_installed_module;
}

const fabric_slurm_module* load_module() {
  const std::string path = find_module();
  // Slurm's own plugins look for libslurm's symbols in the global scope.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  const auto* module = static_cast<const fabric_slurm_module*>(
      library != nullptr ? dlsym(library, "fabric_slurm_module") : nullptr);
  if (module == nullptr) {
    throw Error("cannot use Slurm's API (" + from_c(dlerror()) +
                "); build slurm-fabric against the installed Slurm");
  }
  if (strcmp(module->version, PACKAGE_VERSION) != 0) {
    throw Error(path + " is from another version of slurm-fabric; install it again");
  }
  return module;
}

// Slurm's fatal() exits with 1, which from sfabric check would mean a mere warning.
class FatalStatus {
 public:
  explicit FatalStatus(int status) {
    [[maybe_unused]] static const int registered = atexit([] {
      if (status_ != 0) _exit(status_);
    });
    status_ = status;
  }
  FatalStatus(const FatalStatus&) = delete;
  ~FatalStatus() { status_ = 0; }

 private:
  static inline int status_ = 0;
};

void check(const char* error, const std::string& action) {
  if (error != nullptr) throw Error("cannot " + action + ": " + error);
}

NodeRecord record_from_c(const fabric_node_record& record) {
  return {.available = from_c(record.available),
          .active = from_c(record.active),
          .reason = from_c(record.reason),
          .drained = record.drained,
          .out_of_service = record.out_of_service,
          .rebooting = record.rebooting,
          .name = from_c(record.name),
          .address = from_c(record.address),
          .cpus = record.cpus};
}

}  // namespace

SlurmClient::SlurmClient(const std::string& slurm_conf, int fatal_status)
    : module_(load_module()), fatal_status_(fatal_status) {
  const FatalStatus guard(fatal_status_);
  const fabric_slurm_setup setup =
      module_->read_setup(slurm_conf.empty() ? nullptr : slurm_conf.c_str());
  setup_ = from_c(&setup);
}

std::string SlurmClient::load_controllers_settings() const {
  const FatalStatus guard(fatal_status_);
  std::string text;
  const auto add_line = [](const char* line, void* all) {
    (*static_cast<std::string*>(all) += line) += '\n';
  };
  check(module_->load_settings(add_line, &text), "ask slurmctld for its configuration");
  return text;
}

NodeRecord SlurmClient::load_node(const std::string& node) const {
  const FatalStatus guard(fatal_status_);
  fabric_node_record record{};
  check(module_->load_node(node.c_str(), &record), "ask slurmctld about node " + node);
  return record_from_c(record);
}

std::vector<NodeRecord> SlurmClient::load_nodes() const {
  const FatalStatus guard(fatal_status_);
  std::vector<NodeRecord> nodes;
  const auto add = [](const fabric_node_record* record, void* all) {
    static_cast<std::vector<NodeRecord>*>(all)->push_back(record_from_c(*record));
  };
  check(module_->load_nodes(add, &nodes), "ask slurmctld about the nodes");
  return nodes;
}

fabric_job_record SlurmClient::load_job(uint32_t job_id) const {
  const FatalStatus guard(fatal_status_);
  fabric_job_record record{};
  check(module_->load_job(job_id, &record), "ask slurmctld about job " + std::to_string(job_id));
  return record;
}

void SlurmClient::notify_job(uint32_t job_id, const std::string& message) const {
  const FatalStatus guard(fatal_status_);
  check(module_->notify_job(job_id, message.c_str()),
        "send a message to job " + std::to_string(job_id));
}

void SlurmClient::set_features(const std::string& node, const NodeUpdate& update) const {
  const FatalStatus guard(fatal_status_);
  check(module_->set_features(node.c_str(), update.available.c_str(), update.active.c_str()),
        "update the features of node " + node);
}

void SlurmClient::set_state(const std::string& node, const NodeUpdate& update) const {
  const FatalStatus guard(fatal_status_);
  check(module_->set_drain(node.c_str(), update.resume ? nullptr : update.drain_reason.c_str()),
        (update.resume ? "resume node " : "drain node ") + node);
}

}  // namespace fabric
