#include "cli/console.h"

#include <algorithm>

#include "os/error.h"
#include "os/text.h"

namespace fabric {
namespace {

void print_row(Console& console, const Row& row, const std::vector<size_t>& widths) {
  size_t end = row.size();
  while (end > 0 && row[end - 1].text.empty()) --end;
  size_t padding = 0;
  for (size_t column = 0; column < end; ++column) {
    if (widths[column] == 0) continue;
    const std::string text = row[column].text.empty() ? "-" : printable(row[column].text);
    console.out += std::string(padding, ' ') + console.paint(row[column].tone, text);
    padding = widths[column] - text.size() + 2;
  }
  console.out += '\n';
}

}  // namespace

std::string Console::paint(Tone tone, std::string_view text) const {
  constexpr const char* kCodes[] = {"", "1", "32", "33", "31"};
  if (!colour || tone == Tone::plain) return std::string(text);
  return std::string("\033[") + kCodes[static_cast<int>(tone)] + "m" + std::string(text) +
         "\033[0m";
}

void Console::note(std::string_view text) { err += "sfabric: " + printable(text) + "\n"; }

void Console::pass_on(size_t least) {
  if (stream == nullptr || out.size() < least) return;
  if (fwrite(out.data(), 1, out.size(), stream) != out.size() || fflush(stream) != 0)
    check_call(-1, "write the output");
  out.clear();
}

void print_table(Console& console, const std::vector<std::string>& headings,
                 const std::vector<Row>& rows) {
  if (rows.empty()) return;
  std::vector<size_t> widths(headings.size());
  for (const Row& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], printable(row[column].text).size());
    }
  }
  Row top;
  for (size_t column = 0; column < headings.size(); ++column) {
    if (widths[column] > 0) widths[column] = std::max(widths[column], headings[column].size());
    top.emplace_back(headings[column], Tone::heading);
  }

  if (!console.out.empty()) console.out += '\n';
  print_row(console, top, widths);
  for (const Row& row : rows) print_row(console, row, widths);
}

}  // namespace fabric
