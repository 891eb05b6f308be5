#pragma once

#include "cubesvd/base/error.hpp"
#include "cubesvd/eval/split.hpp"
#include "cubesvd/io/input_options.hpp"

// What the kinds of evaluation share.
namespace cubesvd {

inline constexpr const char* kTestFileSplit = "test file";

inline void require_test_or_splits(bool has_test, std::span<const SplitKind> splits) {
  if (has_test != splits.empty())
    throw InvalidArgument("give either `test=FILE` or `split=random|temporal|last-post`");
}

/// `reading` for test data, of which nothing may be dropped or rescaled.
[[nodiscard]] inline InputOptions for_test_data(InputOptions reading) {
  reading.top = reading.core = std::nullopt;
  reading.names.clear();
  reading.weight.reset();
  reading.standardize.reset();
  return reading;
}

}  // namespace cubesvd
