#pragma once

#include "cubesvd/analysis/outliers.hpp"
#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/data/mode_ref.hpp"
#include "cubesvd/decomp/decompose.hpp"

// Window-based tensor analysis: how the components change along one mode, such as time.
namespace cubesvd {

struct TrackOptions {
  /// By name only where the data has labels.
  ModeRef over = 0;
  /// How many indices of that mode a window holds, and how far apart windows start.
  Index window = 1;
  Index step = 1;
  DecomposeOptions decomposition{.method = "cp", .ranks = {3}};
  /// How many indices each list holds.
  Count listed = 5;
};

/// For each mode, some of its indices.
using IndexLists = std::vector<Ranking>;

struct TrackedComponent {
  double weight = 0;
  /// One less the mean absolute cosine, over the other modes, with this component in the last
  /// window; and the same with it in the first.
  double drift = 0;
  double drift_from_start = 0;
  /// The largest loadings. The list of the tracked mode is empty.
  IndexLists top;
};

struct Window {
  Index first = 0;
  Count entries = 0;
  double fit = 0;
  int iterations = 0;
  /// Whether the fit is over three robust standard deviations below the median of all windows, or
  /// outliers make up most of the window.
  bool fits_badly = false;
  /// A component has the same place here as its match in the last window.
  std::vector<TrackedComponent> components;
  /// The slices with the largest shares of the squared error.
  IndexLists worst;
};

struct Tracking {
  std::vector<Window> windows;
  /// As in a window, for the error of all windows together.
  IndexLists worst;
  /// The cells that would have taken over a window. Its components were fitted to the expected
  /// values in their place, but its fit and errors are those of the real ones.
  std::vector<OutlyingCell> outliers;
};

/// Decomposes each window, starting from the factors of the last. The final window ends with the
/// mode. Of a Tucker model, component j is column j of each factor.
/// @param is_partial whether a cell without an entry is unknown.
/// @throws InvalidArgument if the options do not suit `x`, and what `decompose` throws.
[[nodiscard]] Result<Tracking> track(const SparseTensor& x, bool is_partial,
                                     const TrackOptions& options, const Context& context = {});

}  // namespace cubesvd
