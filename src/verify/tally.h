// What one check of `sfabric verify` has found on each node, and what that comes to.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace fabric {

enum class Verdict { passed, failed, skipped };

struct CheckResult {
  std::string id;
  Verdict verdict = Verdict::skipped;
  bool applies = true;  // to this hardware
  std::string nodes;    // those that the verdict is about, as a host list
  std::string detail;
};

class Tally {
 public:
  void pass(const std::string& node, const std::string& text) { passed_[text].insert(node); }
  void fail(const std::string& node, const std::string& text) { failed_[text].insert(node); }
  void skip(const std::string& node, const std::string& text) { skipped_[text].insert(node); }
  // For a node that lacks what the check is about.
  void leave_out(const std::string& node, const std::string& text) { absent_[text].insert(node); }

  // One failure outweighs the rest, and one skip outweighs the passes.
  CheckResult result(const std::string& id) const;

 private:
  using NodesByText = std::map<std::string, std::set<std::string>>;
  NodesByText passed_, failed_, skipped_, absent_;
};

const char* verdict_name(Verdict verdict);
// "ok", "incomplete" or "failed".
std::string overall_status(const std::vector<CheckResult>& results);

}  // namespace fabric
