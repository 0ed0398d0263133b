// Compares what the calling thread sees in /dev with a Plan.
#pragma once

#include <string>
#include <vector>

#include "os/fd.h"
#include "view/plan.h"

namespace fabric {

// Whether a view is mounted on this folder of /dev, whatever it holds.
bool is_view_folder(const Fd& dev, const std::string& folder);

bool entry_is_in_place(const Fd& dev, const PlanEntry& entry);
// Whether the folder is a view with the plan's entries and no others.
bool folder_is_in_place(const Fd& dev, const Plan& plan, const std::string& folder);
bool plan_is_in_place(const Plan& plan);

// Which files a view that is in place consists of. They are read-only, so a task that finds the
// same ones has the view, and need not look inside them.
class ViewIdentity {
 public:
  explicit ViewIdentity(const Plan& plan);
  bool is_in_place() const;

 private:
  struct File {
    std::string path;
    dev_t device;
    ino_t inode;
  };
  std::vector<File> files_;
};

}  // namespace fabric
