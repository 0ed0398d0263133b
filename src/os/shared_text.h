#pragma once

#include <string>
#include <string_view>

namespace fabric {

// A short text that children see even when it is set after they were forked.
class SharedText {
 public:
  SharedText();
  SharedText(const SharedText&) = delete;
  SharedText& operator=(const SharedText&) = delete;
  ~SharedText();

  void set(std::string_view text);
  std::string get() const { return bytes_; }

 private:
  char* bytes_;
};

}  // namespace fabric
