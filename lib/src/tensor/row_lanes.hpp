#pragma once

#include <array>
#include <cstring>

#include "cubesvd/base/types.hpp"

// Holds a short factor row in SIMD registers. The compiler maps `Lanes` to the CPU's vector type.
namespace cubesvd {

inline constexpr Count kLanes = 4;
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

inline constexpr Count kMostVectors = 8;
inline constexpr Count kWidestRow = kMostVectors * kLanes;

/// A row of at least `kLanes` values, as `N` vectors. The last vector ends where the row ends, so
/// it may overlap the vector before it.
template <Count N>
class RowLayout {
 public:
  using Row = std::array<Lanes, N>;

  explicit RowLayout(Count width) : last_offset_(width - kLanes) {}

  void load(const double* row, Count k, Lanes& lanes) const {
    std::memcpy(&lanes, row + offset(k), sizeof lanes);
  }
  void load(const double* row, Row& all) const {
#pragma GCC unroll 8
    for (Count k = 0; k < N; ++k) load(row, k, all[k]);
  }
  void store(const Row& all, double* row) const {
#pragma GCC unroll 8
    for (Count k = 0; k < N; ++k) std::memcpy(row + offset(k), &all[k], sizeof(Lanes));
  }
  /// Zeroes the last vector's overlapping lanes, so that a sum over all lanes counts each value
  /// once.
  void clear_overlap(Row& all) const {
    constexpr Lanes kPlaces{0, 1, 2, 3};
    const auto overlap = static_cast<double>((N - 1) * kLanes - last_offset_);
    all[N - 1] = kPlaces < overlap ? Lanes{} : all[N - 1];  // Selects lane by lane.
  }
  /// Two vectors make one cache line. The row need not be aligned, so its end is fetched as well.
  void prefetch(const double* row) const {
#pragma GCC unroll 8
    for (Count k = 0; k < N; k += 2) __builtin_prefetch(row + k * kLanes);
    __builtin_prefetch(row + last_offset_ + kLanes - 1);
  }

 private:
  [[nodiscard]] Count offset(Count k) const { return k + 1 < N ? k * kLanes : last_offset_; }

  Count last_offset_;
};

/// Calls `visit` with the layout for a width from `kLanes` to `kWidestRow`.
template <Count N = 1, class Visit>
void with_row_layout(Count width, const Visit& visit) {
  if (width <= N * kLanes) return visit(RowLayout<N>(width));
  if constexpr (N < kMostVectors) with_row_layout<N + 1>(width, visit);
}

}  // namespace cubesvd
