#include "cli/json_document.h"

#include <algorithm>

namespace fabric {
namespace {

// sysfs holds bytes, not UTF-8, so each becomes the code point of its value.
void encode_texts(Json& value) {
  if (value.is_structured()) std::for_each(value.begin(), value.end(), encode_texts);
  if (!value.is_string()) return;
  const std::string& bytes = value.get_ref<const std::string&>();
  if (!bytes.empty() && std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }))
    return;
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  value = text.empty() ? Json() : Json(text);
}

}  // namespace

Json joined(std::initializer_list<Json> objects) {
  Json whole;
  for (const Json& object : objects) whole.update(object);
  return whole;
}

std::string document(const Json& fields) {
  Json top = joined({{{"schema", 1}}, fields});
  encode_texts(top);
  return top.dump(2, ' ', /*ensure_ascii=*/true) + "\n";
}

StreamedDocument::StreamedDocument(Console& console, const Json& fields, const std::string& list)
    : console_(console) {
  const std::string whole = document(joined({fields, {{list, Json::array()}}}));
  console_.out += whole.substr(0, whole.rfind(']'));
}

void StreamedDocument::add(Json item) {
  encode_texts(item);
  console_.out += is_empty_ ? "\n    " : ",\n    ";
  console_.out += item.dump(-1, ' ', /*ensure_ascii=*/true);
  is_empty_ = false;
  console_.pass_on();
}

void StreamedDocument::finish() { console_.out += is_empty_ ? "]\n}\n" : "\n  ]\n}\n"; }

}  // namespace fabric
