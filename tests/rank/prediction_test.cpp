#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cubesvd/base/random.hpp"
#include "cubesvd/cubesvd.hpp"
#include "cubesvd/rank/training.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

// The group of c is the sum of those of a and b, modulo 8. No two columns say anything of each
// other.
std::string sums_of_groups() {
  Random random(1);
  std::set<std::tuple<Count, Count, Count>> seen;
  std::string rows = "a,b,day,c\n";
  for (int row = 0; row < 2500; ++row) {
    const Count a = random.below(40);
    const Count b = random.below(40);
    const Count day = random.below(3);
    const Count c = (a + b) % 8 + 8 * random.below(2);
    // A repeat of a training row is no new answer, so it could not be predicted.
    if (seen.emplace(a, b, c).second) rows += fmt::format("a{},b{},d{},c{}\n", a, b, day, c);
  }
  return rows;
}

// Each user keeps to one of 8 genres, and to one of its two names.
std::string music() {
  Random random(2);
  std::string rows = "user,item,tag\nu7,band7-0,zydeco\n";
  for (int band = 0; band < 20; ++band) rows += fmt::format("u3,band3-{},mine\n", band);
  for (int row = 0; row < 3200; ++row)
    rows += fmt::format("u{},band{}-{},{}{}\n", row % 320, row % 8, random.below(20),
                        row / 8 % 2 == 0 ? "genre" : "style", row % 8);
  return rows;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(prediction_test, Files)

BOOST_AUTO_TEST_CASE(a_rule_that_no_pair_shows_is_learned_at_any_order) {
  for (const bool has_noise_column : {false, true}) {
    const Strings columns =
        has_noise_column ? Strings{"a", "b", "day", "c"} : Strings{"a", "b", "c"};
    const auto methods =
        evaluate_prediction(write("in.csv", sums_of_groups()), std::nullopt,
                            {.columns = {.modes = columns}},
                            {.training = {.predicted = {"c"}}, .splits = {SplitKind::random}})
            .value.splits[0]
            .methods;
    BOOST_CHECK_GT(methods[0].scores[0].estimate.value, 0.6);
    BOOST_CHECK_LT(methods[2].scores[0].estimate.value, 0.4);
  }
}

BOOST_AUTO_TEST_CASE(the_baselines_follow_the_protocol) {
  // By popularity p leads, and q and r tie. Training holds (y, p), and the test both (y, q) and (y,
  // r).
  const auto card = evaluate_prediction(write("train.csv", "a,b\nx,p\ny,p\nx,q\nx,r\n"),
                                        write("test.csv", "a,b\ny,q\ny,r\nz,q\nx,new\n"),
                                        {.columns = {.modes = {"a", "b"}}},
                                        {.methods = {"popular"}, .training = {.predicted = {"b"}}})
                        .value;
  const std::vector<Score>& scores = card.splits[0].methods[0].scores;
  BOOST_CHECK(near(scores[0].estimate.value, (1 + 1 + 1 / 2.5 + 0) / 4));
  BOOST_CHECK(scores[1].estimate.value == 0.5 && scores[2].estimate.value == 0.75);
}

BOOST_AUTO_TEST_CASE(a_model_is_the_same_on_any_number_of_threads_and_after_loading) {
  const Dataset data = read(sums_of_groups(), {.columns = {.modes = {"a", "b", "c"}}}).value;
  const Model model = train(data, {.predicted = {"c"}}, {.threads = 1}).value;
  const Parts other =
      train(data, {.predicted = {"c"}}, {.threads = 2}).value.engine.value().table().learned.parts;
  BOOST_CHECK(model.engine.value().table().learned.parts.at("predict2_cp0") ==
              other.at("predict2_cp0"));
  save_model(model, path("m.npz"));
  const Model loaded = load_model(path("m.npz"));
  for (const Strings& at :
       {Strings{"a1", "b2", "?"}, {"*", "b2", "?"}, {"nobody", "*", "?"}, {"?", "b2", "c3"}})
    BOOST_CHECK(ask(model, {.at = at}, 5, {.explains = true}) ==
                ask(loaded, {.at = at}, 5, {.explains = true}));
  BOOST_CHECK(mentions(ask(model, {.at = {"?", "b2", "c3"}}).notices, {"`predict=a`"}));

  std::string more = "a,b,c\n";
  for (int b = 0; b < 40; ++b)
    more += b == 2 ? ""
                   : fmt::format("new,b{0},c{1}\nnew,b{0},c{2}\n", b, (1 + b) % 8, 8 + (1 + b) % 8);
  const Model grown = fold_in(loaded, write("more.csv", more)).value;
  BOOST_CHECK_EQUAL(
      std::stoi(ask(grown, {.at = {"new", "b2", "?"}}).results[0].label.substr(1)) % 8, 3);
}

BOOST_AUTO_TEST_CASE(a_part_of_the_wrong_shape_is_refused_when_rows_are_folded_in) {
  const Dataset data = read_taggings(write("in.csv", music())).value;
  for (const std::string method : {"auto", "pitf"}) {
    const TrainedTable whole = train(data, {.method = method}).value.engine.value().table();
    for (const auto& [name, part] : whole.learned.parts) {
      if (!part.label_mode || name.starts_with("similarity")) continue;
      BOOST_TEST_INFO_SCOPE(name);
      TrainedTable damaged = whole;
      damaged.learned.parts[name].values = DenseTensor({5000, part.values.shape()[1]});
      CHECK_FAILS(extend(damaged, whole.rows, whole.learned.decomposition), InvalidArgument,
                  "match");
    }
  }
}

BOOST_AUTO_TEST_CASE(taggings_answer_every_question) {
  const Model model = train(read_taggings(write("in.csv", music())).value).value;
  const auto labels = [&](const Question& question, Count count,
                          const AnswerOptions& options = {}) {
    Strings found;
    for (const Suggestion& result : ask(model, question, count, options).results)
      found.push_back(result.label);
    return found;
  };
  const Question personal{.user = "u0", .tag = "genre3"};
  for (const Question& question : {personal, Question{.tag = "genre3"}}) {
    for (const std::string& item : labels(question, 3)) BOOST_CHECK(item.starts_with("band3-"));
  }
  BOOST_CHECK(labels({.user = "u0", .ranked = "item"}, 1)[0].starts_with("band0-"));
  BOOST_CHECK(search(model, kTag, {"genre3"}, kItem, 3).results ==
              ask(model, {.tag = "genre3"}, 3).results);

  const Question own{.user = "u0", .tag = "genre0"};
  const Answer kept = ask(model, own, 1, {.keeps_known = true, .explains = true});
  BOOST_CHECK(kept.results[0].score == 1 &&
              mentions(kept.results[0].reasons, {"holds it already"}));
  BOOST_CHECK_EQUAL(std::ranges::count(labels(own, 1000), kept.results[0].label), 0);

  for (const Question& question : {personal, Question{.user = "u0", .item = "band3-1"}}) {
    Strings all = labels(question, 6);
    const std::string second = all[1];
    all.erase(all.begin() + 1);
    BOOST_CHECK(labels(question, 5, {.excluded = {second, "nothing"}}) == all);
    BOOST_CHECK(!ask(model, question, 1, {.explains = true}).results[0].reasons.empty());
  }
  BOOST_CHECK(mentions(
      ask(model, {.user = "u0", .item = "band3-1"}, 1, {.explains = true}).results[0].reasons,
      {"rows with the user \"u0\""}));
  BOOST_CHECK(labels({.user = "u0", .item = "band3-1"}, 5, {.prefix = "ZY"}) == Strings{"zydeco"});
  BOOST_CHECK_EQUAL(labels(personal, 50, {.prefix = "band7-"}).size(), 20);
}

BOOST_AUTO_TEST_CASE(synonyms_are_found_and_a_tag_of_one_person_is_discounted) {
  const Dataset data = read_taggings(write("in.csv", music())).value;
  const Model model = train(data, {.method = "popular"}).value;
  const Answer like = similar(model, "tag", "genre3");
  BOOST_CHECK(like.results[0].label == "style3" && like.results[0].count > 100U);
  const auto pair = similar_pairs(model, "tag", 1).pairs.at(0);
  BOOST_CHECK(pair[0].label != pair[1].label && pair[0].label.back() == pair[1].label.back());
  const Model plain = decompose(data, {.ranks = {12}}).value;
  const auto score_of_mine = [&](Similarity similarity) {
    const Answer all = similar(plain, "tag", "genre3", 100, similarity);
    return std::ranges::find(all.results, "mine", &Suggestion::label)->score;
  };
  BOOST_CHECK(near(score_of_mine(Similarity::usual), 0.4 * score_of_mine(Similarity::cosine)));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
