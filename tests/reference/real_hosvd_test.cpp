#include "support/cli.hpp"

namespace cubesvd::test {
BOOST_AUTO_TEST_SUITE(real_hosvd_test)

BOOST_AUTO_TEST_CASE(matches_numpy_and_scipy) {
  const Json references = Json::parse(read_whole_file(shared_file("reference/hosvd.json")));
  BOOST_REQUIRE_EQUAL(references.size(), 4);
  for (const auto& entry : references.items()) {
    BOOST_TEST_INFO_SCOPE(entry.key());
    const Json& expected = entry.value();
    const Json result = cli_json(
        {"decompose", shared_file("data/" + entry.key()), "--rank", expected.at("rank").dump()});
    BOOST_CHECK_EQUAL(result.at("shape"), expected.at("shape"));
    BOOST_CHECK_EQUAL(result.at("entries"), expected.at("entries"));
    BOOST_CHECK(near(result.at("fit").get<double>(), expected.at("fit").get<double>()));
    for (Mode mode = 0; mode < 3; ++mode) {
      BOOST_CHECK(each_near(result.at("singular_values").at(mode).get<Values>(),
                            expected.at("singular_values").at(mode).get<Values>()));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
