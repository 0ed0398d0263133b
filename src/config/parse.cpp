// Lines of fabric.conf to a Config.
#include "config/config.h"

#include <algorithm>
#include <unordered_map>

#include "os/error.h"
#include "os/text.h"
#include "slurm_files/reader.h"
#include "syntax/lines.h"
#include "syntax/values.h"

namespace fabric {
namespace {

struct GlobalKey {
  std::string_view name;
  void (*apply)(Config&, const Value&);
};

constexpr GlobalKey kGlobalKeys[] = {
    {"imex_channel_count",
     [](Config& c, const Value& v) { c.imex_channel_count = v.number(2, kLargestChannelCount); }},
    {"imex_dev_major", [](Config& c, const Value& v) { c.imex_dev_major = v.number(1, 4095); }},
    {"ImexReuseDelay", [](Config& c, const Value& v) { c.imex_reuse_delay_seconds = v.seconds(); }},
    {"ImexMaxChannelsPerJob",
     [](Config& c, const Value& v) {
       c.imex_max_channels_per_job = v.number(1, kMostChannelsPerJob);
     }},
    {"ImexExhausted",
     [](Config& c, const Value& v) {
       c.imex_run_when_exhausted = v.one_of({"refuse", "run"}) == "run";
     }},
    {"ImexFence", [](Config& c, const Value& v) { c.imex_fence = v.yes_or_no(); }},
    {"ImexAutoDomains", [](Config& c, const Value& v) { c.imex_auto_domains = v.yes_or_no(); }},
    {"ImexDaemon",
     [](Config& c, const Value& v) {
       c.imex_daemon_per_job = v.one_of({"site", "job"}) == "job";
     }},
    {"ImexDaemonConfig",
     [](Config& c, const Value& v) { c.imex_daemon_config = v.absolute_path(); }},
    {"ImexDaemonTimeout",
     [](Config& c, const Value& v) {
       c.imex_daemon_timeout_seconds = v.seconds();
       if (c.imex_daemon_timeout_seconds == 0) v.reject("at least one second");
     }},
    {"SoftRdma", [](Config& c, const Value& v) { c.soft_rdma = v.yes_or_no(); }},
    {"RdmaFollows",
     [](Config& c, const Value& v) {
       c.rdma_follows_gpu = {.all = v.one_of({"none", "gpu"}) == "gpu"};
     }},
    {"StatusDir", [](Config& c, const Value& v) { c.status_dir = v.absolute_path(); }},
    {"HistoryKeep", [](Config& c, const Value& v) { c.history_keep_seconds = v.seconds(3660); }},
};

std::string list_feature_prefixes() {
  std::vector<std::string> prefixes;
  for (const Family& family : all_families()) prefixes.emplace_back(family.feature_prefix);
  prefixes.erase(std::unique(prefixes.begin(), prefixes.end()), prefixes.end());
  return join({prefixes.begin(), prefixes.end() - 1}, ", ") + " or " + prefixes.back();
}

// As the kernel spells it, or empty. lspci leaves out the domain, and nvidia-smi pads it.
std::string as_pci_address(std::string_view written) {
  std::string address = to_lower(written);
  if (std::ranges::count(address, ':') == 1) address.insert(0, "0000:");
  while (address.size() > 12 && address[0] == '0') address.erase(0, 1);
  return is_pci_address(address) ? address : "";
}

// Builds a Config from lines, and remembers enough of them to report conflicts.
class Reader {
 public:
  Reader(Config& config, const ConfigSurroundings& surroundings)
      : config_(config), surroundings_(surroundings) {}

  void read_file(std::string_view text, const std::string& path) {
    if (text.find('\0') != text.npos) {
      throw Error(path + " has NUL bytes, as UTF-16 does; save it as UTF-8 or ASCII");
    }
    for_each_logical_line(text, [&](size_t number, std::string_view line) {
      const std::string place = path + " line " + std::to_string(number);
      if (included_name(line).empty()) return read_file_line(parse_line(line, place));
      include(trim(line.substr(line.find_first_of(" \t\v\f"))), place);
    });
  }

