#pragma once

#include "cubesvd/analysis/outliers.hpp"
#include "cubesvd/analysis/ranking.hpp"
#include "cubesvd/data/mode_ref.hpp"
#include "cubesvd/decomp/decompose.hpp"

// Window-based tensor analysis: how the components change along one mode, such as time.
namespace cubesvd {

struct TrackOptions {
  /// The mode to slide the window along. It can be given by name only if the data has labels.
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
  /// 1 minus the mean absolute cosine, over the other modes, with this component in the previous
  /// window. `drift_from_start` compares with the first window instead.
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
  /// A component has the same position here as its match in the previous window.
  std::vector<TrackedComponent> components;
  /// The slices with the largest shares of the squared error.
  IndexLists worst;
};

struct Tracking {
  std::vector<Window> windows;
  /// Like `Window::worst`, for the error of all windows together.
  IndexLists worst;
  /// The cells that would have dominated a window. The window's components were fitted with the
  /// expected values in their place, but its fit and errors are measured on the real values.
  std::vector<OutlyingCell> outliers;
};

/// Decomposes each window, warm-started from the factors of the previous one. The final window ends
/// where the mode ends. In a Tucker model, component j is column j of each factor.
/// @param is_partial whether a cell without an entry is unknown.
/// @throws InvalidArgument if the options do not suit `x`, and what `decompose` throws.
[[nodiscard]] Result<Tracking> track(const SparseTensor& x, bool is_partial,
                                     const TrackOptions& options, const Context& context = {});

}  // namespace cubesvd
