#include <fmt/format.h>

#include <algorithm>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "cubesvd/commands/option_table.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

// A question gets the same answer however it is put.
namespace cubesvd::test {
namespace {

Strings answered_labels(const Json& answer) {
  Strings labels;
  for (const Json& result : answer.at("results")) labels.push_back(result.at("label"));
  return labels;
}

// Each of 20 users has most of the 8 items of one of two groups.
std::string users_in_two_groups(const std::string& header) {
  std::string rows = header + '\n';
  for (int user = 0; user < 20; ++user) {
    for (int item = 0; item < 8; ++item) {
      if (item != user % 8)
        rows += fmt::format("u{},{}{},d{}\n", user, user < 10 ? 'a' : 'b', item, item % 2);
    }
  }
  return rows;
}

struct TrainedModels : Files {
  std::string train(const std::string& rows, Strings options) const {
    options.insert(options.begin(), {"train", write("rows.csv", rows), "-o", path("m.npz")});
    cli_text(options);
    return path("m.npz");
  }
  [[nodiscard]] std::string of_groups() const {
    return train(users_in_two_groups("user,item,day"),
                 {"--columns", "user,item", "--predict", "item"});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(questions_test, TrainedModels)

BOOST_AUTO_TEST_CASE(a_batch_for_a_column_may_have_any_delimiter) {
  const std::string model = train(users_in_two_groups("user,item,day"),
                                  {"--columns", "user,item,day", "--predict", "item"});
  const Strings alone = answered_labels(cli_json({"recommend", model, "--at", "u3,?,d1"}));
  BOOST_CHECK_EQUAL(alone.at(0), "a3");
  for (const char* rows :
       {"user,day\nu3,d1\n", "day\tuser\nd1\tu3\n", "user;day;note\nu3;d1;x\n"}) {
    const std::string batch = write("q.csv", rows);
    BOOST_CHECK(answered_labels(cli_json({"recommend", model, "--batch", batch})["results"][0]) ==
                alone);
    BOOST_CHECK(answered_labels(cli_json({"recommend", model, "--batch", batch, "--for",
                                          "item"})["results"][0]) == alone);
  }
}

BOOST_AUTO_TEST_CASE(the_columns_of_a_batch_go_by_their_names) {
  const std::string model =
      train("user,item,tag\nada,p1,sea\nada,p1,ship\nben,p2,sea\nben,p1,sky\ncy,p3,moss\n", {});
  const Json by_item = cli_json(
      {"recommend", model, "--batch", write("q.csv", "item,given\np1,sea|sky\np3,\n")})["results"];
  BOOST_REQUIRE_EQUAL(by_item.size(), 2);
  BOOST_CHECK(by_item[0]["results"] ==
              cli_json({"recommend", model, "--item", "p1", "--given", "sea,sky"})["results"]);

  const Json by_tag =
      cli_json({"recommend", model, "--batch", write("q.csv", "user,tag\ncy,sea\n")})["results"];
  BOOST_REQUIRE_EQUAL(by_tag.size(), 1);
  BOOST_CHECK(by_tag[0]["results"] ==
              cli_json({"recommend", model, "--user", "cy", "--tag", "sea"})["results"]);
}

BOOST_AUTO_TEST_CASE(a_batch_uses_each_column_wherever_the_mode_named_item_stands) {
  const std::string rows = write("in.csv", users_in_two_groups("user,item,day"));
  for (const auto& [columns, at] :
       {std::pair("user,day,item", "u3,d0,?"), {"item,day,user", "?,d0,u3"}}) {
    cli_text({"decompose", rows, "--columns", columns, "--rank", "4", "-o", path("m.npz")});
    const Json batch =
        cli_json({"recommend", path("m.npz"), "--batch", write("q.csv", "user,day\nu3,d0\n")});
    BOOST_CHECK(batch["results"][0]["results"] ==
                cli_json({"recommend", path("m.npz"), "--at", at})["results"]);
  }
}

BOOST_AUTO_TEST_CASE(a_model_that_lists_its_rows_is_not_public) {
  const app::RunningService service(
      train(users_in_two_groups("card,item,day"),
            {"--columns", "card,item", "--predict", "item", "--method", "repeat"}),
      {"--public"});
  BOOST_CHECK(
      app::HttpClient(service.port()).get("/predict?mode=item&card=u0").starts_with("403 "));
}

BOOST_AUTO_TEST_CASE(users_under_an_unusual_name_get_no_personal_answer_in_public) {
  const app::RunningService service(
      train(users_in_two_groups("kunde,item,day"),
            {"--columns", "kunde,item", "--predict", "item", "--method", "mix"}),
      {"--public"});
  const app::HttpClient client(service.port());
  BOOST_CHECK(
      mentions(client.get("/predict?mode=item&kunde=u0"), {"200 ", "does without the kunde"}));
  BOOST_CHECK_EQUAL(client.get("/predict?mode=item&kunde=u0"),
                    client.get("/predict?mode=item&kunde=nobody"));
}

BOOST_AUTO_TEST_CASE(a_row_without_labels_keeps_its_number) {
  const std::string model = of_groups();
  const auto answers = [&](const char* rows) {
    return cli_text({"recommend", model, "--batch", write("q.csv", rows), "-n", "1"});
  };
  BOOST_CHECK(mentions(answers("user\nu0\n\"\"\nu11\n"), {"1,1,a0,", "3,1,b3,"}));
  BOOST_CHECK_EQUAL(answers("user,note\nu0,\n\nu11,\n,\n,\n"), answers("user\nu0\nu11\n"));
  BOOST_CHECK_EQUAL(answers("user\n"), "row,rank,label,score\n");
}

BOOST_AUTO_TEST_CASE(a_column_that_may_be_misspelled_gets_a_notice) {
  const std::string model = train(users_in_two_groups("user,item,day"),
                                  {"--columns", "user,item,day", "--predict", "item"});
  BOOST_CHECK(
      mentions(run_cli({"recommend", model, "--batch", write("q.csv", "usr,day\nu3,d1\n")}).err,
               {"not read", "usr"}));
}

BOOST_AUTO_TEST_CASE(a_batch_counts_each_kind_of_notice) {
  std::string users = "user\n";
  for (int user = 0; user < 70; ++user) users += fmt::format("u{}\n", user);
  const app::Finished run = run_cli({"recommend", of_groups(), "--batch", write("q.csv", users)});
  BOOST_CHECK(mentions(run.err, {"50 of 70 questions", "unknown user", "\"u20\""}));
  BOOST_CHECK(mentions(run.err, {"20 of 70 questions", "holds already"}));
  BOOST_CHECK_EQUAL(std::ranges::count(run.err, '\n'), 2);
}

BOOST_AUTO_TEST_CASE(a_table_of_users_and_items_is_asked_by_those_names) {
  const std::string model = of_groups();
  BOOST_CHECK_EQUAL(
      answered_labels(cli_json({"recommend", model, "--user", "u0", "--for", "item"})).at(0), "a0");
  BOOST_CHECK_EQUAL(answered_labels(cli_json({"recommend", model, "--user", "u11"})).at(0), "b3");
}

BOOST_AUTO_TEST_CASE(the_service_takes_a_column_of_any_name) {
  const std::string model = train(users_in_two_groups("mode,prefix,n"),
                                  {"--columns", "mode,prefix,n", "--predict", "prefix"});
  const std::string expected =
      cli_text({"recommend", model, "--at", "u3,?,d1", "-n", "2", "--json"});
  const app::RunningService service(model);
  const app::HttpClient client(service.port());
  const auto post = [&](std::string_view body) {
    return client.request("POST", "", "/predict", body);
  };
  BOOST_CHECK_EQUAL(client.get("/predict?mode=prefix&at.mode=u3&at.n=d1&n=2"), "200 " + expected);
  BOOST_CHECK_EQUAL(post(R"({"mode": "prefix", "at": {"mode": "u3", "n": "d1"}, "n": 2})"),
                    "200 " + expected);

  const std::string batch =
      post(R"({"mode": "prefix", "n": 2, "requests": [{"at": {"mode": "u3", "n": "d1"}},
                                    {"mode": "n", "at": {"prefix": "a2"}, "n": 1}]})");
  const Json answers = Json::parse(batch.substr(batch.find('{')))["results"];
  BOOST_CHECK(answers[0] == Json::parse(expected));
  BOOST_CHECK(answered_labels(answers[1]) == Strings{"d0"});
  BOOST_CHECK(mentions(post(R"({"mode": "prefix", "at": {"nope": "x"}})"), {"400 ", "nope"}));
  BOOST_CHECK(mentions(post(R"({"mode": "prefix", "at": ["u3"]})"), {"400 ", "object"}));
}

BOOST_AUTO_TEST_CASE(filled_in_ratings_leave_out_known_cells_and_agree_with_reconstruct) {
  std::string rows = "user,film,stars\n";
  for (int user = 0; user < 30; ++user) {
    for (int film = 0; film < 12; ++film) {
      if ((user + 2 * film) % 5 != 0)
        rows += fmt::format("u{},f{},{}\n", user, film, std::min(1 + user % 3 + film / 2, 5));
    }
  }
  const std::string model = path("m.npz");
  cli_text({"decompose", write("r.csv", rows), "--columns", "user,film", "--value", "stars",
            "--missing", "ignore", "--rank", "1", "-o", model});
  const Json answer = cli_json({"recommend", model, "--at", "u5,?", "-n", "12"});
  BOOST_CHECK(std::ranges::is_permutation(answered_labels(answer), Strings{"f0", "f5", "f10"}));
  for (const Json& result : answer["results"]) {
    const Json cell =
        cli_json({"reconstruct", model, "--at", "u5," + result["label"].get<std::string>()});
    BOOST_CHECK(near(result["score"].get<double>(), cell["value"].get<double>()));
    BOOST_CHECK_LE(result["score"].get<double>(), 5);
  }
}

BOOST_AUTO_TEST_CASE(a_model_keeps_each_rows_time) {
  const std::string model = train("who,what,when\nada,tea,30\nada,tea,10\nben,jam,20\nben,tea,40\n",
                                  {"--columns", "who,what", "--predict", "what", "--time", "when"});
  const auto times = [&] {
    const Model loaded = load_model(model);
    const auto kept = loaded.engine.value().table().rows.events->times();
    return Values(kept.begin(), kept.end());
  };
  BOOST_CHECK(times() == (Values{10, 30, 20, 40}));
  cli_text(
      {"fold-in", model, write("more.csv", "who,what,when\nada,tea,15\ncy,jam,50\n"), "-o", model});
  BOOST_CHECK(times() == (Values{10, 15, 30, 20, 40, 50}));
  cli_text({"forget", model, "--mode", "who", "ben", "-o", model});
  BOOST_CHECK(times() == (Values{10, 15, 30, 50}));
}

BOOST_AUTO_TEST_CASE(help_lists_every_row_of_the_option_table) {
  for (const CommandSpec& command : command_specs()) {
    const std::string help = cli_text({command.name, "--help"});
    BOOST_CHECK_EQUAL(help.find('`'), std::string::npos);
    for (const OptionSection& section : command.sections) {
      for (const OptionSpec& option : section.options)
        BOOST_CHECK(mentions(help, {"--" + option.id + ' '}));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
