#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/split.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "support/naive.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

Answer ask(const std::string& method, const std::string& rows, const Question& request) {
  return recommend(train(taggings_of(rows), {method}).value, request);
}

double f1_at_5(const std::string& method, const Split& halves) {
  return tag_scores({method}, halves.train, halves.test).at("f1", 5).value;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(methods_test)

BOOST_AUTO_TEST_CASE(mix_adds_shares_and_breaks_ties_by_popularity) {
  const Answer answer = ask("mix", "u p a, u q a, u q b, u r c, v i a, w i d, x j c", {"u", "i"});
  BOOST_CHECK(labels_of(answer) == (Strings{"a", "d", "c", "b"}));
  BOOST_CHECK(each_near(scores_of(answer), {1, 0.5, 0.25, 0.25}));
}

BOOST_AUTO_TEST_CASE(recency_is_bll_plus_c) {
  // The ages are 100, 4 and 1 seconds.
  const Answer answer =
      ask("recency", "u p old 1, u q old 97, u r new 100, v i c 0, w i c 0, w i old 0", {"u", "i"});
  const double e = std::exp(1);
  BOOST_CHECK(labels_of(answer) == (Strings{"c", "old", "new"}));
  BOOST_CHECK(each_near(scores_of(answer), {e / (e + 1), 0.6 / 1.6 + 1 / (e + 1), 1 / 1.6}));
}

BOOST_AUTO_TEST_CASE(penalty_reward_puts_a_synonym_last) {
  // Nobody gives both "car" and "auto", and every item with one has the other.
  const Answer answer = ask(
      "penalty-reward", "a i car, b i car, c i car, d i auto, e i auto, a i red, a j car, b j auto",
      {"new", "i"});
  BOOST_CHECK(labels_of(answer) == (Strings{"car", "red", "auto"}));
  BOOST_CHECK(each_near(scores_of(answer), {3, 0.5, -1.5}));
}

BOOST_AUTO_TEST_CASE(folkrank_follows_its_formula) {
  // The nodes are u, v, i, j, a, b.
  const Matrix edges{{0, 0, 1, 0, 1, 0}, {0, 0, 1, 1, 0, 2}, {1, 1, 0, 0, 1, 1},
                     {0, 1, 0, 0, 0, 1}, {1, 0, 1, 0, 0, 0}, {0, 2, 1, 1, 0, 0}};
  const Values degrees{2, 4, 4, 2, 2, 4};
  const auto spread = [&](Values preference, double sum) {
    scale(preference, 1 / sum);
    Values weights = preference;
    for (int step = 0; step < 10; ++step) {
      std::ranges::transform(weights, degrees, weights.begin(), std::divides{});
      const Values shares = weights;
      for (Count i = 0; i < 6; ++i)
        weights[i] = 0.7 * dot(edges.row(i), shares) + 0.3 * preference[i];
    }
    return weights;
  };
  const Values with = spread({3, 1, 1, 3, 1, 1}, 10);
  const Values without = spread(Values(6, 1), 6);
  const Answer answer = ask("folkrank", "u i a, v i b, v j b", {"u", "j"});
  for (const auto& [tag, score, id, count, reasons] : answer.results)
    BOOST_CHECK(near(score, tag == "a" ? with[4] - without[4] : with[5] - without[5]));
  BOOST_CHECK_EQUAL(answer.results.size(), 2);
}

BOOST_AUTO_TEST_CASE(hosvd_finds_the_highest_cells_without_seeing_all) {
  const Model model = train(generated_taggings(2000), {"hosvd", {5, 7, 9}}).value;
  for (Index user = 0; user < 20; ++user) {
    const Index item = 2 * user;
    DenseTensor fiber =
        reconstruct(model.decomposition->tucker(), Selection{user, item, std::nullopt});
    const RankingEngine& engine = model.engine.value();
    for (const Scored& known : engine.known_answers(post_query(user, item)))
      fiber.values()[known.index] = -1;
    BOOST_CHECK(std::ranges::equal(engine.rank(post_query(user, item), 5),
                                   top_scores(fiber.values(), 5), {}, &Scored::index,
                                   &Scored::index));
  }
}

BOOST_AUTO_TEST_CASE(the_learners_beat_popularity) {
  const Split halves = split(generated_taggings(4000), SplitKind::random);
  const double popular = f1_at_5("popular", halves);
  BOOST_CHECK_GT(f1_at_5("pitf", halves), 1.3 * popular);
  BOOST_CHECK_GT(f1_at_5("auto", halves), 1.3 * popular);
}

BOOST_AUTO_TEST_CASE(auto_works_on_a_hundred_rows_without_times) {
  std::string rows;
  for (int i = 0; i < 50; ++i) {
    const std::string post =
        "u" + std::to_string(i % 10) + " p" + std::to_string((i % 10 + i / 10) % 10);
    rows += fmt::format("{0} by-{1}, {0} on-{2}{3}", post, post.substr(0, 2), post.substr(3),
                        i < 49 ? ", " : "");
  }
  Strings best = labels_of(ask("auto", rows, {"u0", "p7"}));
  best.resize(2);
  std::ranges::sort(best);
  BOOST_CHECK(best == (Strings{"by-u0", "on-p7"}));
}

BOOST_AUTO_TEST_CASE(auto_takes_given_tags_as_context) {
  const std::string rows =
      "a p sea, a p ship, b q sea, b q ship, c r tree, c r leaf, d s tree, d s leaf";
  BOOST_CHECK_EQUAL(labels_of(ask("auto", rows, {"", "", {"sea"}}))[0], "ship");
  BOOST_CHECK_EQUAL(labels_of(ask("auto", rows, {"", "", {"tree"}}))[0], "leaf");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
