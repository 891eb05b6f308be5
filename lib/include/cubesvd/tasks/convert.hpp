#pragma once

#include "cubesvd/base/report.hpp"
#include "cubesvd/io/convert.hpp"

namespace cubesvd {

/// The format that is asked for, or else the one that the name tells.
/// @throws InvalidArgument if neither does.
[[nodiscard]] Format output_format(const std::string& path, Format asked = Format::automatic);

/// The file that holds `data`, and after it one for each mode whose labels the format cannot hold.
[[nodiscard]] Result<Outputs> convert(const std::shared_ptr<const Dataset>& data,
                                      const std::string& path, Format format,
                                      const Context& context = {});

}  // namespace cubesvd
