#include <algorithm>
#include <cmath>

#include "cubesvd/decomp/decompose.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

SparseTensor noisy_sample(DenseTensor truth, double share, double deviation, Random& random) {
  for (double& value : truth.values())
    value = random.uniform() < share ? value + deviation * noise(random) : NAN;
  return to_sparse(truth, {}, NAN);
}

double rms_error(const Decomposition& model, const DenseTensor& truth) {
  const DenseTensor modelled = reconstruct(model, Selection(model.order()));
  double squares = 0;
  for (Count cell = 0; const double value : truth.values())
    squares += std::pow(modelled.values()[cell++] - value, 2);
  return std::sqrt(squares / static_cast<double>(truth.values().size()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(completion_test)

BOOST_AUTO_TEST_CASE(thin_noisy_data_is_filled_in_better_than_by_the_mean) {
  Random random(1);
  const DenseTensor truth = low_rank({30, 20, 10}, 2, random);
  const SparseTensor x = noisy_sample(truth, 0.15, 0.05, random);
  for (const char* method : {"cp", "hooi"}) {
    BOOST_TEST_INFO_SCOPE(method);
    const auto [model, report] =
        decompose(*make_operator(x, true),
                  {.method = method,
                   .restarts = method == std::string("cp") ? std::optional(3) : std::nullopt});
    BOOST_CHECK_LT(rms_error(model, truth), 0.05);
    BOOST_CHECK_LT(report.measures.held_out_rmse.value(),
                   0.4 * report.measures.held_out_rmse_of_mean.value());
    BOOST_CHECK_GE(report.rank_curve.size(), 3);
  }
}

BOOST_AUTO_TEST_CASE(a_rank_that_is_far_too_high_is_kept_and_does_little_harm) {
  Random random(2);
  const DenseTensor truth = low_rank({60, 40}, 2, random);
  const SparseTensor x = noisy_sample(truth, 0.3, 0.2, random);
  const auto [model, report] = decompose(*make_operator(x, true), {.ranks = {10}});
  BOOST_CHECK(model.ranks() == (Shape{10, 10}));
  BOOST_CHECK_GT(report.measures.ridge.value(), 0);
  BOOST_CHECK_LT(rms_error(model, truth), 0.2);
  const auto plain = decompose(*make_operator(x, true), {.ranks = {10}, .ridge = 0});
  BOOST_CHECK_GT(plain.value.fit(), model.fit());
  BOOST_CHECK_GT(rms_error(plain.value, truth), 2 * rms_error(model, truth));
}

BOOST_AUTO_TEST_CASE(pure_noise_far_from_zero_is_filled_in_with_its_mean) {
  Random random(3);
  const DenseTensor truth({50, 40}, Buffer<double>(2000, 100.0));
  const SparseTensor x = noisy_sample(truth, 0.2, 1, random);
  BOOST_CHECK_LT(rms_error(decompose(*make_operator(x, true), {}).value, truth), 0.3);
}

BOOST_AUTO_TEST_CASE(the_rank_of_complete_data_is_found) {
  Random random(4);
  const SparseTensor x = noisy_sample(low_rank({14, 12, 10}, 3, random), 1, 0.02, random);
  for (const char* method : {"cp", "hooi"})
    BOOST_CHECK(
        decompose(*make_operator(x), {.method = method, .searches_rank = true}).value.ranks() ==
        Shape(3, 3));
  CHECK_FAILS(decompose(*make_operator(x), {.method = "cp", .ridge = 1}), InvalidArgument,
              "`missing=ignore`");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
