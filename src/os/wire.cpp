#include "os/wire.h"

#include <endian.h>

#include <array>
#include <utility>

#include "os/error.h"

namespace fabric {
namespace {

constexpr size_t kChecksumSize = 4;

// Row N has what a byte adds to the CRC when N more bytes follow it.
constexpr auto kCrcTable = [] {
  std::array<std::array<uint32_t, 256>, 8> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t value = byte;
    for (auto& row : table) {
      for (int bit = 0; bit < 8; ++bit) value = (value >> 1) ^ ((value & 1) != 0 ? 0xedb88320 : 0);
      row[byte] = value;
    }
  }
  return table;
}();

// zlib has this, but every step would pay to load it. It takes eight bytes at a time because it
// runs under slurmctld's job lock.
uint32_t crc32(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const uint64_t before = std::exchange(crc, 0);
#pragma GCC unroll 8
    for (size_t at = 0; at < 8; ++at)
      crc ^= kCrcTable[7 - at][(bytes[at] ^ before >> 8 * at) & 0xff];
  }
  for (const char byte : bytes) crc = kCrcTable[0][(crc ^ byte) & 0xff] ^ (crc >> 8);
  return ~crc;
}

uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

}  // namespace

uint32_t checksum_of(std::string_view bytes) { return crc32(bytes); }

WireWriter::WireWriter(const WireFormat& format, uint8_t version) {
  bytes_.reserve(80);
  bytes_ += format.tag;
  u8(version);
}

void WireWriter::put(uint64_t value, size_t size) {
  const uint64_t ordered = htobe64(value);
  bytes_.append(reinterpret_cast<const char*>(&ordered) + sizeof ordered - size, size);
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
  version_ = u8();
  if (version_ == 0) reject();
  if (version_ > format.newest_version) {
    throw Error(std::string(format.description) + " has format " + std::to_string(version_) +
                " but this slurm-fabric reads only up to " + std::to_string(format.newest_version) +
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

void WireReader::numbers(std::vector<uint32_t>& values) {
  values.resize(count());
  for (uint32_t& value : values) value = u32();
}

void WireReader::finish() const {
  if (!rest_.empty()) reject();
}

}  // namespace fabric
