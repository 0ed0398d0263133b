#include "imex_daemon/tenancy.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "imex_daemon/control.h"
#include "node/daemon_outcome.h"
#include "os/error.h"
#include "os/file.h"
#include "os/log.h"
#include "slurm_files/conf_folder.h"

namespace fabric {
namespace {

constexpr const char* kStartedFile = "started";
constexpr std::string_view kStartedVersion = "1 ";
// An empty one stands for a site that had no list.
constexpr const char* kSetAside = ".before-slurm-fabric";

}  // namespace

Tenancy::Tenancy(DaemonConfig config)
    : config_(std::move(config)), service_(find_service(config_)), folder_(open_daemon_folder()) {}

Tenancy::~Tenancy() {
  try {
    if (!started_) return;
    service_->stop();
    put_site_list_back();
  } catch (const Error& error) {
    log_error(error.what());  // The next job's keeper tries again.
  }
}

void Tenancy::put_site_list_back() const {
  const std::string& list = config_.member_file;
  if (const auto aside = read_file(list + kSetAside, 1 << 20)) {
    check_call(rename((list + kSetAside).c_str(), list.c_str()), "put back ", list);
    if (aside->empty()) unlink(list.c_str());
  }
  unlinkat(folder_.get(), kStartedFile, 0);
}

Tenancy::Claim Tenancy::claim(Clock::time_point deadline) {
  lock_ = Fd(check_call(openat(folder_.get(), "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                        "open the IMEX daemon's lock"));
  if (!wait_until(deadline, [&] { return flock(lock_.get(), LOCK_EX | LOCK_NB) == 0; }))
    return Claim::another_job;
  if (const auto left = read_file_at(folder_, kStartedFile, 1 << 16)) {
    service_->stop_traced(left->substr(std::min(left->size(), kStartedVersion.size())));
    put_site_list_back();
  }
  if (!service_->is_running() && !ask_own_state(config_).answers) return Claim::ours;
  lock_ = Fd();
  return Claim::the_site;
}

void Tenancy::start(const std::string& member_list) {
  const std::string& list = config_.member_file;
  const Fd list_folder = open_folder(folder_of(list));
  const std::string name = list.substr(list.rfind('/') + 1);
  replace_file_at(folder_, kStartedFile, kStartedVersion, 0600);
  started_ = true;
  // After a crash of the node the site's list is aside already.
  if (!read_file(list + kSetAside, 1 << 20) &&
      rename(list.c_str(), (list + kSetAside).c_str()) < 0) {
    if (errno != ENOENT) check_call(-1, "set aside ", list);
    replace_file_at(list_folder, name + kSetAside, "", 0644);
  }
  replace_file_at(list_folder, name, member_list, 0644);
  service_->start();
}

void Tenancy::note_processes() {
  replace_file_at(folder_, kStartedFile, std::string(kStartedVersion) + service_->trace(), 0600);
}

}  // namespace fabric
