// What all JSON documents have in common.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "cli/console.h"

namespace fabric {

using Json = nlohmann::ordered_json;

Json joined(std::initializer_list<Json> objects);
// With the schema's number. An empty text is unknown, and becomes null.
std::string document(const Json& fields);

template <typename Value>
Json known(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Items, typename Describe>
Json each(const Items& items, Describe describe) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}

// A document whose last list may be too long to keep. Each of its items is on a line.
class StreamedDocument {
 public:
  StreamedDocument(Console& console, const Json& fields, const std::string& list);
  void add(Json item);
  void finish();

 private:
  Console& console_;
  bool is_empty_ = true;
};

}  // namespace fabric
