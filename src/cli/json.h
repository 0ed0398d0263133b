#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace fabric {

// Writes one indented JSON document. An empty string or optional is unknown, and becomes null.
class Json {
 public:
  explicit Json(std::string& out) : out_(out) {}

  // The top object, which starts with the version of its schema.
  template <typename Body>
  void document(Body body) {
    object([&] {
      field("schema", 1);
      body();
    });
    out_ += '\n';
  }

  template <typename Body>
  void object(Body body) {
    open('{');
    body();
    close('}');
  }

  // `write` gives one value for each item.
  template <typename Items, typename Write>
  void list(const Items& items, Write write) {
    open('[');
    for (const auto& item : items) write(item);
    close(']');
  }

  // `write` gives the fields of one object for each item.
  template <typename Items, typename Write>
  void objects(const Items& items, Write write) {
    list(items, [&](const auto& item) { object([&] { write(item); }); });
  }

  template <typename Items>
  void values(const Items& items) {
    list(items, [&](const auto& item) { value(item); });
  }

  Json& key(std::string_view name);

  template <typename T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }

  void null() { literal("null"); }
  void value(std::string_view text);

  template <std::integral T>
  void value(T number) {
    if constexpr (std::same_as<T, bool>) {
      literal(number ? "true" : "false");
    } else {
      literal(std::to_string(number));
    }
  }

  template <typename T>
  void value(const std::optional<T>& content) {
    content ? value(*content) : null();
  }

 private:
  void literal(std::string_view text);
  void open(char bracket);
  void close(char bracket);
  void break_line();

  std::string& out_;
  size_t depth_ = 0;
  bool first_ = true;
  bool after_key_ = false;
};

}  // namespace fabric
