#pragma once

#include <cstdint>
#include <span>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// The SplitMix64 generator. Unlike the distributions of <random>, its numbers are the same
/// under every standard library, so a seed means one thing everywhere.
class Random {
 public:
  /// Different `stream`s of one seed are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(mix(seed) + stream)) {}

  std::uint64_t next() {
    state_ += kStep;
    return mix(state_);
  }
  /// The generator as it will be after `count` more numbers, so that threads can share one stream.
  [[nodiscard]] Random after(Count count) const {
    Random later = *this;
    later.state_ += count * kStep;
    return later;
  }
  /// Uniform in [0, 1), from the top 53 bits: as many as a double holds.
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  /// Uniform in [-1, 1).
  double centred() { return 2 * uniform() - 1; }
  /// Uniform in [0, bound).
  Count below(Count bound) { return next() % bound; }

  void fill_centred(std::span<double> values) {
    for (double& value : values) value = centred();
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15U;
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace cubesvd
