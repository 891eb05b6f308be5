#include <algorithm>
#include <cmath>
#include <set>

#include "cubesvd/data/filters.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/files.hpp"
#include "support/taggings.hpp"

// What every recommender must do.
namespace cubesvd::test {
namespace {

const Dataset& data() {
  static const Dataset taggings = generated_taggings(1500);
  return taggings;
}

Model trained(const std::string& method) {
  return train(data(), {.method = method, .ranks = {6}}).value;
}

void for_each_model(const std::function<void(const Model&)>& check) {
  static const std::vector<Model> models = [] {
    std::vector<Model> all;
    std::ranges::transform(recommender_names(), std::back_inserter(all), trained);
    return all;
  }();
  for (const Model& model : models) {
    BOOST_TEST_INFO_SCOPE(model.method);
    check(model);
  }
}

std::vector<Answer> many_answers(const Model& model) {
  std::vector<Answer> answers;
  for (Index i = 0; i < 40; ++i) {
    answers.push_back(recommend(model, {data().modes()[kUser].label(i % 20),
                                        data().modes()[kItem].label(i), Strings(i % 2, "sea")}));
  }
  return answers;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(contract_test, Files)

BOOST_AUTO_TEST_CASE(a_list_has_each_tag_once_best_first_less_those_given) {
  for_each_model([](const Model& model) {
    const Recommender& recommender = *model.recommender;
    const Post post = recommender.taggings().posts()[17];
    const auto had = recommender.taggings().post_tags().indices(17);
    std::set<Index> seen(had.begin(), had.end());
    seen.insert({3, 150});
    const Ranking all = recommender.recommend({post.user, post.item, {150, 3, 3}}, 1'000'000);
    BOOST_CHECK_EQUAL(all.size() + seen.size(), 200);
    BOOST_CHECK(std::ranges::all_of(all, [&](const Scored& tag) {
      return seen.insert(tag.index).second && std::isfinite(tag.score);
    }));
    BOOST_CHECK(std::ranges::is_sorted(all, std::greater{}, &Scored::score));
    BOOST_CHECK(recommender.recommend({post.user, post.item, {3, 150}}, 3) ==
                Ranking(all.begin(), all.begin() + 3));
    CHECK_FAILS(recommender.recommend({20, 0}, 5), InvalidArgument, "outside");
  });
}

BOOST_AUTO_TEST_CASE(unknown_labels_get_an_answer_and_a_notice) {
  const Strings popular = labels_of(recommend(trained("popular"), {}));
  for_each_model([&](const Model& model) {
    const Answer neither = recommend(model, {"nobody", "nothing"});
    BOOST_CHECK(labels_of(neither) == popular);
    BOOST_CHECK(mentions(neither.notices, {"no user \"nobody\""}));
    BOOST_CHECK(mentions(neither.notices, {"no item \"nothing\""}));
    BOOST_CHECK_EQUAL(recommend(model, {"user-1", "nothing", {"no such tag"}}).results.size(), 5);
    BOOST_CHECK_EQUAL(recommend(model, {"nobody", "myth-1"}).results.size(), 5);
  });
}

BOOST_AUTO_TEST_CASE(training_and_saving_keep_every_byte) {
  for_each_model([&](const Model& model) {
    save_model(model, path("a.npz"));
    save_model(trained(model.method), path("b.npz"));
    BOOST_CHECK(read_whole_file(path("a.npz")) == read_whole_file(path("b.npz")));
    BOOST_CHECK(many_answers(load_model(path("a.npz"))) == many_answers(model));
  });
}

BOOST_AUTO_TEST_CASE(three_tags_with_two_given_leave_one) {
  for (const std::string& method : recommender_names()) {
    BOOST_TEST_INFO_SCOPE(method);
    const Model model = train(taggings_of("ada p1 a, ada p1 b, bob p2 c"), {method}).value;
    BOOST_CHECK(labels_of(recommend(model, {"ada", "p1"}, 5)) == Strings{"c"});
    BOOST_CHECK(labels_of(recommend(model, {"ada", "p2", {"C", "a"}}, 5)) == Strings{"b"});
  }
}

BOOST_AUTO_TEST_CASE(new_labels_can_be_folded_in) {
  const Dataset more =
      taggings_of("eve myth-1 venus, eve myth-2 venus, eve myth-2 brand-new, user-1 new-item sea");
  for_each_model([&](const Model& model) {
    save_model(fold_in(model, more).value, path("more.npz"));
    const Model extended = load_model(path("more.npz"));
    BOOST_CHECK(shape_of(extended.modes) == (Shape{21, 51, 201}));
    const Answer answer = recommend(extended, {"eve", "myth-2"}, 500);
    BOOST_CHECK(answer.notices.empty());
    BOOST_CHECK_EQUAL(answer.results.size(), 199);
    BOOST_CHECK_EQUAL(similar(extended, kUser, "eve", 3).results.size(), 3);
  });
}

BOOST_AUTO_TEST_CASE(training_can_be_cancelled) {
  std::stop_source stop;
  stop.request_stop();
  for (const std::string& method : recommender_names())
    CHECK_FAILS(train(data(), {method}, {.stop = stop.get_token()}), Cancelled);
  CHECK_FAILS(train(data(), {"magic"}), InvalidArgument, "folkrank");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
