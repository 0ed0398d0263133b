#include "node/refused_steps.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "config/node_settings.h"
#include "os/error.h"
#include "os/file.h"
#include "os/privileges.h"

namespace fabric {
namespace {

// The count is the file's size, since appending needs no lock. The name has the format's version.
constexpr const char* kCountFile = "refused-steps.1";

}  // namespace

void count_refused_step() {
  const RealUserScope root;
  const Fd folder = open_state_folder();
  const Fd file(check_call(openat(folder.get(), kCountFile,
                                  O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644),
                           "open ", kCountFile));
  write_all(file, kCountFile, "\n");
}

uint64_t refused_steps() {
  const Fd folder = open_state_folder();
  struct stat status {};
  if (folder && fstatat(folder.get(), kCountFile, &status, 0) < 0 && errno != ENOENT)
    check_call(-1, "look at ", kCountFile);
  return status.st_size;
}

}  // namespace fabric
