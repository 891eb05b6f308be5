#pragma once

#include <zlib.h>

#include <memory>
#include <string>
#include <string_view>

#include "io/files/byte_source.hpp"

namespace cubesvd {

/// The bytes of a file or of standard input, unpacked if they are gzipped.
class InputFile final : public ByteSource {
 public:
  /// @throws IoError
  explicit InputFile(const std::string& path);

  /// The bytes from `begin` up to `end` of a regular file that is not gzipped.
  InputFile(const std::string& path, Count begin, Count end);

  /// Whether it is such a file.
  [[nodiscard]] bool is_seekable() const { return size_on_disk_ > 0 && gzdirect(file_.get()) != 0; }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] double most_bytes() const override;
  Count read(std::span<char> into) override;

  /// The first bytes, up to 4 KiB, whatever has been read since.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// From 0 to 1. It stays 0 for a pipe.
  [[nodiscard]] double share_read() const;

 private:
  Count read_file(std::span<char> into);

  std::string name_;
  std::unique_ptr<gzFile_s, decltype(&gzclose_r)> file_{nullptr, &gzclose_r};
  /// 0 if it is not known.
  Count size_on_disk_ = 0;
  std::string head_;
  Count head_read_ = 0;
  Count bytes_left_ = ~Count{0};
};

}  // namespace cubesvd
