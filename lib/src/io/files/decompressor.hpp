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
  /// Unpacks as much as possible, and advances both spans past the bytes used. At the end of a
  /// stream its checksum is verified, and the next call starts a new stream.
  virtual Status unpack(std::span<char>& from, std::span<char>& into) = 0;
};

/// The decompressor for a file whose first bytes are `head`. Null unless the file is gzip, bzip2,
/// xz or zstd.
[[nodiscard]] std::unique_ptr<Decompressor> decompressor_for(std::string_view head);

/// Whether a file extension, with its dot, is that of a supported compression format.
[[nodiscard]] inline bool names_compression(std::string_view extension) {
  return extension == ".gz" || extension == ".bz2" || extension == ".xz" || extension == ".zst";
}

}  // namespace cubesvd
