#include "cli/archive.h"

#define ZLIB_CONST
#include <zlib.h>

#include <cstdio>
#include <numeric>

#include "os/error.h"

namespace fabric {
namespace {

constexpr size_t kBlock = 512;
constexpr size_t kNameSize = 100;
constexpr time_t kTime = 946684800;  // tar warns of files from 1970

enum Offset : size_t {
  kMode = 100,
  kOwner = 108,
  kGroup = 116,
  kSize = 124,
  kModified = 136,
  kChecksum = 148,
  kType = 156,
  kTarget = 157,
  kMagic = 257,
};

void add_member(std::string& tar, char type, const std::string& name, const std::string& target,
                const std::string& data) {
  std::string header(kBlock, '\0');
  const auto put_octal = [&](Offset at, int digits, unsigned long value) {
    char text[24];
    header.replace(at, digits, text, snprintf(text, sizeof text, "%0*lo", digits, value));
  };
  name.copy(header.data(), kNameSize);
  target.copy(&header[kTarget], kNameSize);
  put_octal(kMode, 7, type == '0' ? 0644 : 0755);
  put_octal(kOwner, 7, 0);
  put_octal(kGroup, 7, 0);
  put_octal(kSize, 11, data.size());
  put_octal(kModified, 11, kTime);
  header[kType] = type;
  header.replace(kMagic, 7, "ustar  ");
  header.replace(kChecksum, 8, 8, ' ');
  const auto add_byte = [](unsigned long sum, unsigned char byte) { return sum + byte; };
  put_octal(kChecksum, 7, std::accumulate(header.begin(), header.end(), 0UL, add_byte));

  tar += header;
  tar += data;
  tar.append((kBlock - data.size() % kBlock) % kBlock, '\0');
}

// What does not fit in a header goes before it, in a member of its own.
void add_if_long(std::string& tar, char type, const std::string& text) {
  if (text.size() >= kNameSize) add_member(tar, type, "././@LongLink", "", text + '\0');
}

}  // namespace

std::string to_tar(const Recording& recording) {
  using Kind = RecordedEntry::Kind;
  std::string tar;
  for (const auto& [path, entry] : recording) {
    const std::string name = path.substr(1) + (entry.kind == Kind::folder ? "/" : "");
    const bool link = entry.kind == Kind::link;
    if (link) add_if_long(tar, 'K', entry.content);
    add_if_long(tar, 'L', name);
    if (link) {
      add_member(tar, '2', name, entry.content, "");
    } else {
      add_member(tar, entry.kind == Kind::folder ? '5' : '0', name, "", entry.content);
    }
  }
  return tar.append(2 * kBlock, '\0');
}

std::string to_gzip(const std::string& bytes) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  int result = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                            Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  if (result == Z_OK) result = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (result != Z_STREAM_END || stream.total_in != bytes.size()) {
    throw Error("cannot compress the archive; give a name that ends in .tar");
  }
  return packed;
}

}  // namespace fabric
