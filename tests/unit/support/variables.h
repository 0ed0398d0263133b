#pragma once

#include <map>

#include "families/environment.h"

namespace fabric::test {

struct Variables : Environment {
  std::optional<std::string> get(const std::string& name) const override {
    return values.contains(name) ? std::optional(values.at(name)) : std::nullopt;
  }
  void set(const std::string& name, const std::string& value) override { values[name] = value; }
  void unset(const std::string& name) override { values.erase(name); }

  std::map<std::string, std::string> values;
};

}  // namespace fabric::test
