#include "os/mount_table.h"

#include <dlfcn.h>
#include <libmount.h>

#include <memory>

#include "os/error.h"

namespace fabric {
namespace {

void* libmount_symbol(void* library, const char* name) {
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw Error("cannot load libmount.so.1, which is part of util-linux");
  return symbol;
}

#define LIBMOUNT(function) \
  reinterpret_cast<decltype(&(function))>(libmount_symbol(library.get(), #function))

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

std::vector<Mount> read_mount_table(const std::string& path) {
  // Linking it would cost every slurmstepd half a millisecond, and keeping it every fork of slurmd.
  const std::unique_ptr<void, int (*)(void*)> library(dlopen("libmount.so.1", RTLD_NOW), dlclose);
  const std::unique_ptr<libmnt_table, void (*)(libmnt_table*)> table(
      LIBMOUNT(mnt_new_table_from_file)(path.c_str()), LIBMOUNT(mnt_unref_table));
  const std::unique_ptr<libmnt_iter, void (*)(libmnt_iter*)> cursor(
      LIBMOUNT(mnt_new_iter)(MNT_ITER_FORWARD), LIBMOUNT(mnt_free_iter));
  if (!table || !cursor) throw Error("cannot read the mount table " + path);

  const auto next = LIBMOUNT(mnt_table_next_fs);
  const auto target = LIBMOUNT(mnt_fs_get_target);
  const auto type = LIBMOUNT(mnt_fs_get_fstype);
  const auto propagation = LIBMOUNT(mnt_fs_get_propagation);
  std::vector<Mount> mounts;
  for (libmnt_fs* entry = nullptr; next(table.get(), cursor.get(), &entry) == 0;) {
    unsigned long flags = 0;
    propagation(entry, &flags);
    mounts.push_back({.target = text_or_empty(target(entry)),
                      .type = text_or_empty(type(entry)),
                      .propagates = (flags & (MS_SHARED | MS_SLAVE)) != 0});
  }
  return mounts;
}

}  // namespace fabric
