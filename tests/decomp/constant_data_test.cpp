#include <fmt/format.h>

#include "cubesvd/base/random.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(constant_data_test, Files)

BOOST_AUTO_TEST_CASE(equal_known_values_give_a_constant_model) {
  Random random(1);
  std::string rows = "a,b,c,d,v\n0,0,0,0,2.5\n";
  for (int row = 0; row < 100; ++row)
    rows += fmt::format("{},{},{},{},2.5\n", random.below(6), random.below(6), random.below(6),
                        1 + random.below(5));
  for (const char* method : {"hooi", "cp"}) {
    cli_text({"decompose", write("in.csv", rows), "--columns", "a,b,c,d", "--value", "v",
              "--missing", "ignore", "--method", method, "-o", path("m.npz")});
    BOOST_CHECK(near(std::stod(cli_text({"reconstruct", path("m.npz"), "--at", "5,5,5,0"})), 2.5));
  }
}

BOOST_AUTO_TEST_CASE(a_full_table_of_one_count_is_fitted_exactly) {
  std::string lines;
  for (int cell = 0; cell < 120; ++cell)
    lines += fmt::format("{} {} {} 5\n", 1 + cell % 6, 1 + cell / 6 % 5, 1 + cell / 30);
  for (const char* rank : {"1", "3"})
    BOOST_CHECK(
        near(cli_json({"decompose", write("in.tns", lines), "--method", "poisson", "--rank", rank})
                 .at("fit")
                 .get<double>(),
             1));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
