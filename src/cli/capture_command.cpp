#include <fcntl.h>

#include "cli/archive.h"
#include "cli/commands.h"
#include "cli/hardware_address.h"
#include "cli/site.h"
#include "inventory/sockets.h"
#include "os/file.h"

namespace fabric {
namespace {

void write_new_file(const std::string& path, const std::string& content) {
  const Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno == EEXIST) throw Error(path + " exists; remove it or give another name");
  check_call(file.get(), "create ", path);
  try {
    write_all(file, path, content);
  } catch (const Error&) {
    unlink(path.c_str());
    throw;
  }
}

}  // namespace

int capture_command(const Options& options, Console& console) {
  const std::string path = options.operands().empty() ? "-" : options.operands()[0];
  if (path == "-" && console.terminal) {
    throw UsageError("name a file, such as node.tar.gz, or redirect the output");
  }

  Recording recording;
  const SysDir root = open_sysroot(options, &recording);
  probe_files(root);
  find_infiniband_interfaces(root);
  for (const SocketKind kind : {SocketKind::package, SocketKind::numa_node}) {
    [[maybe_unused]] const Sockets read(root, kind);
  }

  std::string archive = to_tar(recording);
  if (!path.ends_with(".tar")) archive = to_gzip(archive);
  if (path == "-") {
    console.out = std::move(archive);
  } else {
    write_new_file(path, archive);
  }
  return 0;
}

}  // namespace fabric
