#include <algorithm>
#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/decomp/cp.hpp"
#include "cubesvd/decomp/cp_diagnosis.hpp"
#include "cubesvd/decomp/decompose.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

constexpr std::array kIterative{"hooi", "cp"};

DenseTensor whole(const Decomposition& model) {
  return reconstruct(model, Selection(model.order()));
}

double last_cell(const DecomposeOptions& options, bool is_partial) {
  const SparseTensor x = one_cell_absent();
  return whole(decompose(*make_operator(x, is_partial), options).value).values().back();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(als_test)

BOOST_AUTO_TEST_CASE(the_fit_is_true_and_never_falls) {
  Random random(1);
  for (const Shape& shape :
       {Shape{9, 7}, Shape{40, 4, 9}, Shape{5, 30, 4, 3}, Shape{3, 4, 3, 4, 5}}) {
    const SparseTensor x = random_sparse(shape, 150, random);
    const DenseTensor dense = to_dense(x);
    for (const char* method : kIterative) {
      const DecomposeOptions options{.method = method, .ranks = {3}, .stopping = {0, 12}};
      const auto [model, report] = decompose(*make_operator(x), options);
      BOOST_CHECK(near(model.fit(), naive::fit(dense, whole(model)), 1e-9));
      BOOST_CHECK(
          std::ranges::is_sorted(report.fits, [](double a, double b) { return a < b - 1e-12; }));
      BOOST_CHECK(report.stop_reason == StopReason::max_sweeps && report.fits.size() == 12);
      BOOST_CHECK(near(decompose(*make_operator(dense), options).value.fit(), model.fit(), 1e-7));
      BOOST_CHECK(std::ranges::is_sorted(model.singular_values()[1], std::greater{}));

      if (options.method == "cp") continue;
      BOOST_CHECK(has_orthonormal_columns(model.factor(0)));
      BOOST_CHECK_GE(report.fits[0], hosvd(*make_operator(x), {.ranks = {3}}).value.fit() - 1e-12);
    }
  }
}

// The fit that is reported must be that of the model that is returned.
BOOST_AUTO_TEST_CASE(without_a_ridge_the_fit_of_the_known_cells_never_falls) {
  Random random(7);
  for (const Shape& shape : {Shape{14, 12}, Shape{10, 6, 8}, Shape{5, 7, 4, 4}}) {
    DenseTensor known = low_rank(shape, 4, random);
    for (double& value : known.values()) value = random.below(4) == 0 ? 0 : value;
    const SparseTensor x = to_sparse(known);
    for (const char* method : kIterative) {
      const auto [model, report] =
          decompose(*make_operator(x, true),
                    {.method = method, .ranks = {2}, .stopping = {0, 20}, .ridge = 0});
      DenseTensor modelled = whole(model);
      for (Count cell = 0; cell < known.values().size(); ++cell) {
        if (known.values()[cell] == 0) modelled.values()[cell] = 0;
      }
      BOOST_CHECK(near(model.fit(), naive::fit(known, modelled), 1e-9));
      BOOST_CHECK(
          std::ranges::is_sorted(report.fits, [](double a, double b) { return a < b - 1e-9; }));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_absent_cell_is_zero_or_unknown) {
  BOOST_CHECK(near(last_cell({.method = "hooi", .ranks = {1}}, false), 2.629059));
  for (const char* method : kIterative)
    BOOST_CHECK(near(last_cell({.method = method, .ranks = {1}}, true), 8, 1e-7));
  CHECK_FAILS(last_cell({.method = "hosvd", .ranks = {1}}, true), InvalidArgument, "hooi", "cp");
}

BOOST_AUTO_TEST_CASE(half_of_a_low_rank_tensor_gives_the_rest) {
  Random random(2);
  const DenseTensor truth = low_rank({12, 10, 8}, 2, random);
  DenseTensor half = truth;
  for (double& value : half.values()) value = random.below(2) == 0 ? value : 0;
  const SparseTensor x = to_sparse(half);
  for (const char* method : kIterative)
    BOOST_CHECK(near(
        whole(decompose(*make_operator(x, true), {.method = method, .ranks = {2}}).value).values(),
        truth.values(), 1e-6));
}

BOOST_AUTO_TEST_CASE(too_high_a_rank_and_singular_systems) {
  Random random(3);
  const DenseTensor rank_one = low_rank({30, 2, 2}, 1, random);
  for (const Index rank : {2, 9}) {
    const Decomposition model = cp(*make_operator(rank_one), {.rank = rank}).value;
    BOOST_CHECK_EQUAL(model.fit(), 1);
    BOOST_CHECK(near(whole(model).values(), rank_one.values(), 1e-9));
    BOOST_CHECK(meets_kruskal_condition(model.cp()) == false);
  }
  const SparseTensor steps = diagonal(3, [](Index i) { return 4.0 - i; });
  const Decomposition thin =
      decompose(*make_operator(steps), {.method = "hooi", .ranks = {1, 1, 3}}).value;
  BOOST_CHECK(near(thin.singular_values()[2], Values{3, 0, 0}));
  BOOST_CHECK(has_orthonormal_columns(thin.factor(2)));
  const SparseTensor zero = diagonal(3, [](Index) { return 0.0; });
  for (const char* method : kIterative) {
    for (const bool is_partial : {false, true})
      BOOST_CHECK_EQUAL(
          norm(whole(decompose(*make_operator(zero, is_partial), {.method = method, .ranks = {2}})
                         .value)
                   .values()),
          0);
  }
}

BOOST_AUTO_TEST_CASE(scale_changes_only_the_weights) {
  for (const char* method : kIterative) {
    for (const bool is_partial : {false, true}) {
      const auto fitted = [&](double factor) {
        DenseTensor dense = thesis_tensor();
        scale(dense.values(), factor);
        const SparseTensor x = to_sparse(dense);
        return decompose(*make_operator(x, is_partial), {.method = method, .ranks = {1}}).value;
      };
      for (const double factor : {1e-150, 1e150}) {
        BOOST_CHECK(near(fitted(factor).singular_values()[0][0],
                         factor * fitted(1).singular_values()[0][0], 1e-5));
        BOOST_CHECK(near(fitted(factor).fit(), fitted(1).fit()));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(nonnegative_factors_and_warm_starts) {
  Random random(4);
  const SparseTensor x = random_sparse({20, 15, 10}, 400, random);
  for (const bool is_partial : {false, true}) {
    const auto tensor = make_operator(x, is_partial);
    const Decomposition model = cp(*tensor, {.rank = 3, .nonnegative = true}).value;
    for (const Matrix& factor : model.factors()) {
      BOOST_CHECK_GE(std::ranges::min(factor.values()), 0);
      BOOST_CHECK(near(norm(factor.values()), std::sqrt(3)));
    }
  }
  for (const char* method : kIterative) {
    const auto [cold, report] = decompose(*make_operator(x), {.method = method, .ranks = {2}});
    const auto warm = decompose(*make_operator(x), {.method = method}, {},
                                {cold.factors().begin(), cold.factors().end()});
    BOOST_CHECK_LT(warm.report.iterations, report.iterations / 2);
    BOOST_CHECK(near(warm.value.fit(), cold.fit()));
  }
}

BOOST_AUTO_TEST_CASE(diagnoses) {
  Random random(5);
  const DenseTensor sound = low_rank({6, 7, 8}, 3, random);
  const CpModel model = cp(*make_operator(sound), {.rank = 3}).value.cp();
  BOOST_CHECK(near(core_consistency(*make_operator(sound), model).value_or(0), 100));
  BOOST_CHECK(meets_kruskal_condition(model) == true);
  BOOST_CHECK(degenerate_pairs(model).empty());
  // It has rank 3, but is a limit of tensors of rank 2.
  const SparseTensor border = tensor_of({{1, 1, 2, 1}, {1, 2, 1, 1}, {2, 1, 1, 1}});
  BOOST_CHECK_EQUAL(
      degenerate_pairs(cp(*make_operator(border), {.rank = 2, .stopping = {0, 5000}}).value.cp())
          .size(),
      1);
  // Any two of these three columns are independent, which is just enough with 3 + 3.
  BOOST_CHECK(
      meets_kruskal_condition(normalized(
          {{1, 1, 1}, {Matrix{{1, 0, 1}, {0, 1, 1}}, model.factors()[1], model.factors()[2]}})) ==
      true);
}

BOOST_AUTO_TEST_CASE(progress_stops_and_limits) {
  const DenseTensor x = thesis_tensor();
  for (const char* method : kIterative) {
    std::stop_source stop;
    const Context context{.stop = stop.get_token(), .on_progress = [&](const Progress& progress) {
                            if (progress.stage.ends_with("sweep 2")) stop.request_stop();
                          }};
    CHECK_FAILS(decompose(*make_operator(x), {.method = method, .ranks = {2}}, context), Cancelled,
                "cancelled");
  }
  CHECK_FAILS(cp(*make_operator(x), {.rank = 1'000'000}), LimitExceeded, "lower the rank");
  CHECK_FAILS(decompose(*make_operator(x), {.method = "cp", .ranks = {2, 1, 2}}), InvalidArgument,
              "one rank");
  CHECK_FAILS(decompose(*make_operator(x), {.nonnegative = true}), InvalidArgument, "`method=cp`");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
