#include "cli/json.h"

#include "inventory/values.h"

namespace fabric {

void Json::break_line() {
  out_ += '\n';
  out_.append(depth_ * 2, ' ');
}

void Json::literal(std::string_view text) {
  if (!after_key_ && depth_ > 0) {
    if (!first_) out_ += ',';
    break_line();
  }
  out_ += text;
  first_ = after_key_ = false;
}

void Json::open(char bracket) {
  literal({&bracket, 1});
  ++depth_;
  first_ = true;
}

void Json::close(char bracket) {
  --depth_;
  if (!first_) break_line();
  out_ += bracket;
  first_ = false;
}

Json& Json::key(std::string_view name) {
  value(name);
  out_ += ": ";
  after_key_ = true;
  return *this;
}

// sysfs holds bytes, not UTF-8, so each is written as the code point of its value.
void Json::value(std::string_view text) {
  if (text.empty()) return null();
  literal("\"");
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte > '~') {
      out_ += "\\u" + to_hex(byte, 4);
      continue;
    }
    if (byte == '"' || byte == '\\') out_ += '\\';
    out_ += static_cast<char>(byte);
  }
  out_ += '"';
}

}  // namespace fabric
