#include "syntax/lines.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

bool is_quote(char c) { return c == '"' || c == '\''; }

// A quotation mark opens a value only straight after "=", so an apostrophe elsewhere is text.
std::string without_comment(std::string_view line) {
  std::string kept;
  char open_quote = 0;
  bool value_starts = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (open_quote != 0) {
      if (c == open_quote) open_quote = 0;
    } else if (c == '#') {
      break;
    } else if (line.substr(at, 2) == "\\#") {
      ++at;
    } else if (value_starts && is_quote(c)) {
      open_quote = c;
    }
    if (!is_space(c)) value_starts = c == '=';
    kept += line[at];
  }
  return kept;
}

class Scanner {
 public:
  Scanner(std::string_view text, std::string place, bool commas_separate)
      : rest_(text), line_{std::move(place), {}}, commas_separate_(commas_separate) {}

  ConfigLine scan() && {
    for (skip_separators(); !rest_.empty(); skip_separators()) {
      std::string key(take_while([&](char c) { return !is_separator(c) && c != '='; }));
      take_while(is_space);
      if (key.empty() || !rest_.starts_with('=')) {
        fail(quote(key.empty() ? rest_ : key) + " is not a setting; write Key=Value");
      }
      rest_.remove_prefix(1);
      std::string value = take_value(key);
      line_.settings.push_back({std::move(key), std::move(value)});
    }
    return std::move(line_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(line_.place + ": " + cause);
  }

  bool is_separator(char c) const { return is_space(c) || (commas_separate_ && c == ','); }

  void skip_separators() {
    take_while([&](char c) { return is_separator(c); });
  }

  template <typename Predicate>
  std::string_view take_while(Predicate wanted) {
    const size_t length = std::find_if_not(rest_.begin(), rest_.end(), wanted) - rest_.begin();
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::string take_value(const std::string& key) {
    const std::string_view before = rest_;
    const bool spaced = !take_while(is_space).empty();
    if (!rest_.empty() && is_quote(rest_.front())) return take_quoted(key);
    const std::string_view value = take_while([&](char c) { return !is_separator(c); });
    // In "Key= Next=1" the value is missing; the next setting is not it.
    if (spaced && value.find('=') != value.npos) {
      rest_ = before;
      return "";
    }
    return std::string(value);
  }

  std::string take_quoted(const std::string& key) {
    const size_t close = rest_.find(rest_.front(), 1);
    if (close == rest_.npos) fail("the value of " + quote(key) + " has no closing quotation mark");
    std::string value(trim(rest_.substr(1, close - 1)));
    rest_.remove_prefix(close + 1);
    if (!rest_.empty() && !is_separator(rest_.front())) {
      fail("text follows the quoted value of " + quote(key) + "; put a space between settings");
    }
    return value;
  }

  std::string_view rest_;
  ConfigLine line_;
  bool commas_separate_;
};

}  // namespace

void for_each_logical_line(std::string_view text,
                           const std::function<void(size_t, std::string_view)>& visit) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());

  std::string joined;
  size_t first = 1;
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t length = std::min(text.find_first_of("\r\n"), text.size());
    std::string line = without_comment(text.substr(0, length));
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));

    while (!line.empty() && is_space(line.back())) line.pop_back();
    const bool continued = line.ends_with('\\');
    joined.append(line, 0, line.size() - (continued ? 1 : 0));
    if (continued && !text.empty()) continue;
    if (!trim(joined).empty()) visit(first, trim(joined));
    joined.clear();
    first = number + 1;
  }
}

ConfigLine parse_line(std::string_view line, std::string place) {
  return Scanner(line, std::move(place), false).scan();
}

ConfigLine parse_parameters(std::string_view text, std::string place) {
  return Scanner(text, std::move(place), true).scan();
}

}  // namespace fabric
