#include "view/apply.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "os/error.h"
#include "os/file.h"
#include "view/inspect.h"

// mount(2) takes paths. Those here are in /dev, where only root can place anything, and each
// folder is first opened without following a link.

namespace fabric {
namespace {

constexpr unsigned long kMountFlags = MS_NOSUID | MS_NOEXEC;

std::string in_dev(const std::string& path) { return "/dev/" + path; }

Fd mount_blank(const Fd& dev, const std::string& folder) {
  const std::string path = in_dev(folder);
  check_call(mount("slurm-fabric", path.c_str(), "tmpfs", kMountFlags, "mode=0755,size=1m"),
             "mount a tmpfs on ", path);
  return open_folder_at(dev, folder);
}

// Without this, a setuid nvidia-modprobe would make any channel's node here on request.
void make_read_only(const std::string& folder) {
  const std::string path = in_dev(folder);
  check_call(mount(nullptr, path.c_str(), nullptr, MS_REMOUNT | MS_RDONLY | kMountFlags, nullptr),
             "make ", path, " read-only");
}

void detach(const std::string& folder) {
  const std::string path = in_dev(folder);
  check_call(umount2(path.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW), "unmount ", path);
}

void bind_mount(const std::string& source, const std::string& target) {
  check_call(mount(source.c_str(), target.c_str(), nullptr, MS_BIND, nullptr), "mount on ", target);
}

// The mode is set apart because the umask belongs to the whole daemon.
void make_node(const Fd& folder, const std::string& name, const PlanEntry& entry) {
  const std::string path = in_dev(entry.path);
  check_call(mknodat(folder.get(), name.c_str(), S_IFCHR, entry.number), "make ", path);
  if (entry.owner != geteuid() || entry.group != getegid()) {
    check_call(fchownat(folder.get(), name.c_str(), entry.owner, entry.group, AT_SYMLINK_NOFOLLOW),
               "set the owner of ", path);
  }
  check_call(fchmodat(folder.get(), name.c_str(), entry.mode, 0), "set the mode of ", path);
}

void borrow_node(const Fd& view, const PlanEntry& entry, const Fd& covered,
                 const std::string& covered_name) {
  const std::string path = in_dev(entry.path);
  check_call(mknodat(view.get(), entry.path_in_folder().c_str(), S_IFREG, 0), "make ", path);
  bind_mount("/proc/thread-self/fd/" + std::to_string(covered.get()) + "/" + covered_name, path);
}

// A task that Slurm has confined to some of the step's devices may not make the others' nodes,
// which a container for the whole step needs. The job's view, just covered, has them.
void make_or_borrow_node(const Fd& view, const Fd& covered, const PlanEntry& entry) {
  try {
    make_node(view, entry.path_in_folder(), entry);
  } catch (const SystemError& error) {
    if (error.code() != EPERM) throw;
    PlanEntry twin = entry;
    for (const std::string& name : list_folder(covered)) {
      twin.path = name;
      if (entry_is_in_place(covered, twin)) return borrow_node(view, entry, covered, name);
    }
    throw;
  }
}

void make_entry(const Fd& view, const Fd& covered, const PlanEntry& entry) {
  const std::string name = entry.path_in_folder();
  const std::string path = in_dev(entry.path);
  if (const size_t slash = name.find('/'); slash != name.npos) {
    ensure_folder_at(view, name.substr(0, slash), 0755);
  }
  switch (entry.kind) {
    case PlanEntry::Kind::node:
      return make_or_borrow_node(view, covered, entry);
    case PlanEntry::Kind::link:
      check_call(symlinkat(entry.target.c_str(), view.get(), name.c_str()), "make ", path);
      return;
    case PlanEntry::Kind::host_node:
      return borrow_node(view, entry, covered, name);
  }
}

void replace_folder(const Fd& dev, const Plan& plan, const std::string& folder) {
  // A job's view of GRES devices stays underneath, to borrow from. Slurm never confines a channel.
  if (folder == channel_folder_name() && is_view_folder(dev, folder)) detach(folder);
  const Fd covered = ensure_folder_at(dev, folder, 0755);
  const Fd view = mount_blank(dev, folder);
  for (const PlanEntry& entry : plan.entries) {
    if (entry.folder() == folder) make_entry(view, covered, entry);
  }
  make_read_only(folder);
}

// /dev itself stays the host's, so the node is made in a tmpfs that is mounted just long enough.
void cover_file(const Fd& dev, const PlanEntry& entry, const std::string& borrowed_folder) {
  ensure_folder_at(dev, borrowed_folder, 0755);
  make_node(mount_blank(dev, borrowed_folder), entry.path, entry);
  make_read_only(borrowed_folder);
  bind_mount(in_dev(borrowed_folder + "/" + entry.path), in_dev(entry.path));
  detach(borrowed_folder);
}

}  // namespace

void mount_view_here(const Plan& plan) {
  const Fd dev = open_folder("/dev");
  for (const std::string& folder : plan.folders) {
    if (!folder_is_in_place(dev, plan, folder)) replace_folder(dev, plan, folder);
  }
  for (const PlanEntry& entry : plan.entries) {
    if (entry.folder().empty() && !entry_is_in_place(dev, entry)) {
      cover_file(dev, entry, plan.folders.front());
    }
  }
}

void ensure_view(const Plan& plan) {
  if (plan_is_in_place(plan)) return;
  check_call(unshare(CLONE_NEWNS), "make a mount namespace");
  // The host's later mounts still arrive, and none made here goes back.
  check_call(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "make / a slave mount");
  mount_view_here(plan);
}

}  // namespace fabric
