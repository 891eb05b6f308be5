#pragma once

#include "cubesvd/data/dataset_builder.hpp"
#include "io/column_plan.hpp"
#include "io/time_parser.hpp"

namespace cubesvd {

/// Turns the records of one or more sources into one data set.
class RecordReader {
 public:
  RecordReader(const InputOptions& options, const Context& context)
      : options_(options), context_(context), times_(options.columns.time_format) {}

  void read(RecordSource& source);
  [[nodiscard]] Result<Dataset> finish() &&;

 private:
  const InputOptions& options_;
  const Context& context_;
  TimeParser times_;
  std::optional<DatasetBuilder> builder_;
  std::string source_name_;
  std::vector<std::string> notices_;
};

}  // namespace cubesvd
