#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace cubesvd {

/// Unpacks the streams of one compressed file, one after another.
class Decompressor {
 public:
  enum class Status { going, stream_end, corrupt };

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  [[nodiscard]] virtual std::string_view format() const = 0;
  /// Unpacks what it can, and moves both spans past the bytes used. A stream's checksum is
  /// verified at its end, and the next call starts another.
  virtual Status unpack(std::span<char>& from, std::span<char>& into) = 0;
};

/// For a file that starts so: one for gzip, bzip2, xz or zstd, or else null.
[[nodiscard]] std::unique_ptr<Decompressor> decompressor_for(std::string_view head);

/// Whether a file's extension, with its dot, is that of one of those.
[[nodiscard]] inline bool names_compression(std::string_view extension) {
  return extension == ".gz" || extension == ".bz2" || extension == ".xz" || extension == ".zst";
}

}  // namespace cubesvd
