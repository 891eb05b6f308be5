#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/io/convert.hpp"

namespace cubesvd {

/// Returns `asked`, or the format that the file's name implies if `asked` is `automatic`.
/// @throws InvalidArgument if neither gives a format.
[[nodiscard]] Format output_format(const std::string& path, Format asked = Format::automatic);

/// Returns the output that holds `data`, followed by a label file for each mode whose labels the
/// format cannot hold.
[[nodiscard]] Result<Outputs> convert(const std::shared_ptr<const Dataset>& data,
                                      const std::string& path, Format format,
                                      const Context& context = {});

}  // namespace cubesvd
