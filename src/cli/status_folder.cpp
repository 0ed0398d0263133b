#include "cli/status_folder.h"

#include <fcntl.h>

#include "cli/people.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {

StatusFolder::StatusFolder(const Site& site)
    : path_(status_folder(site.config, site.setup)),
      is_private_(site.setup.private_jobs || site.setup.private_nodes),
      has_switch_(site.setup.switch_selected()) {
  if (path_.empty())
    throw Error("the folder of the status is not known, since " + site.why_no_slurm);
}

void StatusFolder::explain(const SystemError& error) const {
  const std::string cause = error.what();
  if (error.code() == EACCES && is_private_)
    throw Error(cause + "; with PrivateData only root and SlurmUser may");
  if (error.code() == ENOENT && !has_switch_)
    throw Error(cause + "; slurmctld writes it only with SwitchType=switch/fabric");
  throw Error(cause +
              (error.code() == ENOENT
                   ? "; slurmctld has not started, cannot write there, or is on another host"
                   : "") +
              ". Run this on the controller, or set StatusDir in fabric.conf to a shared folder "
              "that SlurmUser can write");
}

std::string StatusFolder::read(const char* name) const {
  const std::string path = path_ + "/" + name;
  try {
    if (auto bytes = read_file(path, 1 << 30)) return std::move(*bytes);
    throw SystemError("read " + path, ENOENT);
  } catch (const SystemError& error) {
    explain(error);
  }
}

ControllerStatus StatusFolder::read_status() const {
  return ControllerStatus::decode(read(kStatusFile));
}

std::string StatusFolder::read_jobs() const { return read(kJobsFile); }

void StatusFolder::read_history(Time since, Console& console,
                                const std::function<void(const HistoryRecord&)>& visit) const {
  const std::string path = path_ + "/" + kHistoryFolder;
  Fd folder;
  std::vector<std::string> days;
  try {
    folder = open_folder(path);
    days = list_days(folder);
  } catch (const SystemError& error) {
    explain(error);
  }
  SkippedRecords skipped;
  for (const std::string& day : days) {
    if (day < day_of(since)) continue;
    const Fd file(openat(folder.get(), day.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (!file && errno == ENOENT) continue;  // It has just grown too old.
    check_call(file.get(), "open ", path, "/", day);
    fabric::read_history(file, day, skipped, visit);
  }
  if (skipped.damaged > 0)
    console.note("damaged records in " + path +
                 " are left out: " + std::to_string(skipped.damaged));
  if (skipped.later_format > 0) {
    console.note("records of a later format are left out: " + std::to_string(skipped.later_format) +
                 "; upgrade slurm-fabric on this host");
  }
}

std::string StatusFolder::why_not_current(const ControllerStatus& status, Time now) const {
  if (status.is_current(now)) return "";
  const std::string when =
      show_time(status.written) + ", " + show_span(now - status.written) + " ago";
  if (status.stopped)
    return "slurmctld on " + printable(status.host) + " is down: it stopped at " + when;
  return "this status is stale: slurmctld on " + printable(status.host) + " last wrote it at " +
         when + ". It is down, or its log says why it cannot write to " + printable(path_);
}

}  // namespace fabric
