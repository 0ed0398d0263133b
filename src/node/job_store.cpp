#include "node/job_store.h"

#include <fcntl.h>
#include <sys/file.h>

#include "config/node_settings.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "os/privileges.h"

namespace fabric {
namespace {

constexpr size_t kLargestGrant = 16 << 20;

// The folder's lock makes each operation below atomic. Only root can open it, and so hold it.
class LockedFolder {
 public:
  LockedFolder() {
    const Fd state = open_state_folder();
    if (!state) return;
    folder_ = ensure_folder_at(state, "jobs", 0700);
    check_call(TEMP_FAILURE_RETRY(flock(folder_.get(), LOCK_EX)), "lock the folder of job files");
  }
  LockedFolder(const LockedFolder&) = delete;
  LockedFolder& operator=(const LockedFolder&) = delete;
  // Closing would not be enough if another thread had forked meanwhile.
  ~LockedFolder() { flock(folder_.get(), LOCK_UN); }

  const Fd& fd() const { return folder_; }
  std::vector<std::string> names() const {
    return folder_ ? list_folder(folder_) : std::vector<std::string>();
  }

  Fd open(const std::string& name) const {
    Fd file(folder_ ? openat(folder_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1);
    if (folder_ && !file && errno != ENOENT) check_call(-1, "open the file of job ", name);
    return file;
  }

  // A stale file is removed, and gives an empty result as a missing one does.
  Fd open_live(const std::string& name) const {
    Fd file = open(name);
    if (!file) return file;
    if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
      unlinkat(folder_.get(), name.c_str(), 0);
      return {};
    }
    if (errno != EWOULDBLOCK) check_call(-1, "test the lock on the file of job ", name);
    return file;
  }

  void remove_stale() const {
    for (const std::string& name : names()) open_live(name);
  }

 private:
  Fd folder_;
};

// A job's Grant changes when the job grows.
bool is_same_run(std::string_view kept, std::string_view given) {
  try {
    return kept == given || Grant::decode(kept).issued == Grant::decode(given).issued;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

JobFile::JobFile(uint32_t job_id, std::string_view encoded_grant)
    : name_(std::to_string(job_id)), holder_(getpid()) {
  const LockedFolder folder;
  if (!folder.fd()) throw Error("/run/slurm-fabric is missing; restart slurmd");
  file_ = folder.open_live(name_);
  if (!file_ || !is_same_run(read_all(file_, name_, kLargestGrant), encoded_grant)) {
    folder.remove_stale();
    replace_file_at(folder.fd(), name_, encoded_grant, 0600);
    file_ = folder.open(name_);
  }
  check_call(flock(file_.get(), LOCK_SH | LOCK_NB), "lock the file of job ", name_);
}

void JobFile::leave() {
  if (!file_ || getpid() != holder_) return;
  // As an extern step ends, another thread of Slurm's gives up root for the process for a moment.
  const RealUserScope root;
  const LockedFolder folder;
  flock(file_.get(), LOCK_UN);
  file_ = Fd();
  folder.open_live(name_);
}

std::optional<std::string> read_job_file(uint32_t job_id) {
  const std::string name = std::to_string(job_id);
  const Fd file = LockedFolder().open_live(name);
  if (!file) return std::nullopt;
  return read_all(file, name, kLargestGrant);
}

std::vector<Grant> list_jobs() {
  const LockedFolder folder;
  std::vector<Grant> grants;
  for (const std::string& name : folder.names()) {
    try {
      if (const Fd file = folder.open_live(name)) {
        grants.push_back(Grant::decode(read_all(file, name, kLargestGrant)));
      }
    } catch (const Error& error) {
      log_warning("job " + name + ": " + error.what());
    }
  }
  return grants;
}

void remove_stale_job_files() { LockedFolder().remove_stale(); }

}  // namespace fabric
