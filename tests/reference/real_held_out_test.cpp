#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "cubesvd/cubesvd.hpp"
#include "cubesvd/data/filters.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {

BOOST_AUTO_TEST_SUITE(real_held_out_test)

BOOST_AUTO_TEST_CASE(ratings_and_temperatures) {
  const auto check = [](const std::string& name, const ColumnOptions& columns, double target,
                        double of_mean) {
    const std::string stem = shared_file("data/predict/" + name);
    const auto methods =
        evaluate_completion(stem + ".train.csv.gz", stem + ".test.csv.gz", {.columns = columns}, {})
            .value.splits[0]
            .methods;
    BOOST_CHECK_LE(methods[0].scores[0].estimate.value, target);
    BOOST_CHECK(near(methods[2].scores[0].estimate.value, of_mean, 1e-3));
  };
  check("ratings", {.modes = {"user", "item"}, .values = {"rating"}}, 0.91, 1.123);
  check("temperatures", {.modes = {"step", "mote"}, .values = {"temperature"}}, 0.89, 3.742);
}

BOOST_AUTO_TEST_CASE(three_percent_of_the_amino_acids) {
  const Dataset amino = read_dataset(shared_file("data/amino.npy")).value;
  const auto truth = amino.values();
  DenseTensor known = std::get<DenseTensor>(amino.tensor());
  Random random(1);
  for (double& value : known.values()) value = random.uniform() < 0.03 ? value : NAN;
  const SparseTensor x = to_sparse(known, {}, NAN);
  const double mean =
      std::reduce(x.values().begin(), x.values().end()) / static_cast<double>(x.size());
  for (const char* method : {"cp", "hooi"}) {
    const DenseTensor guess =
        reconstruct(decompose(*make_operator(x, true), {.method = method}).value, Selection(3));
    double ours = 0;
    double of_mean = 0;
    for (Count cell = 0; cell < truth.size(); ++cell) {
      ours += std::pow(guess.values()[cell] - truth[cell], 2);
      of_mean += std::pow(mean - truth[cell], 2);
    }
    BOOST_CHECK_LT(std::sqrt(ours / of_mean), 0.6);
  }
}

BOOST_AUTO_TEST_CASE(genres_are_not_single_users) {
  const Dataset data =
      read_dataset(shared_file("data/lastfm/user_taggedartists-timestamps.dat")).value;
  const Model model = decompose(data, {.method = "poisson", .ranks = {20}}).value;
  const auto events = static_cast<double>(model.entries);
  BOOST_CHECK_GE(model.measures.log_likelihood.value() / events + 1 - std::log(events), -18.2);
  BOOST_CHECK_LT(std::ranges::max(model.factor(kUser).values()), 0.5);
}

BOOST_AUTO_TEST_CASE(the_two_large_orders) {
  const Dataset orders =
      read_dataset(shared_file("data/retail.csv.gz"),
                   {.columns = {.modes = {"StockCode", "InvoiceNo"}, .values = {"Quantity"}}})
          .value;
  std::vector<bool> is_sale;
  for (const double quantity : orders.values()) is_sale.push_back(quantity > 0);
  const auto cells = find_outliers(select_entries(orders, is_sale)).value.outliers.cells;
  BOOST_CHECK((std::set{cells[0].value, cells[1].value} == std::set{80'995.0, 74'215.0}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
