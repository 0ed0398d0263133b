#include <fcntl.h>

#include "address/hardware_address.h"
#include "cli/archive.h"
#include "cli/captured_settings.h"
#include "cli/commands.h"
#include "cli/site.h"
#include "families/probe.h"
#include "families/site_files.h"
#include "inventory/sockets.h"
#include "os/file.h"
#include "slurm_files/cgroup_conf.h"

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
  // A node with files that fail is the kind that gets reported, so its capture must still be made.
  Inventory inventory = probe_files(root);
  const SysDir tolerant_root = root.noting_failures_in(inventory.failures);
  find_infiniband_interfaces(tolerant_root);
  for (const SocketKind kind : {SocketKind::package, SocketKind::numa_node}) {
    [[maybe_unused]] const Sockets read(tolerant_root, kind);
  }

  for (const std::string_view file : {kCgroupV2Mark, kNcclConf})
    tolerant_root.content(file, kLargestTable);
  // Settings that we refuse are as worth reporting as hardware that we misread.
  try {
    Recording settings;
    record_settings(find_site(options, kExitFailure), settings);
    recording.merge(settings);
  } catch (const Error& error) {
    console.note(std::string("the settings are left out: ") + error.what());
  }

  std::string archive = to_tar(recording);
  if (!path.ends_with(".tar")) archive = to_gzip(archive);
  if (path == "-") {
    console.out = std::move(archive);
  } else {
    write_new_file(path, archive);
  }
  for (const std::string& failure : inventory.failures) console.note(failure + "; it is left out");
  return 0;
}

}  // namespace fabric
