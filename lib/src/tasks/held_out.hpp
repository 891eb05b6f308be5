#pragma once

#include <functional>

#include "cubesvd/tasks/evaluate.hpp"

// What every evaluation shares: reading the rows, and splitting them into training and test sets.
namespace cubesvd {

/// Which rows to hold out, if there is no test data.
struct SplitPlan {
  /// @throws InvalidArgument unless there is either test data or something to hold out.
  SplitPlan(std::vector<SplitKind> asked, std::optional<std::string> cut_time, bool has_test);

  std::vector<SplitKind> kinds;
  std::optional<std::string> cut;
};

/// Receives the training and test sets, and the kind of split unless the user supplied the test
/// set.
using TakeSplit = std::function<void(const Split&, std::optional<SplitKind>)>;

/// The rows that a split holds out, in the words of a report.
[[nodiscard]] std::string split_name(std::optional<SplitKind> kind);

/// Calls `take` with each split of the plan, and returns the notices.
/// @param options the split options; the plan overrides their kind and cut.
[[nodiscard]] Report for_each_split(const Dataset& data, const SplitPlan& plan,
                                    SplitOptions options, const Context& context,
                                    const TakeSplit& take);

/// Returns `reading`, adjusted for rows that are yet to be split: weighting and standardising are
/// put off, so that they can be fitted to the training rows alone.
[[nodiscard]] InputOptions before_splitting(InputOptions reading);

/// Fits the weights and scales of `reading` to the training data, and applies them to it.
[[nodiscard]] Result<Split> with_scaled_training(Split split_data, const InputOptions& reading,
                                                 const Context& context);

/// The number of rows that the data was made from.
[[nodiscard]] Count row_count(const Dataset& data);

}  // namespace cubesvd
