#pragma once

#include <string>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/record_source.hpp"

// docs/formats.md describes what is read. Each function throws IoError if the input cannot be
// read, DataError with the place and cause if its content is wrong, InvalidArgument if the
// options do not suit it, and LimitExceeded if it is over the memory budget.
namespace cubesvd {

/// Reads a file, gzipped or not, a folder of documents, or standard input if `path` is "-".
[[nodiscard]] Result<Dataset> read_dataset(const std::string& path,
                                           const InputOptions& options = {},
                                           const Context& context = {});

/// Reads a file as user x item x tag, with its times if it has any: what `train` takes.
[[nodiscard]] Result<Dataset> read_taggings(const std::string& path, InputOptions options = {},
                                            const Context& context = {});

/// Reads several tables, or several files of coordinates, as one.
[[nodiscard]] Result<Dataset> read_dataset(std::span<const std::string> paths,
                                           const InputOptions& options = {},
                                           const Context& context = {});

/// What the extension says, under any ".gz". It is `automatic` if there is none.
[[nodiscard]] Format format_by_name(const std::string& path);

/// A whole text file, as UTF-8.
[[nodiscard]] std::string read_text(const std::string& path, const std::string& encoding = {},
                                    const Context& context = {});

/// Reads the records of any source.
[[nodiscard]] Result<Dataset> read_dataset(RecordSource& source, const InputOptions& options = {},
                                           const Context& context = {});

/// The records of a table, read as `options.table` and `options.encoding` say.
/// @param is_header if given, rows above the first that passes it are titles.
[[nodiscard]] std::unique_ptr<RecordSource> open_table(const std::string& path,
                                                       const InputOptions& options = {},
                                                       const HeaderTest& is_header = {},
                                                       const Context& context = {});

}  // namespace cubesvd
