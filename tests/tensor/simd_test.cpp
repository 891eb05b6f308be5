#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cubesvd/base/simd_level.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// The kernels change with the order, with the number of vectors in a row, and with what is left
// over.
template <class Check>
void for_each_order_and_rank(const Check& check) {
  Random random(1);
  for (const Shape& shape : {Shape{9, 7}, {9, 7, 8}, {5, 4, 6, 3}, {3, 4, 2, 3, 4}}) {
    const SparseTensor x = random_sparse(shape, 80, random);
    for (Index rank = 1; rank <= 70; ++rank) {
      BOOST_TEST_INFO_SCOPE("order " << shape.size() << ", rank " << rank);
      std::vector<Matrix> factors = random_factors(shape, Shape(shape.size(), rank), random);
      for (Matrix& factor : factors) {
        for (double& value : factor.values()) value = 0.1 + std::abs(value);
      }
      check(x, factors);
    }
  }
}

double modelled_value(const SparseTensor& x, Count entry, const std::vector<Matrix>& factors) {
  double sum = 0;
  for (Count r = 0; r < factors[0].columns(); ++r) {
    double product = 1;
    for (Mode mode = 0; mode < x.order(); ++mode)
      product *= factors[mode](x.coordinates(mode)[entry], r);
    sum += product;
  }
  return sum;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(simd_test)

BOOST_AUTO_TEST_CASE(the_environment_narrows_the_vectors) {
  const char* asked = std::getenv("CUBESVD_SIMD");  // NOLINT(concurrency-mt-unsafe)
  const auto* named = std::ranges::find(kSimdLevelNames, asked != nullptr ? asked : "avx512");
  const auto level = static_cast<std::ptrdiff_t>(simd_level());
  BOOST_CHECK_LE(level, named - kSimdLevelNames.begin());
  if (asked != nullptr && kSimdLevelNames.at(level) != asked)
    skip_suite(std::string("this CPU has no ") + asked);
}

BOOST_AUTO_TEST_CASE(mttkrp_is_right_at_every_rank) {
  for_each_order_and_rank([](const SparseTensor& x, const std::vector<Matrix>& factors) {
    const auto kernel = make_operator(x)->cp_kernel({});
    for (Mode mode = 0; mode < x.order(); ++mode) {
      Matrix result = factors[mode];
      kernel->mttkrp(mode, factors, result.values());
      BOOST_CHECK(near(result, naive::mttkrp(x, mode, factors)));
    }
  });
}

BOOST_AUTO_TEST_CASE(the_ratios_of_poisson_cp_are_right_at_every_rank) {
  for_each_order_and_rank([](const SparseTensor& x, const std::vector<Matrix>& factors) {
    Entries ratios = x.entries();
    double likelihood = 0;
    for (Count entry = 0; entry < x.size(); ++entry) {
      const double modelled = modelled_value(x, entry, factors);
      likelihood += x.values()[entry] * std::log(modelled);
      ratios.values[entry] /= modelled;
    }
    const SparseTensor divided(x.shape(), std::move(ratios));
    const auto kernel = make_operator(x)->cp_kernel({});
    for (Mode mode = 0; mode < x.order(); ++mode) {
      Matrix result = factors[mode];
      BOOST_CHECK(near(kernel->ratio_mttkrp(mode, factors, result.values(), true), likelihood));
      BOOST_CHECK(near(result, naive::mttkrp(divided, mode, factors)));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
