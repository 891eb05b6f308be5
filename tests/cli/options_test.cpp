#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

struct Generated : Files {
  Generated() { cli_text({"generate", "--scale", "0.001", "-o", input}); }

  std::string input = path("tags.csv");
  std::string model = path("m.npz");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(options_test, Generated)

BOOST_AUTO_TEST_CASE(an_option_that_would_be_ignored_is_a_wrong_call) {
  const std::vector<std::pair<Strings, std::string>> calls{
      {{"decompose", "--iterations", "500"},
       "hosvd cannot take --iterations; leave it out, or use --method hooi or --method cp"},
      {{"decompose", "--tolerance", "0.1"}, "--tolerance"},
      {{"decompose", "--missing", "ignore"}, "--missing ignore"},
      {{"decompose", "--method", "hooi", "--restarts", "2"}, "--restarts"},
      {{"decompose", "--method", "cp", "--solver", "lapack"}, "--solver lapack"},
      {{"decompose", "--method", "cp", "--energy", "0.5"}, "--energy"},
      {{"decompose", "--rank", "auto"}, "--rank auto"},
      {{"decompose", "--stem"}, "need --words"},
      {{"decompose", "--query", "SELECT 1"}, "--query"},
      {{"train", "-o", model, "--rank", "auto"}, "auto cannot take --rank auto"},
      {{"train", "-o", model, "--method", "mix", "--without", "habits"}, "--without"},
      {{"train", "-o", model, "--validation", "temporal"}, "--validation needs --rank auto"},
      {{"train", "-o", model, "--standardize", "tag"}, "--standardize"},
      {{"evaluate", "--split", "random", "--missing", "ignore"}, "--missing ignore"},
      {{"evaluate", "--split", "random", "--method", "mix,popular", "--rank", "4"}, "--rank"},
      {{"evaluate", "--split", "random", "--method", "mix", "--weight", "log"}, "--weight"},
      {{"evaluate", "--split", "random", "--method", "pitf", "--without", "habits"}, "--without"}};
  for (auto [call, cause] : calls) {
    call.insert(call.begin() + 1, input);
    BOOST_CHECK(cli_fails(call, 2, {cause}));
  }
  cli_text({"train", input, "-o", model, "--method", "mix"});
  BOOST_CHECK(cli_fails({"info", model, "--top", "3"}, 2, {"--top"}));
  BOOST_CHECK(cli_fails({"recommend", model, "--user", "u", "--weight", "log"}, 2, {"--fold-in"}));
  BOOST_CHECK(cli_fails({"show", model, "--lines", "tag"}, 2, {"--html"}));
}

BOOST_AUTO_TEST_CASE(rank_auto_works_for_every_method_with_a_rank) {
  const Json results = cli_json({"evaluate", input, "--split", "random", "--method",
                                 "mix,cp,hooi,pitf", "--rank", "auto", "--top", "16"})
                           .at("results");
  BOOST_CHECK(!results[0].contains("rank_search"));
  for (const Json& result : {results[1], results[2], results[3]}) {
    const Json& trials = result.at("rank_search");
    BOOST_CHECK_EQUAL(trials.size(), 5);
    const Json best = std::ranges::max(
        trials, {}, [](const Json& trial) { return trial.at("score").get<double>(); });
    BOOST_CHECK_EQUAL(result.at("rank")[0], best.at("rank")[0]);
  }
}

BOOST_AUTO_TEST_CASE(a_label_is_not_taken_for_an_option) {
  cli_text({"train", input, "-o", model, "--method", "mix"});
  BOOST_CHECK(mentions(run_cli({"recommend", model, "--user", "80`s", "--item", "`rank`"}).err,
                       {"\"80`s\"", R"("\x60rank\x60")"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
