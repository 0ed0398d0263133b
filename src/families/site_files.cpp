#include "families/site_files.h"

#include "os/text.h"

namespace fabric {

std::optional<std::string> site_setting(const SysDir& root, std::string_view file,
                                        std::string_view name) {
  const std::string text = root.content(file, 1 << 20).value_or("");
  std::optional<std::string> value;
  for (const std::string_view line : split(text, "\n")) {
    const size_t equals = line.find('=');
    if (equals != line.npos && trim(line.substr(0, equals)) == name)
      value = trim(line.substr(equals + 1));
  }
  return value;
}

std::optional<std::string> enroot_setting(const SysDir& root, std::string_view name) {
  const SysDir folder = root.dir("etc/enroot/environ.d");
  std::optional<std::string> value;
  for (const std::string& file : folder.names()) {
    auto found = file.ends_with(".env") ? site_setting(folder, file, name) : std::nullopt;
    if (found) value = std::move(found);
  }
  return value;
}

}  // namespace fabric
