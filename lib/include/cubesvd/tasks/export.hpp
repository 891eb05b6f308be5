#pragma once

#include "cubesvd/io/output_file.hpp"
#include "cubesvd/model/model.hpp"

namespace cubesvd {

struct ExportOptions {
  /// Only this mode's factor.
  std::optional<ModeRef> mode;
  /// NumPy arrays or labelled CSV. If not given, arrays where `path` ends in ".npy".
  std::optional<bool> as_arrays;
  /// A .csv or .npy file, "-", or a folder for each factor, the core and the singular values.
  std::string path = "-";
};

/// The files that hold a model's factors. They borrow the model. A folder for them is made now.
/// @throws InvalidArgument if one array would have to hold several factors.
[[nodiscard]] Outputs export_model(const Model& model, const ExportOptions& options = {});
void export_model(const Model&& temporary, const ExportOptions& options = {}) = delete;

}  // namespace cubesvd
