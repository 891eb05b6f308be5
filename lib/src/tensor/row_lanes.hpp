#pragma once

#include <array>
#include <cstring>

#include "cubesvd/base/types.hpp"

// A short factor row in registers. The compiler maps the vector type to the CPU's own.
namespace cubesvd {

inline constexpr Count kLanes = 4;
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

inline constexpr Count kMostVectors = 8;
inline constexpr Count kWidestRow = kMostVectors * kLanes;

/// A row of at least `kLanes` values, as `N` vectors. The last ends where the row does, and so may
/// overlap the one before.
template <Count N>
class RowLayout {
 public:
  using Row = std::array<Lanes, N>;

  explicit RowLayout(Count width) : last_(width - kLanes) {}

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
  /// Makes the lanes that overlap 0, so that a sum over all lanes has each value once.
  void clear_overlap(Row& all) const {
    constexpr Lanes kPlaces{0, 1, 2, 3};
    all[N - 1] = kPlaces < static_cast<double>((N - 1) * kLanes - last_) ? Lanes{} : all[N - 1];
  }
  void prefetch(const double* row) const {
#pragma GCC unroll 8
    for (Count k = 0; k < N; k += 2) __builtin_prefetch(row + k * kLanes);
    __builtin_prefetch(row + last_ + kLanes - 1);
  }

 private:
  [[nodiscard]] Count offset(Count k) const { return k + 1 < N ? k * kLanes : last_; }

  Count last_;
};

/// Calls `visit` with the layout for a width from `kLanes` to `kWidestRow`.
template <Count N = 1, class Visit>
void with_row_layout(Count width, const Visit& visit) {
  if (width <= N * kLanes) return visit(RowLayout<N>(width));
  if constexpr (N < kMostVectors) with_row_layout<N + 1>(width, visit);
}

}  // namespace cubesvd
