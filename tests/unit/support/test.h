// Check for C++: cases register themselves, and values are compared and shown by type.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace fabric::test {

struct Case {
  Case(const char* name, void (*body)(), const char* file, int line) noexcept;
  const char* name;
  void (*body)();
  const char* file;
  int line;
  Case* next = nullptr;
};

[[noreturn]] void fail(const char* file, int line, const std::string& message);
// Ends the case as skipped, with the reason in its TAP line.
[[noreturn]] void skip(const std::string& reason);

// Under an emulator or ThreadSanitizer, more rounds would find only what they find without.
unsigned rounds(unsigned usual);

// The text of the exception that the body throws, or "(nothing was thrown)".
std::string error_of(const std::function<void()>& body);

template <typename T>
std::string show(const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    return '"' + std::string(value) + '"';
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<long long>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? show(*value) : "nothing";
  } else if constexpr (requires { value.begin(); }) {
    std::string text = "{";
    for (const auto& element : value) text += (text.size() > 1 ? ", " : "") + show(element);
    return text + "}";
  } else {
    return "(a value)";
  }
}

// `wanted` takes the type of `actual`, so literals and braced lists need no cast.
template <typename T>
void expect_equal(const char* file, int line, const char* what, const T& actual,
                  const std::type_identity_t<T>& wanted) {
  static_assert(!std::is_pointer_v<T>, "compare strings, not pointers");
  if (actual == wanted) return;
  fail(file, line, std::string(what) + " is " + show(actual) + ", not " + show(wanted));
}

void expect_contains(const char* file, int line, std::string_view text, std::string_view part);

}  // namespace fabric::test

#define TEST(name)                                                        \
  static void name();                                                     \
  static fabric::test::Case name##_case(#name, name, __FILE__, __LINE__); \
  static void name()

#define EXPECT(condition) \
  ((condition) ? void() : fabric::test::fail(__FILE__, __LINE__, "not true: " #condition))
#define EXPECT_EQ(actual, ...) \
  fabric::test::expect_equal(__FILE__, __LINE__, #actual, (actual), __VA_ARGS__)
#define EXPECT_CONTAINS(text, part) fabric::test::expect_contains(__FILE__, __LINE__, text, part)
#define EXPECT_ERROR(statement, part) \
  EXPECT_CONTAINS(fabric::test::error_of([&] { (void)(statement); }), part)
