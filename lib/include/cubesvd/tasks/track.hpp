#pragma once

#include "cubesvd/analysis/tracking.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// A Tracking with the labels that its indices stand for.
struct LabelledTracking {
  Vocabularies modes;
  Mode over = 0;
  TrackOptions options;
  Tracking tracking;
};

/// Slides a window along a mode of labelled data.
/// @throws DataError unless that mode's labels are numbers or ISO dates.
[[nodiscard]] Result<LabelledTracking> track(Dataset data, TrackOptions options,
                                             const Context& context = {});

}  // namespace cubesvd
