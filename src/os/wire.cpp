#include "os/wire.h"

#include <array>

#include "os/error.h"

namespace fabric {
namespace {

constexpr size_t kChecksumSize = 4;

// zlib has this, but every step would pay to load it.
uint32_t crc32(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      uint32_t value = byte;
      for (int bit = 0; bit < 8; ++bit) value = (value >> 1) ^ ((value & 1) != 0 ? 0xedb88320 : 0);
      table[byte] = value;
    }
    return table;
  }();
  uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) crc = kTable[(crc ^ byte) & 0xff] ^ (crc >> 8);
  return ~crc;
}

uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

}  // namespace

WireWriter::WireWriter(const WireFormat& format) {
  bytes_.reserve(80);
  bytes_ += format.tag;
  u8(format.version);
}

void WireWriter::put(uint64_t value, size_t size) {
  while (size-- > 0) bytes_ += static_cast<char>(value >> (8 * size));
}

void WireWriter::text(std::string_view value) {
  u32(value.size());
  bytes_ += value;
}

void WireWriter::numbers(const std::vector<uint32_t>& values) {
  u32(values.size());
  for (const uint32_t value : values) u32(value);
}

std::string WireWriter::finish() && {
  u32(crc32(bytes_));
  return std::move(bytes_);
}

WireReader::WireReader(const WireFormat& format, std::string_view bytes) : format_(format) {
  if (bytes.size() < kChecksumSize) reject();
  rest_ = bytes.substr(0, bytes.size() - kChecksumSize);
  if (crc32(rest_) != big_endian(bytes.substr(rest_.size()))) reject();
  if (take(format.tag.size()) != format.tag) reject();
  const uint8_t version = u8();
  if (version == 0) reject();
  if (version > format.version) {
    throw Error(std::string(format.description) + " has format " + std::to_string(version) +
                " but this slurm-fabric reads only up to " + std::to_string(format.version) +
                "; upgrade slurm-fabric on this host");
  }
}

void WireReader::reject() const { throw Error(std::string(format_.description) + " is damaged"); }

std::string_view WireReader::take(size_t size) {
  if (size > rest_.size()) reject();
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

uint64_t WireReader::get(size_t size) { return big_endian(take(size)); }

uint32_t WireReader::count() {
  const uint32_t length = u32();
  if (length > rest_.size()) reject();
  return length;
}

std::vector<uint32_t> WireReader::numbers() {
  std::vector<uint32_t> values(count());
  for (uint32_t& value : values) value = u32();
  return values;
}

void WireReader::finish() const {
  if (!rest_.empty()) reject();
}

}  // namespace fabric
