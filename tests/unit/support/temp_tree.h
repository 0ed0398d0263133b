#pragma once

#include <string>
#include <string_view>

namespace fabric::test {

// A temporary folder that is removed with its owner. Paths are relative to it, and missing parent
// folders are made.
class TempTree {
 public:
  TempTree();
  TempTree(const TempTree&) = delete;
  TempTree& operator=(const TempTree&) = delete;
  ~TempTree();

  const std::string& root() const { return root_; }
  std::string path(const std::string& name) const { return root_ + "/" + name; }

  void folder(const std::string& name) const;
  void file(const std::string& name, std::string_view content) const;
  void link(const std::string& name, const std::string& target) const;
  void remove(const std::string& name) const;

 private:
  void make_parents(const std::string& name) const;

  std::string root_;
};

}  // namespace fabric::test
