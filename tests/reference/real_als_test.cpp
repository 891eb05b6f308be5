#include <algorithm>
#include <numeric>
#include <set>

#include "cubesvd/analysis/components.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/model/model.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

constexpr Stopping kTight{1e-9, 2000};

Dataset data(const std::string& name, const InputOptions& options = {}) {
  return read_dataset(shared_file("data/" + name), options).value;
}

Decomposition fitted(const Dataset& input, const DecomposeOptions& options) {
  return *decompose(input, options).value.decomposition;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(real_als_test)

BOOST_AUTO_TEST_CASE(amino_acids) {
  const Dataset amino = data("amino.npy");
  BOOST_CHECK(near(fitted(amino, {.method = "hooi", .ranks = {3}}).fit(), 0.975537));
  BOOST_CHECK(near(fitted(amino, {.method = "cp", .ranks = {3}, .nonnegative = true}).fit(),
                   0.97486, 1e-5));
  const Decomposition model = fitted(amino, {.method = "cp", .ranks = {3}, .stopping = kTight});
  BOOST_CHECK(near(model.fit(), 0.974951));
  std::set<Index> peaks;
  for (Count r = 0; r < 3; ++r) peaks.insert(250 + top_loadings(model.factor(1), r, 1)[0].index);
  BOOST_CHECK(peaks == (std::set<Index>{286, 305, 358}));
}

BOOST_AUTO_TEST_CASE(kinetics_with_missing_cells) {
  BOOST_CHECK(near(fitted(data("kinetic.npy", {.missing = Missing::ignore}),
                          {.method = "cp", .ranks = {3}, .stopping = kTight, .ridge = 0})
                       .fit(),
                   0.96528, 1e-4));
}

BOOST_AUTO_TEST_CASE(sensors) {
  const Dataset lab =
      data("intel-lab.csv", {.columns = {.modes = {"step", "mote"},
                                         .values = {"temperature", "humidity", "light", "voltage"}},
                             .missing = Missing::ignore,
                             .standardize = "measure"});
  BOOST_CHECK_SMALL(fitted(lab, {.ranks = {1}}).fit() - 0.17695, 1e-3);
  const Decomposition model = fitted(lab, {.ranks = {1}, .stopping = kTight, .ridge = 0});
  BOOST_CHECK_SMALL(model.fit() - 0.17695, 1e-4);
  BOOST_CHECK(near(model.factor(2).values(), Values{-0.39, 0.62, 0.56, 0.39}, 0.01));
  BOOST_CHECK_GT(std::ranges::min(model.factor(1).values()), 0);
  const auto time = model.factor(0).values();
  const auto likeness = [&](Count lag) {
    return dot(time.subspan(lag), time.first(time.size() - lag)) /
           static_cast<double>(time.size() - lag);
  };
  std::vector<Count> lags(140);
  std::iota(lags.begin(), lags.end(), 72);
  BOOST_CHECK(near(static_cast<double>(std::ranges::max(lags, {}, likeness)), 144, 0.015));
  // Least squares on the known cells alone lets this grow to 200 times the data's norm.
  BOOST_CHECK_LT(fitted(lab, {.method = "hooi", .ranks = {3}}).singular_values()[0][0],
                 3 * model.norm());
}

BOOST_AUTO_TEST_CASE(hits) {
  const Dataset links =
      data("web-links.csv", {.columns = {.modes = {"source", "target"}}, .weight = Weight::binary});
  const Decomposition model = fitted(links, {.ranks = {3}});
  BOOST_CHECK(each_near(model.singular_values()[0], {54.898379, 36.896869, 33.541506}));
  const Ranking top = top_loadings(model.factor(1), 0, 3);
  BOOST_CHECK(
      near(Values{top[0].score, top[1].score, top[2].score}, Values{0.0654, 0.0652, 0.0584}, 1e-3));
  BOOST_CHECK_EQUAL(links.modes()[1].label(top[0].index), "www.yahoo.com");
}

BOOST_AUTO_TEST_CASE(tiny_fits_are_not_taken_for_convergence) {
  const Dataset artigo = data("artigo-shape.tns.gz");
  BOOST_CHECK_GE(fitted(artigo, {.method = "hooi", .ranks = {10}}).fit(), 0.00483);
  BOOST_CHECK_GE(fitted(artigo, {.method = "hooi", .ranks = {32}}).fit(), 0.00970);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
