#include "slurm_files/reader.h"

#include <glob.h>

#include <set>

#include "os/error.h"
#include "os/file.h"
#include "os/text.h"

namespace fabric {
namespace {

constexpr size_t kLargestFile = 64 << 20;
constexpr int kDeepestInclude = 16;

std::vector<std::string> expand(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  return paths;
}

struct LineReader {
  std::vector<std::string> lines;
  std::set<std::string> seen;

  void read(const std::string& path, int depth) {
    if (depth > kDeepestInclude || !seen.insert(path).second) return;
    const std::string text = read_file(path, kLargestFile).value_or("");
    for_each_logical_line(text, [&](size_t, std::string_view line) {
      const auto words = split(line, " \t");
      if (words.size() != 2 || !equals_ignoring_case(words[0], "include")) {
        lines.emplace_back(line);
        return;
      }
      const std::string folder = words[1][0] == '/' ? "" : path.substr(0, path.rfind('/') + 1);
      for (const std::string& other : expand(folder + std::string(words[1])))
        read(other, depth + 1);
    });
  }
};

}  // namespace

std::vector<std::string> read_slurm_lines(const std::string& path) {
  LineReader reader;
  reader.read(path, 0);
  return std::move(reader.lines);
}

std::vector<ConfigLine> read_slurm_settings(const std::string& path) {
  std::vector<ConfigLine> lines;
  for (const std::string& line : read_slurm_lines(path)) {
    try {
      lines.push_back(parse_line(line, path));
    } catch (const Error&) {
      continue;
    }
  }
  return lines;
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
