#pragma once

#include <zip.h>

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "cubesvd/base/context.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"
#include "io/files/atomic_file.hpp"

// The zip archive that holds a model: texts, and arrays in .npy files.
namespace cubesvd {

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

enum class Compression { none, deflate };

/// Members have no dates, so equal models give equal bytes. Doubles are not compressed, since that
/// would gain little.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(const std::string& path);

  void add_text(const std::string& name, std::string text);
  /// `values` is borrowed until `commit`.
  void add_array(const std::string& name, const Shape& shape, std::span<const double> values);
  void add_indices(const std::string& name, std::span<const Index> indices,
                   Compression compression = Compression::none);
  void commit(bool is_private, const Context& context);

 private:
  void add(const std::string& name, std::string head, std::string_view borrowed,
           Compression compression = Compression::none);
  [[noreturn]] void fail() const;

  std::string path_;
  AtomicFile file_;
  std::deque<std::string> owned_;
  ZipHandle zip_;
};

/// Each member is checked against its CRC. A fault throws a DataError whose message does not name
/// the archive's file.
class ArchiveReader {
 public:
  ArchiveReader(const std::string& path, Context context);

  [[nodiscard]] std::string text(const std::string& name);
  /// Every value is finite.
  [[nodiscard]] DenseTensor array(const std::string& name);
  [[nodiscard]] Buffer<Index> indices(const std::string& name);

 private:
  /// Counts `bytes` against the memory budget, on top of all earlier members.
  void reserve(double bytes);

  Context context_;
  ZipHandle zip_;
  double reserved_ = 0;
};

}  // namespace cubesvd
