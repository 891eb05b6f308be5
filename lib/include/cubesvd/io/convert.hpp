#pragma once

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/io/input_options.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd {

/// Writes data in any format that `read_dataset` reads. A table has a row per entry. In an
/// array, the cells that partial data leaves out are NaN.
/// @throws InvalidArgument if the format is automatic, or Matrix Market and the order is not 2.
/// @throws LimitExceeded if an array would be over the memory budget.
void write_dataset(const Sink& sink, const Dataset& data, Format format,
                   const Context& context = {});

/// Whether the format holds these labels. If it does not, it holds their positions from 1.
[[nodiscard]] bool keeps_labels(const Vocabulary& labels, Format format);

/// CSV with each label's position from 1, which can be read back as display names.
void write_label_positions(const Sink& sink, const Vocabulary& labels);
/// Whether there is such a file at `path`.
[[nodiscard]] bool holds_label_positions(const std::string& path);

}  // namespace cubesvd
