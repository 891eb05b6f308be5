#pragma once

#include "cubesvd/io/output_file.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {

struct ExportOptions {
  /// Only this mode's factor.
  std::optional<ModeRef> mode;
  /// True for NumPy arrays, and false for labelled CSV. By default, arrays if `path` ends in
  /// ".npy".
  std::optional<bool> as_arrays;
  /// A .csv or .npy file, "-", or a folder. A folder gets a file for each factor, the core and the
  /// singular values.
  std::string path = "-";
};

/// Returns the outputs that hold a model's factors. They borrow the model. If they go to a folder,
/// this call creates it.
/// @throws InvalidArgument if one array would have to hold several factors.
[[nodiscard]] Outputs export_model(const Model& model, const ExportOptions& options = {});
void export_model(const Model&& temporary, const ExportOptions& options = {}) = delete;

}  // namespace cubesvd
