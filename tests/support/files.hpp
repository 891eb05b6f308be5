#pragma once

#include <string>

#include "bench/harness/process.hpp"
#include "cubesvd/io/read.hpp"

namespace cubesvd::test {

using app::read_whole_file;

/// A fixture with a folder of its own.
struct Files {
  /// Returns the path. A name that ends in ".gz" is compressed.
  std::string write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] Result<Dataset> read(std::string_view bytes, const InputOptions& options = {},
                                     const std::string& name = "in.csv") const;
  /// The cells of a file or folder in `folder`, as CSV lines with a space between them.
  [[nodiscard]] std::string cells_in(const std::string& name,
                                     const InputOptions& options = {}) const;
  /// The same for these bytes.
  [[nodiscard]] std::string cells_of(std::string_view bytes, const InputOptions& options = {},
                                     const std::string& name = "in.csv") const;
  [[nodiscard]] std::string path(const std::string& name) const { return folder / name; }
  [[nodiscard]] Count file_count() const;

  app::ScratchFolder folder;
};

/// A path in the folder that `CUBESVD_SHARED` names. Without it the process exits as skipped.
[[nodiscard]] std::string shared_file(const std::string& name);

/// The path of a model that an earlier release saved, such as "v1" and "hosvd".
[[nodiscard]] std::string stored_model(const std::string& version, const std::string& kind);

/// Ends the process with the status that CTest reports as a skip.
[[noreturn]] void skip_suite(const std::string& reason);

/// Runs a Python program with NumPy, and returns what it prints. Without them it skips the suite.
[[nodiscard]] std::string run_numpy(const std::string& program,
                                    const std::vector<std::string>& arguments);

}  // namespace cubesvd::test
