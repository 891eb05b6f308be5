#pragma once

#include <string>

#include "cubesvd/model/model.hpp"

// docs/reference/model-file.md describes the format.
namespace cubesvd {

inline constexpr int kModelFormatVersion = 3;

/// Equal models give equal bytes. Saving is atomic: an existing file at `path` stays intact until
/// the new one is on disk. If the model's Sources are private, only the file's owner may read it.
/// @throws InvalidArgument if the file there is not a model.
/// @throws IoError
void save_model(const Model& model, const std::string& path, const Context& context = {});

/// @throws IoError if the file cannot be read.
/// @throws DataError if it is truncated, corrupt, inconsistent, or from a newer release.
/// @throws LimitExceeded if it is over the memory budget.
[[nodiscard]] Model load_model(const std::string& path, const Context& context = {});

/// As `load_model`, but the indexes that answer questions are not built yet. They take most of the
/// time to load and most of the memory, and changing a model or saving it needs none of them.
[[nodiscard]] Model load_model_without_indexes(const std::string& path,
                                               const Context& context = {});

/// As `load_model`, but with the labels and the factors alone, and without any rows.
[[nodiscard]] Model load_decomposition(const std::string& path, const Context& context = {});

/// Whether `path` is a zip archive with a manifest.
[[nodiscard]] bool is_model_file(const std::string& path);

/// `save_model` checks this too. Call it first to fail before the work is done.
/// @throws InvalidArgument if there is a file that is not a model, such as the data.
void require_replaceable_by_model(const std::string& path);

}  // namespace cubesvd
