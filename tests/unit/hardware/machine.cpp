#include "machine.h"

#include <unistd.h>

#include <cstdlib>

#include "cli/commands.h"
#include "os/subprocess.h"
#include "os/text.h"

namespace fabric::test {

using std::to_string;

Outcome sfabric(const Strings& words) {
  Console console;
  const int status = run_sfabric(words, console);
  return {status, console.out, console.err};
}

std::string run_tool(const Strings& command) {
  const ProgramResult result = run_programs({command}, std::chrono::seconds(30))[0];
  EXPECT_EQ(result.failure, "");
  return result.output;
}

Machine::Machine() {
  conf("slurm.conf", "");
  setenv("SLURM_CONF", path("etc/slurm/slurm.conf").c_str(), 1);
  setenv("SLURMD_NODENAME", "n1", 1);
}

void Machine::put(const std::string& folder_name, const Attributes& attributes) const {
  folder(folder_name);
  for (const auto& [name, value] : attributes) file(folder_name + "/" + name, value + "\n");
}

std::string Machine::pci_folder(const std::string& address) const {
  return "sys/devices/" + (places_.contains(address) ? places_.at(address) : "pci0000:00") + "/" +
         address;
}

void Machine::add_class_link(const std::string& folder) const {
  const auto parts = split(folder, "/");
  link("sys/class/" + std::string(parts[parts.size() - 2]) + "/" + std::string(parts.back()),
       "../../" + folder.substr(4));
}

std::string Machine::add_pci(const std::string& address, const std::string& vendor,
                             const std::string& driver, const Attributes& attributes) const {
  std::string folder = pci_folder(address);
  if (access(path(folder).c_str(), F_OK) == 0) return folder;
  put(folder,
      {{"vendor", vendor}, {"device", "0x1021"}, {"class", "0x020000"}, {"numa_node", "0"}});
  put(folder, attributes);
  if (!driver.empty()) link(folder + "/driver", "../../../bus/pci/drivers/" + driver);
  link("sys/bus/pci/devices/" + address, "../../../" + folder.substr(4));
  return folder;
}

std::string Machine::add_adapter(Adapter adapter) {
  const int index = adapters_++;
  if (adapter.pci.empty()) adapter.pci = "0000:" + to_hex(0x10 + index, 2) + ":00.0";
  const std::string function = add_pci(adapter.pci, adapter.vendor, adapter.driver);
  const auto add_node = [&](const std::string& name, int number, const Attributes& more) {
    put(function + name, {{"ibdev", adapter.name}, {"dev", "231:" + to_string(number)}});
    put(function + name, more);
    add_class_link(function + name);
  };

  std::string folder = function + "/infiniband/" + adapter.name;
  put(folder, {{"node_type", "1: CA"}, {"node_guid", "0002:c903:00f9:bfa0"}});
  link(folder + "/device", "../../../" + adapter.pci);
  add_class_link(folder);
  add_node("/infiniband_verbs/uverbs" + to_string(index), 192 + index, {});
  for (int number = 1; number <= adapter.ports; ++number) {
    put(folder + "/ports/" + to_string(number),
        {{"state", "4: ACTIVE"},
         {"phys_state", "5: LinkUp"},
         {"link_layer", adapter.link_layer},
         {"rate", to_string(adapter.gbps) + " Gb/sec (4X NDR)"}});
    const int mad = mad_nodes_++;
    const Attributes which{{"port", to_string(number)}};
    add_node("/infiniband_mad/umad" + to_string(mad), mad, which);
    if (adapter.issm) add_node("/infiniband_mad/issm" + to_string(mad), 64 + mad, which);
  }
  return folder;
}

std::string Machine::add_vf(const Adapter& adapter, const std::string& card, int index) {
  std::string folder = add_adapter(adapter);
  link(pci_folder(adapter.pci) + "/physfn", "../" + card);
  link(pci_folder(card) + "/virtfn" + to_string(index), "../" + adapter.pci);
  return folder;
}

std::string Machine::add_netdev(const std::string& pci, const std::string& name,
                                const Attributes& attributes) const {
  std::string folder = (pci.empty() ? "sys/devices/virtual" : pci_folder(pci)) + "/net/" + name;
  put(folder, attributes);
  if (!pci.empty()) link(folder + "/device", "../../../" + pci);
  add_class_link(folder);
  return folder;
}

std::string Machine::add_queue(const std::string& device, const std::string& name,
                               const Attributes& attributes) {
  const std::string parent =
      add_pci("0000:6a:0" + device.substr(3) + ".0", "0x8086", "idxd", {{"class", "0x088000"}}) +
      "/" + device;
  std::string folder = parent + "/" + name;
  if (access(path(parent).c_str(), F_OK) != 0) {
    link("sys/bus/dsa/devices/" + device, "../../../" + parent.substr(4));
  }
  put(folder, {{"state", "enabled"}, {"type", "user"}, {"mode", "shared"}});
  put(folder + "/" + device.substr(0, 3) + "!" + name, {{"dev", "239:" + to_string(queues_++)}});
  put(folder, attributes);
  link("sys/bus/dsa/devices/" + name, "../../../" + folder.substr(4));
  return folder;
}

void Machine::add_render_node(int render_minor, const std::string& device_folder) const {
  const std::string folder = device_folder + "/drm/renderD" + to_string(render_minor);
  put(folder, {{"dev", "226:" + to_string(render_minor)}});
  put(device_folder + "/drm/card" + to_string(render_minor - 127), {});
  link(folder + "/device", "../..");
  add_class_link(folder);
}

void Machine::add_kfd_gpu(int node, int render_minor, int location) const {
  put("sys/class/kfd/kfd", {{"dev", "235:0"}, {"topology/nodes/0/properties", "simd_count 0"}});
  file("sys/class/kfd/kfd/topology/nodes/" + to_string(node) + "/properties",
       "simd_count 152\ngfx_target_version 90402\nvendor_id 4098\nlocation_id " +
           to_string(location) + "\ndomain 0\ndrm_render_minor " + to_string(render_minor) + "\n");
}

void Machine::add_gid(const std::string& device, int index, const std::string& gid,
                      const std::string& type, const std::string& netdev) const {
  const std::string slot = to_string(index);
  put(port(device), {{"gids/" + slot, gid},
                     {"gid_attrs/types/" + slot, type},
                     {"gid_attrs/ndevs/" + slot, netdev}});
}

void Machine::add_rdma_cm() const { put("sys/class/misc/rdma_cm", {{"dev", "10:122"}}); }

void Machine::add_imex_driver(const std::string& parameters) const {
  file("proc/devices", "Character devices:\n  1 mem\n234 nvidia-caps-imex-channels\n");
  file("proc/driver/nvidia/params", parameters);
}

std::string Machine::port(const std::string& device, int number) {
  return "sys/class/infiniband/" + device + "/ports/" + to_string(number);
}

void Machine::set_state(const std::string& device, const char* state, const char* physical) const {
  put(port(device), {{"state", state}, {"phys_state", physical}});
}

void Machine::conf(const std::string& name, const std::string& text) const {
  file("etc/slurm/" + name, text);
}

Outcome Machine::run(Strings words) const {
  words.insert(words.begin() + 1, {"--sysroot", root()});
  return sfabric(words);
}

std::string Machine::features() const {
  const Outcome outcome = run({"features"});
  EXPECT_EQ(outcome.err, "");
  return std::string(trim(outcome.out));
}

}  // namespace fabric::test
