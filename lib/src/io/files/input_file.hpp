#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/byte_source.hpp"
#include "io/files/decompressor.hpp"

namespace cubesvd {

/// The bytes of a file or of standard input, unpacked if they are compressed.
class InputFile final : public ByteSource {
 public:
  /// @throws IoError
  explicit InputFile(const std::string& path);

  /// The bytes from `begin` up to `end` of a regular file that is not compressed.
  InputFile(const std::string& path, Count begin, Count end);

  /// Whether this is a regular, uncompressed file, of which a range of bytes can be read.
  [[nodiscard]] bool is_seekable() const { return size_on_disk_ > 0 && !decompressor_; }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] double most_bytes() const override;
  Count read(std::span<char> into) override { return read(into, 1); }
  /// @param parts how many threads may copy from a file on disk.
  Count read(std::span<char> into, Count parts);

  /// The first bytes, up to 4 KiB, whatever has been read since.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// The fraction of the file that has been read, from 0 to 1. It stays 0 for a pipe.
  [[nodiscard]] double share_read() const;

 private:
  /// Reads bytes as they are stored, without unpacking them.
  Count read_stored(std::span<char> into, Count parts = 1);
  Count read_in_parallel(std::span<char> into, Count parts);
  Count read_unpacked(std::span<char> into);
  /// Reads more compressed bytes if `pending_` is empty. Returns false at the end of the file.
  bool refill_pending();
  [[noreturn]] void fail(std::string_view cause) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<char> packed_;
  /// The part of `packed_` that is not yet unpacked.
  std::span<char> pending_;
  bool is_between_streams_ = false;
  Count bytes_read_ = 0;
  /// 0 if it is not known.
  Count size_on_disk_ = 0;
  std::string head_;
  /// How many bytes of `head_` have been returned by `read`.
  Count head_read_ = 0;
  Count bytes_left_ = ~Count{0};
};

}  // namespace cubesvd
