#include <fmt/format.h>

#include "cubesvd/base/random.hpp"
#include "support/cli.hpp"

// An evaluation holds out rows, and scores the lists that each method would serve.
namespace cubesvd::test {
namespace {

Json scores_of_method(const Json& evaluation, const std::string& method) {
  for (const Json& result : evaluation.at("results")) {
    if (result.at("method") == method) return result;
  }
  throw InvalidArgument("there is no result for " + method);
}

// Seven users buy on each of ten days, and come back to the same three items.
std::string ten_days_of_repeats() {
  std::string rows = "user,item,when\n";
  for (int day = 1; day <= 10; ++day) {
    for (int user = 0; user < 7; ++user)
      rows += fmt::format("u{},p{},2024-03-{:02}\n", user, user + day % 3, day);
  }
  return rows;
}

// Each user keeps to one of ten groups of twelve items.
std::string rows_in_groups(Count count, std::uint64_t seed) {
  Random random(seed);
  std::string rows = "user,item\n";
  for (Count row = 0; row < count; ++row) {
    const Count user = random.below(400);
    rows += fmt::format("u{},g{}-{}\n", user, user % 10, random.below(12));
  }
  return rows;
}

Strings evaluation_of(const std::string& file, const Strings& options) {
  Strings call{"evaluate", file, "--columns", "user,item", "--predict", "item"};
  call.insert(call.end(), options.begin(), options.end());
  return call;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(evaluation_test, Files)

BOOST_AUTO_TEST_CASE(a_split_by_time_holds_out_the_newest_rows_and_not_their_cells) {
  const std::string file = write("in.csv", ten_days_of_repeats());
  const auto rows_tested = [&](const std::string& option, const std::string& value) {
    const Json result = cli_json(evaluation_of(
        file, {"--time", "when", "--method", "popular", option, value}))["results"][0];
    return result["test_rows"].get<int>();
  };
  BOOST_CHECK_EQUAL(rows_tested("--split", "temporal"), 7);
  BOOST_CHECK_EQUAL(rows_tested("--split", "last"), 7);
  BOOST_CHECK_EQUAL(rows_tested("--split", "random"), 7);
  BOOST_CHECK_EQUAL(rows_tested("--cut", "2024-03-08"), 21);
}

BOOST_AUTO_TEST_CASE(an_answer_that_the_list_leaves_out_scores_nothing) {
  const std::string test = write("test.csv", "user,item\nu0,p0\nu0,p0\nu1,p2\nu5,p6\n");
  const app::Finished run =
      run_cli(evaluation_of(write("in.csv", ten_days_of_repeats()), {"--test", test, "--json"}));
  BOOST_CHECK(mentions(run.err, {"all 4 test rows", "training"}));
  const Json evaluation = Json::parse(run.out);
  for (const char* method : {"auto", "popular", "knn"})
    BOOST_CHECK_EQUAL(scores_of_method(evaluation, method)["mrr"], 0);
  // Only this baseline lists what a user has had.
  BOOST_CHECK_EQUAL(scores_of_method(evaluation, "repeat")["recall"], 1);
}

BOOST_AUTO_TEST_CASE(repeat_is_ranked_among_the_users_other_old_answers) {
  const std::string file = write("in.csv", "user,item\na,p\na,p\na,p\na,q\na,q\na,r\n");
  const Json evaluation = cli_json(
      evaluation_of(file, {"--test", write("test.csv", "user,item\na,q\n"), "--method", "repeat"}));
  BOOST_CHECK_EQUAL(scores_of_method(evaluation, "repeat")["mrr"], 0.5);
}

BOOST_AUTO_TEST_CASE(repeats_of_a_tagging_count_once) {
  cli_text({"generate", "--scale", "0.001", "-o", path("tags.csv")});
  const auto f1_of = [](Strings call) {
    call.insert(call.end(), {"--split", "random", "--method", "mix"});
    return cli_json(call)["results"][0]["f1"];
  };
  const std::string copy = write("copy.csv", read_whole_file(path("tags.csv")));
  BOOST_CHECK(f1_of({"evaluate", path("tags.csv"), copy}) == f1_of({"evaluate", path("tags.csv")}));
}

BOOST_AUTO_TEST_CASE(recall_and_ndcg_are_means_over_questions_at_the_length_asked_for) {
  // By popularity the list is p, q, r. The first question finds one of its two answers, in second
  // place.
  const std::string file = write("in.csv", "user,item\na,p\nb,p\nc,p\na,q\nb,q\na,r\n");
  const std::string test = write("test.csv", "user,item\nx,q\nx,r\ny,p\n");
  const Json result = cli_json(
      evaluation_of(file, {"--test", test, "--method", "popular", "-n", "2"}))["results"][0];
  const double second_place = 1 / std::log2(3);
  BOOST_CHECK(near(result["recall"].get<double>(), (0.5 + 1) / 2));
  BOOST_CHECK(near(result["ndcg"].get<double>(), (second_place / (1 + second_place) + 1) / 2));
}

BOOST_AUTO_TEST_CASE(neighbours_and_the_trees_beat_popularity) {
  const Json evaluation =
      cli_json(evaluation_of(write("in.csv", rows_in_groups(1600, 1)), {"--split", "random"}));
  const double popular = scores_of_method(evaluation, "popular")["mrr"];
  BOOST_CHECK_GT(scores_of_method(evaluation, "knn")["mrr"].get<double>(), 2 * popular);
  BOOST_CHECK_GT(scores_of_method(evaluation, "auto")["mrr"].get<double>(), 2 * popular);
}

BOOST_AUTO_TEST_CASE(validation_rows_shape_the_trees_and_stay_out_of_the_model) {
  const std::string file = write("in.csv", rows_in_groups(1600, 1));
  const auto trained = [&](const Strings& options) {
    Strings call = evaluation_of(file, options);
    call[0] = "train";
    call.insert(call.end(), {"-o", path("m.npz")});
    const Json entries = cli_json(call)["entries"];
    return std::pair(entries, cli_json({"recommend", path("m.npz"), "--user", "u1"}));
  };
  const auto [entries, answer] = trained({});
  const auto [entries_with, answer_with] =
      trained({"--validation", write("valid.csv", rows_in_groups(1500, 2))});
  BOOST_CHECK_EQUAL(entries, entries_with);
  BOOST_CHECK(answer != answer_with);
  // Rows that are too few for trees must not leave the model without any.
  BOOST_CHECK(trained({"--validation", write("few.csv", rows_in_groups(20, 2))}).second == answer);
  BOOST_CHECK(answer_with["results"][0]["label"].get<std::string>().starts_with("g1-"));
}

BOOST_AUTO_TEST_CASE(validation_rows_count_as_true_answers_in_the_filter) {
  const std::string file = write("in.csv", "user,item\na,p\nb,p\nc,p\na,q\nb,q\na,r\nx,s\n");
  const Strings options{"--test", write("test.csv", "user,item\nx,q\n"), "--method",
                        "auto,popular"};
  Strings call = evaluation_of(file, options);
  BOOST_CHECK_EQUAL(scores_of_method(cli_json(call), "popular")["mrr"], 0.5);
  call.insert(call.end(), {"--validation", write("valid.csv", "user,item\nx,p\n")});
  BOOST_CHECK_EQUAL(scores_of_method(cli_json(call), "popular")["mrr"], 1);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
