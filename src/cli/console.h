#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

enum class Tone { plain, heading, good, warning, bad };

// What a command prints. It is gathered, so that a failure leaves no half of a document.
struct Console {
  bool colour = false;
  bool terminal = false;
  std::string out;
  std::string err;
  FILE* stream = nullptr;  // where the output will go

  std::string paint(Tone tone, std::string_view text) const;
  void note(std::string_view text);
  // For output that may be too long to gather, or slow to come.
  void pass_on(size_t least = 1 << 16);
};

struct Cell {
  Cell(std::string content, Tone shade = Tone::plain) : text(std::move(content)), tone(shade) {}
  std::string text;
  Tone tone;
};
using Row = std::vector<Cell>;

// Aligned columns, set off from earlier output. Empty cells show a dash, and a column that has
// nothing else is left out, as is a table without rows.
void print_table(Console& console, const std::vector<std::string>& headings,
                 const std::vector<Row>& rows);

}  // namespace fabric
