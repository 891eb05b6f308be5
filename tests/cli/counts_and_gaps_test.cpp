#include <fmt/format.h>

#include "cubesvd/base/random.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

Strings with_input(const std::string& command, Strings arguments, const Strings& more) {
  arguments.insert(arguments.begin(), command);
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::string ratings() {
  Random random(1);
  std::string rows = "user,film,stars\n";
  for (int cell = 0; cell < 2400; ++cell) {
    const int user = cell / 40;
    const int film = cell % 40;
    const double liking =
        2 + film % 3 + 1.5 * std::sin(user) * std::cos(film) + 0.5 * random.centred();
    if (random.below(2) == 0)
      rows += fmt::format("u{},f{},{}\n", user, film, std::clamp(std::round(liking), 1.0, 5.0));
  }
  return rows;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(counts_and_gaps_test, Files)

BOOST_AUTO_TEST_CASE(a_poisson_model_reads_as_shares_and_answers_every_command) {
  const std::string name = "<b> a product whose name is much too long for one line of any chart";
  std::string rows = "product,when\n";
  for (int day = 1; day <= 28; ++day)
    rows += fmt::format(
        "{0},2024-02-{1:02}T09:00\n{0},2024-02-{1:02}T09:30\nbread,2024-02-{1:02}T09:10\nwine,2024-"
        "02-{1:02}T18:00\n",
        name, day);
  const std::string model = path("m.npz");
  BOOST_CHECK(mentions(
      cli_text({"decompose", write("in.csv", rows), "--columns", "product", "--bin",
                "when=weekday,hour-of-day", "--method", "poisson", "--rank", "2", "-o", model}),
      {"component 1, 75% of the events", "wine (100%)", "the same components"}));
  const std::string page = cli_text({"show", model, "--html", "-"});
  BOOST_CHECK(mentions(page, {name.substr(3)}) && !mentions(page, {"<b>"}) &&
              !mentions(page, {"Kruskal"}));
  BOOST_CHECK(page.find("<span>Monday") < page.find("<span>Friday") &&
              page.find("<span>Friday") < page.find("<span>Sunday") &&
              page.find("<span>Sunday") < page.find("Solver details"));
  BOOST_CHECK_EQUAL(cli_json({"query", model, "--mode", "hour-of-day", "--for", "product",
                              "18"})["results"][0]["label"],
                    "wine");
  cli_text(
      {"fold-in", model, write("new.csv", "product,when\nbeer,2024-02-01T18:00\n"), "-o", model});
  BOOST_CHECK(
      near(cli_json({"reconstruct", model, "--at", "beer,Friday,18"})["value"], 1.0 / 7, 1e-3));
  BOOST_CHECK(cli_fails({"decompose", write("bad.csv", "a,b,v\nx,y,2\nx,y,-1\n"), "--columns",
                         "a,b", "--value", "v", "--method", "poisson"},
                        1, {"bad.csv:3", "negative"}));
}

BOOST_AUTO_TEST_CASE(ratings_are_predicted_on_their_scale_and_evaluated) {
  const Strings input{write("in.csv", ratings()),
                      "--columns",
                      "user,film",
                      "--value",
                      "stars",
                      "--missing",
                      "ignore"};
  const Json made = cli_json(with_input("decompose", input, {"-o", path("m.npz")}));
  BOOST_CHECK(made["kruskal"].is_null() && made["core_consistency"].is_null());
  BOOST_CHECK(made["held_out_rmse"] < made["held_out_rmse_of_mean"]);
  BOOST_CHECK(cli_json({"info", path("m.npz")})["rank_search"] == made["rank_search"]);
  const Values all = cli_json({"reconstruct", path("m.npz"), "--at", ":,:"})["values"];
  BOOST_CHECK(std::ranges::min(all) == 1 && std::ranges::max(all) == 5);

  const Json results = cli_json(with_input("evaluate", input, {"--split", "random"}))["results"];
  BOOST_CHECK(results[0]["method"] == "cp" && results[2]["method"] == "mean");
  BOOST_CHECK(results[0]["rmse"] < results[1]["rmse"] && results[1]["rmse"] < results[2]["rmse"]);
  const Json of_mean = cli_json({"evaluate", write("train.csv", "a,b,v\nx,p,1\nx,q,2\ny,p,3\n"),
                                 "--test", write("test.csv", "a,b,v\ny,q,5\nz,q,1\n"), "--columns",
                                 "a,b", "--value", "v", "--missing", "ignore"})["results"][2];
  BOOST_CHECK(near(of_mean["rmse"], std::sqrt(5)) && near(of_mean["mae"], 2));
}

BOOST_AUTO_TEST_CASE(outliers_are_given_in_the_units_of_each_measure) {
  Random random(1);
  std::string rows = "hour,room,volts,lux\n";
  for (int cell = 0; cell < 600; ++cell)
    rows += fmt::format("{},r{},{},{}\n", cell / 10, cell % 10,
                        cell == 123 ? 2.5 : 3 + 0.01 * random.centred(),
                        100 * (cell / 10 % 12) + 20 * random.centred());
  const Strings input{write("in.csv", rows), "--columns", "hour,room", "--value", "volts,lux"};
  const Json found = cli_json(with_input("outliers", input, {"-n", "2"}));
  BOOST_CHECK_EQUAL(found["cells"][0]["labels"].dump(), R"(["12","r3","volts"])");
  BOOST_CHECK(near(found["cells"][0]["value"], 2.5) &&
              near(found["cells"][0]["expected"], 3, 0.01));
  BOOST_CHECK(found["slices"][0]["labels"][0] == "12" && found["slices"][0]["unit"] == "volts");
  BOOST_CHECK(
      mentions(cli_text(with_input("outliers", input, {"--html", "-"})), {"r3", "expected"}));
}

BOOST_AUTO_TEST_CASE(a_component_that_is_one_cell_and_groups_that_vary_are_told) {
  const Strings input{write("in.csv", ratings() + "u1,f1,9000\n"), "--columns", "user,film",
                      "--value", "stars"};
  BOOST_CHECK(
      mentions(cli_json(with_input("decompose", input, {"--rank", "2"}))["notices"].get<Strings>(),
               {"the one cell \"u1\", \"f1\"", "poisson", "outliers"}));
  BOOST_CHECK(
      mentions(cli_text(with_input("cluster", input, {"--groups", "6"})), {"different groups"}));
  BOOST_CHECK(
      near(cli_json({"cluster", write("two.csv", "user,item,tag\na,p,x\nb,p,x\nc,q,y\nd,q,y\n"),
                     "--groups", "2"})["start_agreement"][1],
           1));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
