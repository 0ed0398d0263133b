#include "slurm_files/gres_conf.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"
#include "slurm_files/reader.h"
#include "syntax/host_list.h"

namespace fabric {
namespace {

// Slurm reads file names as a host list: /dev/dri/renderD[128,130-135],/dev/kfd.
std::vector<std::string> expand_files(std::string_view text) {
  std::vector<std::string> files;
  while (!text.empty()) {
    const size_t open = std::min(text.find_first_of("[,"), text.size());
    const bool ranged = text.substr(open).starts_with('[');
    const size_t end = std::min(text.find(',', ranged ? text.find(']') : open), text.size());
    const std::string stem(text.substr(0, open));
    if (ranged) {
      HostList(text.substr(open, end - open)).for_each([&](const std::string& tail) {
        files.push_back(stem + tail);
      });
    } else if (!stem.empty()) {
      files.push_back(stem);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return files;
}

void add_records(const ConfigLine& line, std::vector<GresRecord>& records) {
  const GresRecord kind{.name = to_lower(setting_of(line, "Name")),
                        .type = setting_of(line, "Type")};
  for (std::string& file : expand_files(setting_of(line, "File") + setting_of(line, "Files"))) {
    records.push_back({.name = kind.name, .type = kind.type, .files = {std::move(file)}});
  }
  std::vector<std::string> files = expand_files(setting_of(line, "MultipleFiles"));
  if (!files.empty())
    records.push_back({.name = kind.name, .type = kind.type, .files = std::move(files)});
}

}  // namespace

GresConf read_gres_conf(const ConfFolder& folder, const std::string& node_name) {
  GresConf conf;
  std::string everywhere;
  for (const ConfigLine& line : read_slurm_settings(folder, "gres.conf")) {
    try {
      const std::string nodes = setting_of(line, "NodeName");
      if (!nodes.empty() && !HostList(nodes).contains(node_name)) continue;
      const std::string method = to_lower(setting_of(line, "AutoDetect"));
      if (!method.empty()) (nodes.empty() ? everywhere : conf.auto_detect) = method;
      add_records(line, conf.records);
    } catch (const Error&) {
      continue;  // Slurm will not take this line either.
    }
  }
  if (conf.auto_detect.empty()) conf.auto_detect = everywhere;
  return conf;
}

}  // namespace fabric
