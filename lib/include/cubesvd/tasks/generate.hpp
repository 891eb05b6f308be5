#pragma once

#include "cubesvd/data/generator.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd {

struct GeneratedFile {
  GeneratedSize size;
  Output output;
};

/// Synthetic taggings: indices if `path` ends in ".tns", and else labelled CSV.
/// @throws InvalidArgument if the size is out of range.
[[nodiscard]] GeneratedFile generate(const GeneratorOptions& options, const std::string& path,
                                     const Context& context = {});

}  // namespace cubesvd
