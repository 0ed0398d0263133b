#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/site.h"
#include "status/history_format.h"
#include "status/status_files.h"

namespace fabric {

// What the controller has written to StatusDir. Errors say who may read it, and where.
class StatusFolder {
 public:
  explicit StatusFolder(const Site& site);

  const std::string& path() const { return path_; }
  ControllerStatus read_status() const;
  std::string read_jobs() const;
  // Visits at least the records since that time. Those that are unsound get a note.
  void read_history(Time since, Console& console,
                    const std::function<void(const HistoryRecord&)>& visit) const;

  // Empty if the status is current.
  std::string why_not_current(const ControllerStatus& status, Time now) const;

 private:
  std::string read(const char* name) const;
  [[noreturn]] void explain(const SystemError& error) const;

  std::string path_;
  bool is_private_;
  bool has_switch_;
};

}  // namespace fabric
