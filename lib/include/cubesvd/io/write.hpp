#pragma once

#include "cubesvd/data/vocabulary.hpp"
#include "cubesvd/io/output_file.hpp"
#include "cubesvd/linalg/matrix.hpp"
#include "cubesvd/tensor/dense_tensor.hpp"

// Numbers are written with the fewest digits that read back exactly.
namespace cubesvd {

/// NumPy's format, as doubles in C order.
void write_npy(const Sink& sink, const DenseTensor& x);
void write_npy(const Sink& sink, const Matrix& matrix);

/// CSV with a row per label and a column per component.
/// @throws InvalidArgument unless each row has a label.
void write_factor_csv(const Sink& sink, const Vocabulary& labels, const Matrix& factor);

/// CSV with a row per cell: its labels, then its value.
/// @throws InvalidArgument unless each index has a label.
void write_cells_csv(const Sink& sink, const Vocabularies& modes, const DenseTensor& x);

}  // namespace cubesvd
