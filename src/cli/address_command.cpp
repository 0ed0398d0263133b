#include <unistd.h>

#include <csignal>

#include "address/address_change.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/site.h"
#include "os/text.h"

namespace fabric {
namespace {

void show(const std::vector<InfinibandInterface>& interfaces, bool as_json, Console& console) {
  if (as_json) {
    console.out = interfaces_json(interfaces);
    return;
  }
  std::vector<Row> rows;
  for (const InfinibandInterface& interface : interfaces) {
    const VirtualFunction vf = interface.vf.value_or(VirtualFunction());
    rows.push_back({interface.name, colon_hex(interface.address),
                    vf.card_interface.empty() ? vf.card : vf.card_interface});
  }
  print_table(console, {"INTERFACE", "ADDRESS", "VF OF"}, rows);
  if (rows.empty()) console.note("there is no InfiniBand interface");
}

// An interrupt between the steps would leave a virtual function without its driver.
void apply_uninterrupted(const AddressChange& change) {
  if (geteuid() != 0) throw Error("only root can change an address");
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  apply_address_change(change);
}

void set(const Options& options, const InfinibandInterface& interface, Console& console) {
  const HardwareAddress address = parse_new_address(options.operands()[1], interface.address);
  const AddressChange change = plan_address_change(interface, address);
  const bool dry_run = options.has("dry-run");
  if (!dry_run) apply_uninterrupted(change);

  if (options.has("json")) {
    console.out = address_change_json(interface, address, change, dry_run);
    return;
  }
  for (const ChangeStep& step : change.steps) {
    console.out += (dry_run ? "would " : "done: ") + printable(step.description) + "\n";
  }
  if (change.steps.empty()) console.out = printable(interface.name) + " has that address already\n";
}

}  // namespace

int address_command(const Options& options, Console& console) {
  const std::vector<std::string>& operands = options.operands();
  const bool sets = operands.size() == 2;
  if (sets && options.has("sysroot") && !options.has("dry-run")) {
    throw UsageError("a change under --sysroot needs --dry-run");
  }
  const SysDir root = open_sysroot(options);
  if (sets) {
    set(options, read_infiniband_interface(root, operands[0]), console);
  } else if (operands.empty()) {
    show(find_infiniband_interfaces(root), options.has("json"), console);
  } else {
    show({read_infiniband_interface(root, operands[0])}, options.has("json"), console);
  }
  return 0;
}

}  // namespace fabric