  void read_file_line(const ConfigLine& line) {
    if (const auto name = find_value(line, "ImexDomain")) return read_domain(line, *name);
    if (const auto name = find_value(line, "Gres")) return read_gres(line, *name);
    if (const auto features = find_value(line, "Expect")) return read_expectation(line, *features);
    if (const auto names = find_value(line, "RdmaAdapter")) return read_adapter(line, *names);
    if (find_value(line, "RdmaFollows") && find_value(line, "Nodes")) return read_follows(line);
    read_globals(line, {"ImexDomain", "Gres", "Expect", "RdmaAdapter", "Include FILE"});
  }

  void read_parameters(ConfigLine line) {
    std::erase_if(line.settings,
                  [](const Setting& s) { return equals_ignoring_case(s.key, "fabric_conf"); });
    first_seen_.clear();
    read_globals(line, {"fabric_conf"});
  }

 private:
  const std::vector<ConfigLine>& slurm_conf() {
    if (!slurm_conf_)
      slurm_conf_ = surroundings_.read_slurm_conf ? surroundings_.read_slurm_conf()
                                                  : std::vector<ConfigLine>();
    return *slurm_conf_;
  }

  void include(std::string_view written, const std::string& place) {
    const bool quoted = written.size() > 2 && (written[0] == '"' || written[0] == '\'') &&
                        written.ends_with(written[0]);
    std::string name(quoted ? written.substr(1, written.size() - 2) : written);
    if (name.find("%c") != name.npos)
      name = with_cluster_name(name, setting_of(slurm_conf(), "ClusterName"));
    if (std::ranges::count(config_.included, name) > 0) {
      throw Error(place + ": " + quote(name) + " is already included; include each file once");
    }
    config_.included.push_back(name);
    const auto text =
        surroundings_.read_included ? surroundings_.read_included(name) : std::nullopt;
    if (!text) {
      throw Error(place + ": the included file " + quote(name) +
                  " does not exist; name one file, beside fabric.conf or by its absolute path");
    }
    read_file(*text, name.starts_with('/') ? name : folder_of(config_.path) + "/" + name);
  }

  void read_globals(const ConfigLine& line, std::vector<std::string> other_keys) {
    for (const Setting& setting : line.settings) {
      const auto* key = std::find_if(std::begin(kGlobalKeys), std::end(kGlobalKeys), [&](auto& k) {
        return equals_ignoring_case(k.name, setting.key);
      });
      if (key == std::end(kGlobalKeys)) {
        for (const GlobalKey& known : kGlobalKeys) other_keys.emplace_back(known.name);
        reject_key(line, setting, other_keys);
      }
      reject_repeat(line, std::string(key->name));
      key->apply(config_, Value(line, key->name, setting.value));
    }
  }

  void reject_repeat(const ConfigLine& line, const std::string& what) {
    const auto [seen, fresh] = first_seen_.emplace(what, line.place);
    if (fresh) return;
    throw Error(line.place + ": " + what + " is already set at " + seen->second + "; keep one");
  }

  // Bounds the work for the whole file, as well as for one list.
  NodeChoice read_nodes(const ConfigLine& line, const Value& value) {
    if (!node_lines_) node_lines_.emplace(slurm_conf());
    NodeChoice nodes = read_node_choice(value, line.place, *node_lines_, config_.warnings);
    names_ += nodes.listed.size();
    if (names_ > 4 * HostList::kMostNames) {
      value.reject("host lists with at most four million names in the whole file");
    }
    return nodes;
  }

  void read_domain(const ConfigLine& line, const Value& name) {
    allow_only(line, {"ImexDomain", "Nodes"});
    if (!has_only(name.text(), "-_."))
      name.reject("a name of letters, digits, -, _ and ., or none");
    const auto nodes = find_value(line, "Nodes");
    if (!nodes) throw Error(line.place + ": ImexDomain needs Nodes=, such as Nodes=gb[01-18]");

    const bool none = equals_ignoring_case(name.text(), kNoDomain);
    config_.domains.push_back(
        {.name = std::string(none ? kNoDomain : name.text()), .nodes = read_nodes(line, *nodes)});
    const DomainConfig& domain = config_.domains.back();
    const auto require_same = [&](const std::string& what, const DomainConfig& first) {
      if (first.name == domain.name) return;
      throw Error(line.place + ": " + what + " is in ImexDomain=" + domain.name + " and in " +
                  first.name + " (" + first.nodes.place + "); a node belongs to one domain");
    };
    has_all_ = has_all_ || domain.nodes.all;
    for (size_t index = 0; has_all_ && index < config_.domains.size(); ++index) {
      require_same("with Nodes=ALL, a node", config_.domains[index]);
    }
    domain.nodes.listed.for_each([&](const std::string& node) {
      const size_t index = domain_of_node_.emplace(node, config_.domains.size() - 1).first->second;
      if (index + 1 < config_.domains.size()) require_same("node " + node, config_.domains[index]);
    });
  }

