#include "support/naive.hpp"

#include <cmath>

namespace cubesvd::test::naive {

Matrix multiply(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.columns());
  for (Count i = 0; i < a.rows(); ++i) {
    for (Count k = 0; k < a.columns(); ++k) {
      if (a(i, k) == 0) continue;
      for (Count j = 0; j < b.columns(); ++j) c(i, j) += a(i, k) * b(k, j);
    }
  }
  return c;
}

Matrix unfold(const DenseTensor& x, Mode mode) {
  Matrix result(x.shape()[mode], x.values().size() / x.shape()[mode]);
  std::vector<Count> filled(result.rows(), 0);
  Shape cell(x.order(), 0);
  for (const double value : x.values()) {
    result(cell[mode], filled[cell[mode]]++) = value;
    next_cell(cell, x.shape());
  }
  return result;
}

DenseTensor times_matrix(const DenseTensor& x, Mode mode, const Matrix& m) {
  Shape shape = x.shape();
  shape[mode] = static_cast<Index>(m.rows());
  DenseTensor result(shape);
  Shape cell(x.order(), 0);
  for (const double value : x.values()) {
    Shape target = cell;
    for (target[mode] = 0; value != 0 && target[mode] < m.rows(); ++target[mode]) {
      result.at(target) += m(target[mode], cell[mode]) * value;
    }
    next_cell(cell, x.shape());
  }
  return result;
}

DenseTensor project(DenseTensor x, std::span<const Matrix> factors) {
  for (Mode mode = 0; mode < factors.size(); ++mode)
    x = times_matrix(x, mode, transpose(factors[mode]));
  return x;
}

double fit(const DenseTensor& x, const DenseTensor& model) {
  double lost = 0;
  double all = 0;
  for (Count i = 0; i < x.values().size(); ++i) {
    lost += std::pow(x.values()[i] - model.values()[i], 2);
    all += std::pow(x.values()[i], 2);
  }
  return 1 - std::sqrt(lost / all);
}

Matrix mttkrp(const SparseTensor& x, Mode mode, const std::vector<Matrix>& factors) {
  Matrix result(x.shape()[mode], factors[0].columns());
  for (Count entry = 0; entry < x.size(); ++entry) {
    for (Count r = 0; r < result.columns(); ++r) {
      double product = x.values()[entry];
      for (Mode other = 0; other < x.order(); ++other)
        product *= other == mode ? 1 : factors[other](x.coordinates(other)[entry], r);
      result(x.coordinates(mode)[entry], r) += product;
    }
  }
  return result;
}

}  // namespace cubesvd::test::naive
