// The binary encoding of everything that the product stores: a four-letter tag, a version, the
// fields, and a CRC-32 of all those. Numbers are big-endian; a text or a list starts with its
// length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fabric {

struct WireFormat {
  std::string_view tag;
  uint8_t newest_version;
  std::string_view description;  // "the job's channel Grant", for errors
};

uint32_t checksum_of(std::string_view bytes);

class WireWriter {
 public:
  // Give the oldest version that can hold the value, so that hosts not yet upgraded can read it.
  WireWriter(const WireFormat& format, uint8_t version);

  void u8(uint8_t value) { put(value, 1); }
  void u32(uint32_t value) { put(value, 4); }
  void u64(uint64_t value) { put(value, 8); }
  void text(std::string_view value);
  void numbers(const std::vector<uint32_t>& values);
  std::string finish() &&;

 private:
  void put(uint64_t value, size_t size);

  std::string bytes_;
};

// Throws Error if the bytes are damaged or are of a later version than the format's.
class WireReader {
 public:
  WireReader(const WireFormat& format, std::string_view bytes);

  uint8_t version() const { return version_; }
  uint8_t u8() { return get(1); }
  uint32_t u32() { return get(4); }
  uint64_t u64() { return get(8); }
  std::string_view text() { return take(u32()); }
  void numbers(std::vector<uint32_t>& values);
  // The length of a list, which cannot exceed the bytes that are left.
  uint32_t count();
  void finish() const;

  [[noreturn]] void reject() const;

 private:
  std::string_view take(size_t size);
  uint64_t get(size_t size);

  const WireFormat& format_;
  std::string_view rest_;
  uint8_t version_ = 0;
};

}  // namespace fabric
