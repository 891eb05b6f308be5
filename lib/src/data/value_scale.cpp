#include "cubesvd/data/value_scale.hpp"

#include <cmath>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

ValueScale::ValueScale(std::optional<Weight> weight, const Vocabularies& modes)
    : weight_(weight), modes_(modes) {
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (!modes[mode].details().weights.empty()) terms_ = mode;
    if (!modes[mode].details().means.empty()) standardized_ = mode;
  }
  if (weight == Weight::tfidf && !terms_) throw InvalidArgument("tf-idf needs each term's idf");
}

double ValueScale::idf(std::span<const Index> cell) const {
  return modes_[*terms_].details().weights[cell[*terms_]];
}

double ValueScale::weigh(std::span<const Index> cell, double value) const {
  if (weight_ == Weight::binary) return value == 0 ? 0 : 1;
  if (weight_ == Weight::log) return std::copysign(std::log1p(std::abs(value)), value);
  return weight_ == Weight::tfidf ? value * idf(cell) : value;
}

double ValueScale::standardize(std::span<const Index> cell, double weighted) const {
  if (!standardized_) return weighted;
  const LabelDetails& slices = modes_[*standardized_].details();
  const Index slice = cell[*standardized_];
  const double deviation = slices.deviations[slice];
  // Divided first, since the difference of two finite values can overflow.
  return deviation > 0 ? weighted / deviation - slices.means[slice] / deviation : 0;
}

double ValueScale::to_user_units(std::span<const Index> cell, double value) const {
  if (standardized_) {
    const LabelDetails& slices = modes_[*standardized_].details();
    value = value * slices.deviations[cell[*standardized_]] + slices.means[cell[*standardized_]];
  }
  if (weight_ == Weight::log) return std::copysign(std::expm1(std::abs(value)), value);
  if (weight_ == Weight::tfidf) return idf(cell) == 0 ? NAN : value / idf(cell);
  return value;
}

}  // namespace cubesvd
