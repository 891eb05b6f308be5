#include <algorithm>
#include <cmath>
#include <numeric>

#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// Component r puts nine tenths of its events on the labels that leave r when divided by the rank.
std::pair<CpModel, SparseTensor> planted_events(const Shape& shape, Index rank, Count events,
                                                Random& random) {
  std::vector<Matrix> factors;
  for (const Index size : shape) {
    Matrix& factor = factors.emplace_back(size, rank);
    for (Index i = 0; i < size; ++i) {
      std::ranges::fill(factor.row(i), 0.1);
      factor(i, i % rank) += 0.9 * rank;
    }
  }
  Entries entries(shape.size());
  for (Shape cell(shape.size()); entries.size() < events;) {
    const Count r = random.below(rank);
    for (Mode mode = 0; mode < shape.size(); ++mode)
      cell[mode] =
          static_cast<Index>(random.below(10) == 0 ? random.below(shape[mode])
                                                   : rank * random.below(shape[mode] / rank) + r);
    entries.add(cell, 1);
  }
  return {CpModel(Values(rank, 1.0), std::move(factors)), SparseTensor(shape, std::move(entries))};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(poisson_test)

BOOST_AUTO_TEST_CASE(planted_components_are_recovered_and_the_likelihood_never_falls) {
  Random random(1);
  for (const Shape& shape : {Shape{30, 24, 18}, Shape{12, 15, 9, 12}, Shape{9, 9, 6, 6, 9}}) {
    const auto [planted, x] = planted_events(shape, 3, 20'000, random);
    const auto [model, report] = decompose(*make_operator(x), {.method = "poisson", .ranks = {3}});
    BOOST_CHECK_GT(agreement(planted, model.cp()), 0.99);
    BOOST_CHECK_GT(report.measures.start_agreement.value(), 0.9);
    BOOST_CHECK(
        std::ranges::is_sorted(report.fits, [](double a, double b) { return a < b - 1e-12; }));
    for (const Matrix& factor : model.factors()) {
      BOOST_CHECK_GE(std::ranges::min(factor.values()), 0);
      BOOST_CHECK(near(std::reduce(factor.values().begin(), factor.values().end()), 3));
    }
    double likelihood = -std::reduce(model.cp().weights().begin(), model.cp().weights().end());
    BOOST_CHECK(near(likelihood, -20'000));
    for (Count entry = 0; const double mean : values_at(model, x.entries()))
      likelihood += x.values()[entry++] * std::log(mean);
    BOOST_CHECK(near(report.measures.log_likelihood.value(), likelihood, 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(the_rank_is_found_on_held_out_events) {
  Random random(2);
  const SparseTensor x = planted_events({80, 60, 40}, 4, 6000, random).second;
  const auto [model, report] =
      decompose(*make_operator(x), {.method = "poisson", .searches_rank = true});
  BOOST_CHECK_EQUAL(model.ranks()[0], 4);
  BOOST_CHECK_GT(report.rank_curve.at(0).error, report.rank_curve.at(3).error);
}

BOOST_AUTO_TEST_CASE(a_folded_in_copy_of_a_slice_gets_its_row) {
  Random random(3);
  const SparseTensor x = planted_events({12, 15, 9}, 3, 3000, random).second;
  const Decomposition model =
      decompose(*make_operator(x), {.method = "poisson", .ranks = {3}, .stopping = {0, 300}}).value;
  Entries copy(3);
  for (Count entry = 0; x.coordinates(0)[entry] == 0; ++entry)
    copy.add(Shape{12, x.coordinates(1)[entry], x.coordinates(2)[entry]}, x.values()[entry]);
  const Decomposition grown = fold_in(model, {{13, 15, 9}, copy}, kPoisson);
  BOOST_CHECK(near(grown.factor(0).row(12), model.factor(0).row(0), 1e-4));
}

BOOST_AUTO_TEST_CASE(only_counts_are_taken) {
  const SparseTensor negative = tensor_of({{1, 1, 2}, {2, 2, -1}});
  CHECK_FAILS(decompose(*make_operator(negative), {.method = "poisson"}), DataError, "negative");
  const SparseTensor zero = tensor_of({{1, 1, 0}});
  CHECK_FAILS(decompose(*make_operator(zero), {.method = "poisson"}), DataError, "above 0");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
