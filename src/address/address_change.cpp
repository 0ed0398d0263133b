#include "address/address_change.h"

#include <fcntl.h>
#include <poll.h>

#include <numeric>

#include "address/netlink.h"
#include "os/error.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr int kPollsForInterface = 200;

ChangeStep set_address_step(const std::string& name, const HardwareAddress& address) {
  return {
      "set the address of " + name + " to " + colon_hex(address), [=] {
        try {
          set_link_address(name, address);
        } catch (const SystemError& error) {
          if (error.code() != EBUSY) throw;
          throw Error(error.what() + ("; take it down first with ip link set " + name + " down"));
        }
      }};
}

ChangeStep set_guid_step(const VirtualFunction& vf, GuidKind kind, const Guid& guid) {
  const uint32_t index = vf.index.value();
  const auto shift_in = [](uint64_t value, uint8_t byte) { return value << 8 | byte; };
  const uint64_t number = std::accumulate(guid.begin(), guid.end(), uint64_t{0}, shift_in);
  const std::string which = kind == GuidKind::node ? "node" : "port";
  return {"set the " + which + " GUID of virtual function " + std::to_string(index) + " of " +
              vf.card_interface + " to " + colon_hex(guid),
          [=] { set_vf_guid(vf.card_interface, index, kind, number); }};
}

// `verb` is bind or unbind.
ChangeStep driver_step(const VirtualFunction& vf, const std::string& verb) {
  const std::string path = "/sys/bus/pci/drivers/" + vf.driver + "/" + verb;
  return {verb + " " + vf.pci + (verb == "bind" ? " to " : " from ") + vf.driver, [=] {
            const Fd file(check_call(open(path.c_str(), O_WRONLY | O_CLOEXEC), "open ", path));
            write_all(file, vf.pci + " to " + path, vf.pci);
          }};
}

// The function is followed by its PCI address, since udev may rename its new interface.
bool shows_guid(const VirtualFunction& vf, const Guid& guid) {
  const SysDir netdevs = SysDir::open_root().dir("sys/bus/pci/devices/" + vf.pci + "/net");
  for (const std::string& name : netdevs.children()) {
    if (netdevs.text(name + "/address").value_or("").ends_with(colon_hex(guid))) return true;
  }
  return false;
}

ChangeStep confirm_step(const VirtualFunction& vf, const Guid& guid) {
  return {"wait for the new interface of " + vf.pci, [=] {
            for (int polls = 0; !shows_guid(vf, guid); ++polls) {
              if (polls == kPollsForInterface) {
                throw Error(vf.pci + " has no interface with the new GUID after rebinding");
              }
              poll(nullptr, 0, kPollMilliseconds);
            }
          }};
}

// A virtual function's interface cannot set its address. Its card holds the GUIDs, and its driver
// reads them only when it binds.
AddressChange plan_for_vf(const InfinibandInterface& interface, const VirtualFunction& vf,
                          const Guid& guid) {
  if (!vf.index || vf.card_interface.empty() || vf.driver.empty()) {
    throw Error(interface.name + " is a virtual function, and its card " + vf.card +
                " has no InfiniBand interface here to set it through; load ib_ipoib on the host");
  }
  const Guid old_port = guid_of(interface.address);
  const Guid old_node = vf.node_guid.value_or(old_port);
  if (old_port == guid && old_node == guid) return {};

  const ChangeStep unbind = driver_step(vf, "unbind");
  const ChangeStep bind = driver_step(vf, "bind");
  const ChangeStep restore_node = set_guid_step(vf, GuidKind::node, old_node);
  const ChangeStep restore_port = set_guid_step(vf, GuidKind::port, old_port);
  return {
      .steps = {set_guid_step(vf, GuidKind::node, guid), set_guid_step(vf, GuidKind::port, guid),
                unbind, bind, confirm_step(vf, guid)},
      .undo = {{},
               {restore_node},
               {restore_node, restore_port},
               {restore_node, restore_port, bind},
               {restore_node, restore_port, unbind, bind}},
  };
}

std::string take_back(const std::vector<ChangeStep>& steps) {
  if (steps.empty()) return "nothing was changed";
  std::vector<std::string> failures;
  for (const ChangeStep& step : steps) {
    try {
      step.apply();
    } catch (const Error& error) {
      failures.push_back(step.description + " (" + error.what() + ")");
    }
  }
  if (failures.empty()) return "the old state is restored";
  return "to restore the old state, it remains to " + join(failures, ", and to ");
}

}  // namespace

AddressChange plan_address_change(const InfinibandInterface& interface,
                                  const HardwareAddress& address) {
  if (interface.vf) return plan_for_vf(interface, *interface.vf, guid_of(address));
  if (address == interface.address) return {};
  return {.steps = {set_address_step(interface.name, address)}, .undo = {{}}};
}

void apply_address_change(const AddressChange& change) {
  for (size_t done = 0; done < change.steps.size(); ++done) {
    try {
      change.steps[done].apply();
    } catch (const Error& error) {
      throw Error(error.what() + ("; " + take_back(change.undo[done])));
    }
  }
}

}  // namespace fabric
