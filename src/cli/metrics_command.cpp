// Prometheus's text format. doc/monitoring.md lists the metrics.
#include <algorithm>
#include <map>

#include "cli/commands.h"
#include "cli/node_checks.h"
#include "cli/status_folder.h"
#include "config/node_settings.h"
#include "node/refused_steps.h"
#include "os/file.h"
#include "os/network.h"
#include "os/text.h"
#include "slurm_files/reader.h"

namespace fabric {
namespace {

using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

class Metrics {
 public:
  // The samples that follow are of this metric.
  void begin(const std::string& name, const std::string& help) {
    name_ = "slurm_fabric_" + name;
    text += "# HELP " + name_ + " " + help + "\n# TYPE " + name_ +
            (name.ends_with("_total") ? " counter\n" : " gauge\n");
  }

  void add(uint64_t value, Labels labels = {}) {
    std::vector<std::string> pairs;
    for (const auto& [label, raw] : labels) {
      std::string& pair = pairs.emplace_back(std::string(label) + "=\"");
      for (const char letter : printable(raw))
        (pair += letter == '"' || letter == '\\' ? "\\" : "") += letter;
      pair += '"';
    }
    text += name_ + (pairs.empty() ? "" : "{" + join(pairs, ",") + "}") + " " +
            std::to_string(value) + "\n";
  }

  void one(const std::string& name, uint64_t value, const std::string& help) {
    begin(name, help);
    add(value);
  }

  std::string text;

 private:
  std::string name_;
};

void add_controller(const std::optional<ControllerStatus>& found, Metrics& metrics) {
  const Time now = wall_time();
  const bool up = found && found->is_current(now);
  metrics.one("controller_up", up ? 1 : 0,
              "Whether slurmctld has written its status in the last five seconds.");
  if (!up) return;
  const ControllerStatus& status = *found;
  metrics.begin("channels", "IMEX channels of each pool.");
  for (const PoolStatus& pool : status.pools) {
    metrics.add(pool.held, {{"domain", pool.name}, {"state", "held"}});
    metrics.add(pool.resting, {{"domain", pool.name}, {"state", "resting"}});
    metrics.add(pool.free, {{"domain", pool.name}, {"state", "free"}});
  }
  metrics.one("grants_total", status.counters.grants, "Jobs that were given channels.");
  metrics.begin("refusals_total",
                "Jobs that started without a channel, for an empty pool or a bad request.");
  metrics.add(status.counters.refused_exhausted, {{"reason", "exhausted"}});
  metrics.add(status.counters.refused_request, {{"reason", "request"}});
  metrics.one("jobs_waiting", status.waiting_jobs, "Jobs that are pending for lack of a channel.");
  metrics.one("longest_completing_seconds",
              status.oldest_completing == 0
                  ? 0
                  : std::max<Time>(now - status.oldest_completing, 0) / kSecond,
              "The longest that any job has now held a channel in COMPLETING.");
  metrics.one("write_failing", status.problem.empty() ? 0 : 1,
              "Whether slurmctld cannot write the history or the list of jobs.");
  metrics.one("events_lost_total", status.counters.events_lost,
              "Events that the history lacks because it could not be written.");
}

void add_ports(const RdmaInventory& rdma, Metrics& metrics) {
  const auto for_each_port = [&](const auto& value_of) {
    for (const RdmaDevice& device : rdma.devices) {
      for (const RdmaPort& port : device.ports) {
        const std::optional<uint64_t> value = value_of(port);
        if (!device.management && port.does_rdma() && value)
          metrics.add(*value, {{"device", device.name},
                               {"port", std::to_string(port.number)},
                               {"protocol", port.protocol}});
      }
    }
  };
  metrics.begin("port_usable", "Whether jobs can use an RDMA port.");
  for_each_port([](const RdmaPort& port) { return port.usable() ? 1 : 0; });
  metrics.begin("port_rate_bytes_per_second", "The rate of an RDMA port's link.");
  for_each_port([](const RdmaPort& port) {
    return port.rate_mbps ? std::optional(uint64_t{*port.rate_mbps} * 125'000) : std::nullopt;
  });
}

void add_node(const Options& options, const Site& site, Console& console, Metrics& metrics) {
  const SysDir root = open_sysroot(options);
  const Inventory inventory = probe(options, console);
  const CheckedNode node = node_to_check(options, site, root, inventory);
  add_ports(inventory.rdma, metrics);

  std::map<std::pair<std::string, std::string>, uint64_t> counts;
  for (const Finding& finding : all_findings(node, site, false))
    ++counts[{finding.id, severity_name(finding)}];
  metrics.begin("findings", "The findings of sfabric check.");
  for (const auto& [key, count] : counts)
    metrics.add(count, {{"id", key.first}, {"severity", key.second}});
  metrics.one("node_healthy",
              std::ranges::none_of(
                  counts, [](const auto& entry) { return entry.first.second == "critical"; })
                  ? 1
                  : 0,
              "Whether sfabric check finds nothing critical.");
  if (inventory.imex.status.ready) {
    metrics.begin("imex_daemon_ready",
                  "Whether nvidia-imex is ready. One that jobs run is not, between them.");
    metrics.add(*inventory.imex.status.ready ? 1 : 0,
                {{"run_by", site.config.imex_daemon_per_job ? "job" : "site"}});
  }
  if (node.live)
    metrics.one("refused_steps_total", refused_steps(), "Steps that this node did not let start.");
}

bool is_controller(const SlurmSetup& slurm) {
  const std::string host = host_name();
  return std::ranges::any_of(
      read_slurm_settings(slurm.folder(), "slurm.conf"), [&](const ConfigLine& line) {
        std::string name = setting_of(line, "SlurmctldHost") + setting_of(line, "ControlMachine");
        name.resize(std::min(name.find('('), name.size()));
        return name == host || name == host.substr(0, host.find('.')) || name == "localhost";
      });
}

}  // namespace

int metrics_command(const Options& options, Console& console) {
  const Site site = find_site(options, kExitFailure);
  const bool live = !options.has("sysroot");
  const bool is_node = !live || !site.setup.node_name.empty() || open_state_folder() ||
                       !site.setup.switch_selected();
  Metrics metrics;
  // Every node could read a shared StatusDir, and would repeat the controller's figures.
  if (live && site.setup.switch_selected() && (!is_node || is_controller(site.setup))) {
    std::optional<ControllerStatus> status;
    try {
      status = StatusFolder(site).read_status();
    } catch (const Error& error) {
      console.note(error.what());
    }
    add_controller(status, metrics);
  }
  if (is_node) add_node(options, site, console, metrics);

  const auto output = options.value("output");
  if (!output) {
    console.out = metrics.text;
    return 0;
  }
  const std::string path = output->find('/') == output->npos ? "./" + *output : *output;
  replace_file_at(open_folder(path.substr(0, path.rfind('/') + 1)),
                  path.substr(path.rfind('/') + 1), metrics.text, 0644);
  return 0;
}

}  // namespace fabric
