#include "slurm_files/reader.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr int kDeepestInclude = 16;
constexpr std::string_view kBlanks = " \t\r\v\f";

// A backslash takes the next character as it is. Quotation marks do not protect a "#".
std::vector<std::string> logical_lines(std::string_view text) {
  std::vector<std::string> lines(1);
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '#') at = std::min(text.find('\n', at), text.size());
    if (at == text.size() || text[at] == '\n') {
      lines.emplace_back();
    } else if (text[at] != '\\') {
      lines.back() += text[at];
    } else if (const size_t next = text.find_first_not_of(kBlanks, at + 1);
               next == text.npos || text[next] == '\n' || (text[next] == '#' && next > at + 1)) {
      at = std::min(text.find('\n', at), text.size());
    } else {
      lines.back() += text[++at];
    }
  }
  return lines;
}

std::vector<Setting> parse_pairs(std::string_view line) {
  std::vector<Setting> settings;
  for (size_t equals = 0; (equals = line.find('=')) != line.npos;) {
    std::string_view key = trim(line.substr(0, equals));
    if (key.ends_with('+') || key.ends_with('-')) key = trim(key.substr(0, key.size() - 1));
    if (!has_only(key, "_.")) break;
    line = trim(line.substr(equals + 1));
    const size_t close = line.starts_with('"') ? line.find('"', 1) : line.npos;
    const size_t end =
        close != line.npos ? close + 1 : std::min(line.find_first_of(kBlanks), line.size());
    const std::string_view value =
        close != line.npos ? line.substr(1, close - 1) : line.substr(0, end);
    settings.push_back({.key = std::string(key), .value = std::string(value)});
    line.remove_prefix(end);
  }
  return settings;
}

void require_shallow(int depth, const std::string& path) {
  if (depth > kDeepestInclude) throw Error(path + " includes itself; remove that Include line");
}

void add_settings(const ConfFolder& folder, const std::string& name, int depth,
                  std::vector<ConfigLine>& lines) {
  const std::string path = folder.path_of(name);
  require_shallow(depth, path);
  const auto text = folder.read(name);
  if (!text && depth > 0)
    throw Error(path + " is included but does not exist; create it, or remove its Include line");
  for (const std::string& line : logical_lines(text.value_or(""))) {
    const std::string included(included_name(line));
    if (included.empty()) {
      if (auto settings = parse_pairs(line); !settings.empty()) {
        lines.push_back({.place = path, .settings = std::move(settings)});
      }
    } else if (included.find('*') == included.npos) {  // Slurm skips a pattern.
      add_settings(folder, with_cluster_name(included, setting_of(lines, "ClusterName")), depth + 1,
                   lines);
    }
  }
}

void add_spank_plugins(const ConfFolder& folder, const std::string& path, int depth,
                       std::vector<std::string>& plugins) {
  require_shallow(depth, path);
  const std::string text = folder.read(path).value_or("");
  const ConfFolder beside = {.path = folder_of(path), .sysroot = folder.sysroot};
  for (const std::string_view line : split(text, "\n")) {
    const auto words = split(line.substr(0, line.find('#')), kBlanks);
    if (words.size() < 2) continue;
    if (words[0] != "include") {
      plugins.emplace_back(words[1]);
      continue;
    }
    for (const std::string& other : beside.matches(std::string(words[1]))) {
      add_spank_plugins(folder, other, depth + 1, plugins);
    }
  }
}

}  // namespace

std::vector<ConfigLine> read_slurm_settings(const ConfFolder& folder, const std::string& name) {
  std::vector<ConfigLine> lines;
  add_settings(folder, name, 0, lines);
  return lines;
}

std::vector<std::string> read_spank_plugins(const ConfFolder& folder, const std::string& name) {
  std::vector<std::string> plugins;
  add_spank_plugins({.path = ".", .sysroot = folder.sysroot}, folder.path_of(name), 0, plugins);
  return plugins;
}

std::string_view included_name(std::string_view line) {
  const auto words = split(line, kBlanks);
  return words.size() >= 2 && equals_ignoring_case(words[0], "include") ? words[1] : "";
}

std::string with_cluster_name(std::string name, std::string_view cluster_name) {
  for (size_t at = 0; (at = name.find("%c", at)) != name.npos; at += cluster_name.size()) {
    name.replace(at, 2, to_lower(cluster_name));
  }
  return name;
}

std::string format_slurm_line(const std::vector<Setting>& settings) {
  std::vector<std::string> words;
  for (const auto& [key, value] : settings) {
    const char* mark = value.empty() || value.find_first_of(kBlanks) != value.npos ? "\"" : "";
    std::string& word = words.emplace_back(key + "=" + mark);
    for (const char c : value) (word += c == '#' || c == '\\' ? "\\" : "") += c;
    word += mark;
  }
  return join(words, " ") + "\n";
}

std::string setting_of(const ConfigLine& line, std::string_view key) {
  for (const Setting& setting : line.settings) {
    if (equals_ignoring_case(setting.key, key)) return setting.value;
  }
  return "";
}

std::string setting_of(const std::vector<ConfigLine>& lines, std::string_view key) {
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    if (std::string value = setting_of(*line, key); !value.empty()) return value;
  }
  return "";
}

bool lists_entry(std::string_view list, std::string_view entry) {
  for (const std::string_view item : split(list, ", ")) {
    if (equals_ignoring_case(item.substr(item.rfind('/') + 1), entry)) return true;
  }
  return false;
}

}  // namespace fabric
