#pragma once

#include "io/files/input_file.hpp"

namespace cubesvd {

/// @throws DataError, with the format's name and the way out, if the file is of a known binary one.
void refuse_foreign_format(const InputFile& file);

}  // namespace cubesvd