  void read_gres(const ConfigLine& line, const Value& name) {
    GresConfig gres;
    gres.name = name.one_of(gres_names());
    reject_repeat(line, "Gres=" + gres.name);
    std::vector<std::string> keys = {"Gres", "Shares"};
    const std::string_view own_key = family_of_gres(gres.name).own_key;
    if (!own_key.empty()) keys.emplace_back(own_key);
    allow_only(line, keys);

    if (const auto shares = find_value(line, "Shares")) gres.shares = shares->number(1, 1024);
    if (const auto issm = find_value(line, "Issm")) gres.issm = issm->yes_or_no();
    if (const auto alias = find_value(line, "Alias")) {
      gres.alias = alias->text();
      if (!gres.alias.starts_with("renderD") || !parse_unsigned(gres.alias.substr(7))) {
        alias->reject("the name of a render node, such as renderD128");
      }
    }
    config_.gres.push_back(std::move(gres));
  }

  void read_expectation(const ConfigLine& line, const Value& features) {
    allow_only(line, {"Expect", "Nodes"});
    Expectation expectation;
    for (const std::string_view written : split(features.text(), ", \t")) {
      const std::string feature = to_lower(written);
      if (!is_fabric_feature(feature) || !has_only(feature, "-_.")) {
        expectation.features.clear();
        break;
      }
      expectation.features.push_back(feature);
    }
    if (expectation.features.empty()) {
      features.reject("features that start with " + list_feature_prefixes() +
                      ", separated by commas");
    }
    if (const auto nodes = find_value(line, "Nodes")) expectation.nodes = read_nodes(line, *nodes);
    config_.expectations.push_back(std::move(expectation));
  }

  void read_follows(const ConfigLine& line) {
    allow_only(line, {"RdmaFollows", "Nodes"});
    reject_repeat(line, "RdmaFollows");
    find_value(line, "RdmaFollows")->one_of({"gpu"});
    config_.rdma_follows_gpu = read_nodes(line, *find_value(line, "Nodes"));
  }

  void read_adapter(const ConfigLine& line, const Value& names) {
    allow_only(line, {"RdmaAdapter", "Gpu", "Nodes"});
    const auto gpus = find_value(line, "Gpu");
    if (!gpus) throw Error(line.place + ": RdmaAdapter needs Gpu=, with PCI addresses or shared");
    AdapterLine adapter;
    for (const std::string_view name : split(names.text(), ", \t")) {
      const std::string address = as_pci_address(name);
      adapter.rule.adapters.push_back(address.empty() ? std::string(name) : address);
    }
    if (adapter.rule.adapters.empty() || !has_only(names.text(), "-_.:, \t"))
      names.reject("adapters' names or PCI addresses, separated by commas");
    if (!equals_ignoring_case(gpus->text(), "shared")) {
      for (const std::string_view gpu : split(gpus->text(), ", \t"))
        adapter.rule.gpus.push_back(as_pci_address(gpu));
      if (adapter.rule.gpus.empty() || std::ranges::count(adapter.rule.gpus, "") > 0)
        gpus->reject("shared, or PCI addresses such as 0000:18:00.0, separated by commas");
    }
    if (const auto nodes = find_value(line, "Nodes")) adapter.nodes = read_nodes(line, *nodes);
    config_.adapter_lines.push_back(std::move(adapter));
  }

  Config& config_;
  const ConfigSurroundings& surroundings_;
  std::optional<std::vector<ConfigLine>> slurm_conf_;
  std::optional<NodeLines> node_lines_;
  bool has_all_ = false;
  std::unordered_map<std::string, std::string> first_seen_;
  std::unordered_map<std::string, size_t> domain_of_node_;
  uint64_t names_ = 0;
};

}  // namespace

Config parse_config(std::string_view file_text, const std::string& path,
                    std::string_view parameters, const ConfigSurroundings& surroundings) {
  Config config;
  config.path = path;
  Reader reader(config, surroundings);
  reader.read_file(file_text, path);
  reader.read_parameters(parse_parameters(parameters, std::string(kParametersPlace)));
  return config;
}

}  // namespace fabric
