#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd {

/// Writes data in any format that `read_dataset` reads. A table has a row per entry. In an
/// array, the cells that partial data leaves out are NaN.
/// @throws InvalidArgument if the format is `automatic` or `documents`, or if it is Matrix Market
/// and the data does not have 2 modes.
/// @throws LimitExceeded if an array would be over the memory budget.
void write_dataset(const Sink& sink, const Dataset& data, Format format,
                   const Context& context = {});

/// Whether the format can store these labels. If not, it stores their positions, counted from 1.
[[nodiscard]] bool keeps_labels(const Vocabulary& labels, Format format);

/// Writes CSV with each label and its position from 1. It can be read back as a file of display
/// names.
void write_label_positions(const Sink& sink, const Vocabulary& labels);
/// Whether the file at `path` looks like the output of `write_label_positions`.
[[nodiscard]] bool holds_label_positions(const std::string& path);

}  // namespace cubesvd
