#include "config/describe.h"

#include <algorithm>

#include "os/text.h"

namespace fabric {
namespace {

using Lines = std::vector<std::string>;

std::string yes_or_no(bool value) { return value ? "yes" : "no"; }

Lines shared_settings(const Config& config) {
  Lines lines = {"imex_channel_count=" + std::to_string(config.imex_channel_count),
                 "ImexFence=" + yes_or_no(config.imex_fence),
                 "SoftRdma=" + yes_or_no(config.soft_rdma)};
  if (config.imex_daemon_per_job) lines.emplace_back("ImexDaemon=job");
  if (config.imex_dev_major)
    lines.push_back("imex_dev_major=" + std::to_string(*config.imex_dev_major));
  for (const std::string& name : gres_names()) {
    const GresConfig gres = config.gres_settings(name);
    const std::string settings =
        (gres.shares != 1 ? " Shares=" + std::to_string(gres.shares) : "") +
        (gres.alias.empty() ? "" : " Alias=" + gres.alias) + (gres.issm ? " Issm=yes" : "");
    if (!settings.empty()) lines.push_back("Gres=" + name + settings);
  }
  return lines;
}

std::string text_of(const PairingRule& rule) {
  return "RdmaAdapter=" + join(rule.adapters, ",") +
         " Gpu=" + (rule.gpus.empty() ? "shared" : join(rule.gpus, ","));
}

void add_for(const NodeChoice& nodes, const std::string& start, Lines& lines) {
  if (!nodes.text().empty()) lines.push_back(start + " Nodes=" + nodes.text());
}

}  // namespace

Lines describe(const Config& config) {
  Lines lines = describe_for_nodes(config);
  lines.push_back("ImexReuseDelay=" + std::to_string(config.imex_reuse_delay_seconds));
  lines.push_back("ImexMaxChannelsPerJob=" + std::to_string(config.imex_max_channels_per_job));
  lines.push_back("ImexAutoDomains=" + yes_or_no(config.imex_auto_domains));
  lines.push_back("ImexDaemonConfig=" + config.imex_daemon_config);
  lines.push_back("ImexDaemonTimeout=" + std::to_string(config.imex_daemon_timeout_seconds));
  lines.push_back("HistoryKeep=" + std::to_string(config.history_keep_seconds));
  if (!config.status_dir.empty()) lines.push_back("StatusDir=" + config.status_dir);
  if (config.imex_run_when_exhausted) lines.emplace_back("ImexExhausted=run");
  for (const DomainConfig& domain : config.domains) {
    if (domain.name != kNoDomain) add_for(domain.nodes, "ImexDomain=" + domain.name, lines);
  }
  return lines;
}

Lines describe_for_nodes(const Config& config) {
  Lines lines = shared_settings(config);
  for (const DomainConfig& domain : config.domains) {
    if (domain.name == kNoDomain) add_for(domain.nodes, "ImexDomain=none", lines);
  }
  for (const Expectation& expectation : config.expectations) {
    add_for(expectation.nodes, "Expect=" + join(expectation.features, ","), lines);
  }
  add_for(config.rdma_follows_gpu, "RdmaFollows=gpu", lines);
  for (const AdapterLine& line : config.adapter_lines)
    add_for(line.nodes, text_of(line.rule), lines);
  return lines;
}

Lines describe_for_node(const Config& config, std::string_view node) {
  Lines lines = shared_settings(config);
  if (config.domain_of(node) == kNoDomain) lines.emplace_back("ImexDomain=none");
  for (const std::string& feature : config.expected_features(node))
    lines.push_back("Expect=" + feature);
  if (config.rdma_follows_gpu.contains(node)) lines.emplace_back("RdmaFollows=gpu");
  for (const AdapterLine& line : config.adapter_lines) {
    if (line.nodes.contains(node)) lines.push_back(text_of(line.rule));
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace fabric
