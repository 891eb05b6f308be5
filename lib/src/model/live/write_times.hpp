#pragma once

#include "cubesvd/model/model.hpp"

// The times that writes carry. All are Unix seconds.
namespace cubesvd {

[[nodiscard]] double unix_time_now();

/// How far the local clock of any zone may be from ours.
inline constexpr double kMostClockOffset = 86'400;

/// The time of the model's latest tagging, or nothing if the model has no times.
[[nodiscard]] std::optional<double> newest_time(const Model& trained);

/// A mistyped time would make its tagging the most recent one for good, or the oldest.
/// @param newest as `newest_time` gives it.
/// @throws InvalidArgument unless `time` could be that of a tagging.
void require_plausible_time(double time, std::optional<double> newest);

}  // namespace cubesvd
