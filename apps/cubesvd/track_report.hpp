#pragma once

#include "common/json.hpp"
#include "cubesvd/analysis/tracking.hpp"
#include "cubesvd/data/vocabulary.hpp"

namespace cubesvd::app {

/// The result of `track`, and its three forms.
struct TrackReport {
  const Vocabularies& modes;
  const TrackOptions& options;
  const Tracking& tracking;

  [[nodiscard]] Json json() const;
  void print_tables() const;
  [[nodiscard]] std::string page() const;
};

}  // namespace cubesvd::app
