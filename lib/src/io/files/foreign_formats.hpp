#pragma once

#include "io/files/input_file.hpp"

namespace cubesvd {

/// @throws DataError if the file has a known binary format that cannot be read. The message names
/// the format, and says what to do.
void refuse_foreign_format(const InputFile& file);

}  // namespace cubesvd
