#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

Json evaluate(const std::string& name, const Strings& options) {
  const std::string stem = shared_file("data/splits/" + name);
  Strings call{"evaluate", stem + ".train.csv.gz", "--test", stem + ".test.csv.gz"};
  call.insert(call.end(), options.begin(), options.end());
  return cli_json(call);
}

double f1_at_5(const Json& result) { return result.at("f1").at(4).get<double>(); }

}  // namespace

BOOST_AUTO_TEST_SUITE(real_recommendation_test)

BOOST_AUTO_TEST_CASE(the_baselines_match_numpy) {
  const Json references =
      Json::parse(read_whole_file(shared_file("reference/recommendation.json")));
  for (const auto& split : references.items()) {
    for (const auto& method : split.value().items()) {
      if (method.key() == "test_posts") continue;
      BOOST_TEST_INFO_SCOPE(split.key() + " " + method.key());
      // A key is a name, or a name and a rank, as in "hosvd_rank_10".
      const std::string& key = method.key();
      Strings options{"--method", key.substr(0, key.find('_'))};
      if (options[1] != key)
        options.insert(options.end(), {"--rank", key.substr(key.rfind('_') + 1)});
      const Json result = evaluate(split.key(), options);
      BOOST_CHECK_EQUAL(result.at("test_posts"), split.value().at("test_posts"));
      BOOST_CHECK_SMALL(f1_at_5(result.at("results").at(0)) - f1_at_5(method.value()), 0.005);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_learners_keep_their_margins) {
  const auto best = [](const char* name, const char* method) {
    return f1_at_5(evaluate(name, {"--method", method}).at("results").at(0));
  };
  BOOST_CHECK_GE(best("lastfm-core10", "pitf"), 0.445);
  BOOST_CHECK_GE(best("lastfm-core10", "auto"), 0.495);
  BOOST_CHECK_GE(best("movielens-full", "auto"), 0.175);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
