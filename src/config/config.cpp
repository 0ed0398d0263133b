#include "config/config.h"

#include <algorithm>
#include <unordered_map>

#include "os/error.h"
#include "os/text.h"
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
    {"SoftRdma", [](Config& c, const Value& v) { c.soft_rdma = v.yes_or_no(); }},
};

std::string list_feature_prefixes() {
  std::vector<std::string> prefixes;
  for (const Family& family : all_families()) prefixes.emplace_back(family.feature_prefix);
  prefixes.erase(std::unique(prefixes.begin(), prefixes.end()), prefixes.end());
  return join({prefixes.begin(), prefixes.end() - 1}, ", ") + " or " + prefixes.back();
}

// Builds a Config from lines, and remembers enough of them to report conflicts.
class Reader {
 public:
  explicit Reader(Config& config) : config_(config) {}

  void read_file_line(const ConfigLine& line) {
    if (const auto name = find_value(line, "ImexDomain")) return read_domain(line, *name);
    if (const auto name = find_value(line, "Gres")) return read_gres(line, *name);
    if (const auto features = find_value(line, "Expect")) return read_expectation(line, *features);
    read_globals(line, {"ImexDomain", "Gres", "Expect"});
  }

  void read_parameters(ConfigLine line) {
    std::erase_if(line.settings,
                  [](const Setting& s) { return equals_ignoring_case(s.key, "fabric_conf"); });
    first_seen_.clear();
    read_globals(line, {"fabric_conf"});
  }

 private:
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
  HostList read_nodes(const Value& value) {
    HostList nodes = value.hosts();
    names_ += nodes.size();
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
    config_.domains.push_back({.name = std::string(none ? kNoDomain : name.text()),
                               .nodes = read_nodes(*nodes),
                               .place = line.place});
    const DomainConfig& domain = config_.domains.back();
    domain.nodes.for_each([&](const std::string& node) {
      const size_t index = domain_of_node_.emplace(node, config_.domains.size() - 1).first->second;
      const DomainConfig& first = config_.domains[index];
      if (first.name == domain.name) return;
      throw Error(line.place + ": node " + node + " is in ImexDomain=" + domain.name + " and in " +
                  first.name + " (" + first.place + "); a node belongs to one domain");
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
    if (const auto nodes = find_value(line, "Nodes")) expectation.nodes = read_nodes(*nodes);
    config_.expectations.push_back(std::move(expectation));
  }

  Config& config_;
  std::unordered_map<std::string, std::string> first_seen_;
  std::unordered_map<std::string, size_t> domain_of_node_;
  uint64_t names_ = 0;
};

}  // namespace

GresConfig Config::gres_settings(std::string_view name) const {
  const auto listed = std::ranges::find(gres, name, &GresConfig::name);
  GresConfig settings = listed != gres.end() ? *listed : GresConfig{.name = std::string(name)};
  settings.soft_rdma = soft_rdma;
  return settings;
}

std::vector<std::string> Config::expected_features(std::string_view node) const {
  std::vector<std::string> features;
  for (const Expectation& expectation : expectations) {
    if (!expectation.nodes.empty() && !expectation.nodes.contains(node)) continue;
    for (const std::string& feature : expectation.features) {
      if (std::count(features.begin(), features.end(), feature) == 0) features.push_back(feature);
    }
  }
  return features;
}

std::string Config::domain_of(std::string_view node) const {
  for (const DomainConfig& domain : domains) {
    if (domain.nodes.contains(node)) return domain.name;
  }
  return "";
}

Config parse_config(std::string_view file_text, const std::string& path,
                    std::string_view parameters) {
  if (file_text.find('\0') != file_text.npos) {
    throw Error(path + " has NUL bytes, as UTF-16 does; save it as UTF-8 or ASCII");
  }
  Config config;
  config.path = path;
  Reader reader(config);
  for_each_logical_line(file_text, [&](size_t number, std::string_view line) {
    reader.read_file_line(parse_line(line, path + " line " + std::to_string(number)));
  });
  reader.read_parameters(parse_parameters(parameters, std::string(kParametersPlace)));
  return config;
}

}  // namespace fabric
