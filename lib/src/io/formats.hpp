#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "io/files/text_stream.hpp"
#include "io/tensors/indexed_entries.hpp"

namespace cubesvd {

/// A file format that holds a whole tensor. Exactly one of `read_text` and `read_bytes` is set.
struct TensorFormat {
  Format format;
  std::vector<std::string_view> extensions;
  /// Whether these first bytes identify the format, whatever the file's name. May be null.
  bool (*has_signature)(std::string_view start);
  RawTensor (*read_text)(TextStream& text, const InputOptions& options, const Context& context);
  DenseTensor (*read_bytes)(ByteSource& file, const Context& context) = nullptr;
};

[[nodiscard]] std::span<const TensorFormat> tensor_formats();

}  // namespace cubesvd
