#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cubesvd/data/filters.hpp"
#include "cubesvd/eval/metrics.hpp"
#include "cubesvd/eval/rank_search.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

// The tags a to f, in this order of popularity.
MethodScores popular_on(const std::string& test) {
  const Dataset data = taggings_of("u p a, u q a, u r a, u p b, u q b, u p c, u p d, u p e, u p f");
  return tag_scores({"popular"}, data, taggings_of(test));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(protocol_test)

BOOST_AUTO_TEST_CASE(one_test_tag_found_in_the_top_five) {
  const MethodScores metrics = popular_on("v p c");
  BOOST_CHECK(near(metrics.at("precision", 5).value, 0.2));
  BOOST_CHECK(near(metrics.at("recall", 5).value, 1));
  BOOST_CHECK(near(metrics.at("f1", 5).value, 1.0 / 3));
  BOOST_CHECK_EQUAL(metrics.at("f1", 2).value, 0);
  BOOST_CHECK(near(metrics.at("ndcg").value, 0.5));
  BOOST_CHECK(near(metrics.at("map").value, 1.0 / 3));
}

BOOST_AUTO_TEST_CASE(unknown_tags_count_and_f1_is_of_the_means) {
  const MethodScores metrics = popular_on("v x A, v x unseen, v x unheard, w y unseen");
  BOOST_CHECK(near(metrics.at("precision", 1).value, 0.5));
  BOOST_CHECK(near(metrics.at("precision", 1).margin, 1.96 * 0.5));
  BOOST_CHECK(near(metrics.at("recall", 1).value, 1.0 / 6));
  BOOST_CHECK(near(metrics.at("f1", 1).value, 0.25));
}

BOOST_AUTO_TEST_CASE(a_tenth_is_held_out) {
  const Dataset data = generated_taggings(1000);
  for (const SplitKind kind : {SplitKind::random, SplitKind::temporal}) {
    const auto [train, test] = split(data, kind);
    BOOST_CHECK_EQUAL(train.values().size(), 900);
    BOOST_CHECK_EQUAL(test.values().size(), 100);
    BOOST_CHECK_EQUAL(std::ranges::max(train.times()) <= std::ranges::min(test.times()),
                      kind == SplitKind::temporal);
  }
  BOOST_CHECK(split(data, SplitKind::random, 1).test != split(data, SplitKind::random, 2).test);
  CHECK_FAILS(split(taggings_of("u p a, u q b"), SplitKind::temporal), DataError, "`time");
}

BOOST_AUTO_TEST_CASE(the_last_post_goes_by_time_and_then_by_the_seed) {
  const auto [train, test] =
      split(taggings_of("u p a 9, u p b 1, u q c 5, lone r d 7"), SplitKind::last_post);
  BOOST_CHECK(test == taggings_of("u p a 9, u p b 1"));
  BOOST_CHECK(train == taggings_of("u q c 5, lone r d 7"));
  std::set<std::string> chosen;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    chosen.insert(
        split(taggings_of("u p a 1, u q a 1, u r a 1, u s a 0"), SplitKind::last_post, seed)
            .test.modes()[kItem]
            .label(0));
  }
  BOOST_CHECK(chosen == (std::set<std::string>{"p", "q", "r"}));
}

BOOST_AUTO_TEST_CASE(the_post_core_counts_posts_until_nothing_changes) {
  const std::string core = "u p a, u q a, v p a, v q a";
  // w has two taggings but one post. Without w, r has one post; without r, so has the tag b.
  BOOST_CHECK(post_core(taggings_of(core + ", w r a, w r c, u r b, v q b"), 2) ==
              taggings_of(core));
  CHECK_FAILS(post_core(taggings_of(core), 3), DataError, "`core=3");
}

BOOST_AUTO_TEST_CASE(a_chain_is_peeled_to_its_end) {
  // Each removal dooms only the next label, so a pass over all entries for each would never end.
  std::string rows = "u p a, u q a, v p a, v q a";
  for (int k = 0; k < 100'000; ++k) rows += fmt::format(", u{0} p{0} a, u{1} p{0} a", k, k + 1);
  BOOST_CHECK(post_core(taggings_of(rows), 2) == taggings_of("u p a, u q a, v p a, v q a"));
}

BOOST_AUTO_TEST_CASE(top_counts_in_the_whole_data) {
  BOOST_CHECK(keep_top(taggings_of("u p a, u p b, u q a, v p a, w r c"), 1) ==
              taggings_of("u p a"));
}

BOOST_AUTO_TEST_CASE(the_rank_search_scores_what_training_would_give) {
  const Dataset data = generated_taggings(3000);
  const RankChoice choice = search_ranks(data, {"hosvd"}, SplitKind::random);
  const RankTrial best = std::ranges::max(choice.trials, {}, &RankTrial::score);
  BOOST_CHECK(choice.ranks == best.ranks);
  BOOST_CHECK(std::ranges::any_of(choice.trials, [](const RankTrial& trial) {
    return trial.ranks[kUser] > trial.ranks[kItem];
  }));

  const auto [train, test] = split(data, SplitKind::random);
  const MethodScores direct = tag_scores({"hosvd", choice.ranks}, train, test);
  double score = 0;
  for (Count length = 1; length <= 5; ++length) score += direct.at("f1", length).value / 5;
  BOOST_CHECK(near(score, best.score, 1e-2));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
