#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

struct Trained : Files {
  std::string input = write(
      "tags.csv",
      "tag,photo,userID\nsea,p1,ada\nship,p1,ada\nsea,p2,bob\n=x,p2,bob\nship,p3,bob\nsea,p3,cy\n");
  std::string model = path("m.npz");
  Json summary = cli_json({"train", input, "-o", model});
};

Json best_label(const Strings& arguments) {
  return cli_json(arguments).at("results").at(0).at("label");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recommend_test, Trained)

BOOST_AUTO_TEST_CASE(auto_is_the_default_and_columns_go_by_role) {
  BOOST_CHECK_EQUAL(summary.at("method"), "auto");
  BOOST_CHECK_EQUAL(summary.at("modes").dump(), R"(["userID","photo","tag"])");
  BOOST_CHECK_EQUAL(best_label({"recommend", model, "--user", "ada", "--item", "p1"}), "=x");
  BOOST_CHECK_EQUAL(
      best_label({"recommend", model, "--user", "cy", "--item", "p2", "--given", "SEA,=x"}),
      "ship");
  BOOST_CHECK(mentions(run_cli({"recommend", model, "--user", "adda", "--item", "p1"}).err,
                       {"did you mean \"ada\""}));
}

BOOST_AUTO_TEST_CASE(other_modes_and_similar_labels) {
  BOOST_CHECK_EQUAL(
      best_label({"recommend", model, "--user", "bob", "--tag", "ship", "--keep-known"}), "p3");
  BOOST_CHECK_NE(best_label({"recommend", model, "--user", "bob", "--tag", "ship"}), "p3");
  BOOST_CHECK_EQUAL(best_label({"recommend", model, "--at", "?,p3,sea"}), "bob");
  BOOST_CHECK_EQUAL(best_label({"similar", model, "--mode", "tag", "=x", "-n", "1"}), "sea");
  BOOST_CHECK_EQUAL(cli_json({"similar", model, "--mode", "user", "ada"}).at("results").size(), 2);
  BOOST_CHECK(cli_fails({"similar", model, "--mode", "tag", "shpi"}, 1, {"did you mean \"ship\""}));
  BOOST_CHECK(cli_fails({"similar", model, "--mode", "colour", "red"}, 2, {"userID, photo, tag"}));
  BOOST_CHECK(cli_fails({"recommend", model}, 2, {"--user"}));
}

BOOST_AUTO_TEST_CASE(a_batch_with_or_without_a_header) {
  const std::string answers =
      cli_text({"recommend", model, "-n", "1", "--batch", write("a.csv", "ada,p1\n=who,p3\n")});
  BOOST_CHECK(
      mentions(answers, {"user,item,rank,tag,score\nada,p1,1,\"'=x\",", "\n\"'=who\",p3,1,"}));
  BOOST_CHECK_EQUAL(cli_text({"recommend", model, "-n", "1", "--batch",
                              write("b.csv", "Item;User\r\np1;ada\r\np3;=who\r\n")}),
                    answers);
  const Json given =
      cli_json({"recommend", model, "--batch", write("c.csv", "user,item,given\ncy,p1,sea|=x\n")});
  BOOST_CHECK_EQUAL(given.at("results").at(0).at("results").size(), 1);
}

BOOST_AUTO_TEST_CASE(folding_in_for_one_call_or_for_good) {
  const std::string more = write("more.csv", "user,item,tag\neve,p1,moon\neve,p2,moon\n");
  const Json once =
      cli_json({"recommend", model, "--user", "eve", "--item", "new", "--fold-in", more});
  BOOST_CHECK_EQUAL(once.at("results").at(0).at("label"), "moon");
  cli_text({"fold-in", model, more, "-o", model});
  BOOST_CHECK_EQUAL(cli_json({"recommend", model, "--user", "eve", "--item", "new"}), once);
}

BOOST_AUTO_TEST_CASE(the_thesis_experiment_is_one_command) {
  cli_text({"generate", "--scale", "0.01", "-o", path("g.csv")});
  const Json results =
      cli_json({"evaluate", path("g.csv"), "--top", "100", "--split", "random,temporal", "--method",
                "hosvd,svd", "--rank", "auto", "--html", path("e.html")})
          .at("results");
  BOOST_REQUIRE_EQUAL(results.size(), 4);
  BOOST_CHECK_EQUAL(results[3].at("split"), "temporal");
  BOOST_CHECK_EQUAL(results[0].at("f1").size(), 5);
  BOOST_CHECK_GT(results[0].at("f1").at(4).get<double>(), results[1].at("f1").at(4).get<double>());
  const std::string page = read_whole_file(path("e.html"));
  BOOST_CHECK(mentions(page, {"<svg", "Held out: temporal", "precision"}));
  BOOST_CHECK(page.find("http:") == std::string::npos && page.find("<script") == std::string::npos);
  BOOST_CHECK(cli_fails({"evaluate", input}, 2, {"--split"}));
  BOOST_CHECK(mentions(run_cli({"evaluate", input, "--test", input, "--method", "mix"}).err,
                       {"6 test taggings are also in the training"}));
}

BOOST_AUTO_TEST_CASE(any_column_of_a_small_table) {
  const std::string facts = write("facts.csv",
                                  "drug,does,to\naspirin,treats,pain\naspirin,treats,"
                                  "fever\nibuprofen,treats,pain\nibuprofen,causes,ulcer\n");
  const std::string trained = path("facts.npz");
  BOOST_CHECK(mentions(cli_text({"train", facts, "--columns", "drug,does,to", "--predict",
                                 "to,drug", "-o", trained}),
                       {"predict drug and to"}));
  const Json best = cli_json({"recommend", trained, "--at", "ibuprofen,treats,?", "--explain",
                              "--exclude", "ulcer"})["results"];
  BOOST_CHECK(best.size() == 1 && best[0]["label"] == "fever" && !best[0]["reasons"].empty());
  BOOST_CHECK_EQUAL(cli_json({"recommend", trained, "--at", "ibuprofen,treats,?", "--keep-known",
                              "--prefix", "P"})["results"][0]["label"],
                    "pain");
  BOOST_CHECK_EQUAL(cli_json({"recommend", trained, "--at", "?,*,ulcer"})["results"][0]["label"],
                    "ibuprofen");
  BOOST_CHECK_EQUAL(cli_json({"similar", trained, "--mode", "to", "fever"})["results"][0]["count"],
                    2);
  BOOST_CHECK_EQUAL(
      cli_json({"similar", trained, "--mode", "to", "--pairs"})["pairs"][0]["labels"].dump(),
      R"(["pain","fever"])");
  const Json result = cli_json({"evaluate", facts, "--test",
                                write("test.csv", "drug,does,to\nibuprofen,treats,fever\n"),
                                "--columns", "drug,does,to", "--predict", "to"})["results"][1];
  BOOST_CHECK(result["method"] == "popular" && result["hits"].dump() == "[0.0,1.0,1.0]");
  BOOST_CHECK(
      cli_fails({"train", facts, "--columns", "drug,does,to", "--predict", "dose", "-o", trained},
                2, {"dose"}));
  BOOST_CHECK(cli_fails({"train", facts, "--predict", "to", "--method", "folkrank", "-o", trained},
                        2, {"--predict"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
