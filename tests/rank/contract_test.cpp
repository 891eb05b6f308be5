#include <fmt/format.h>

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
    const RankingEngine& engine = model.engine.value();
    const Index user = data().sparse().coordinates(kUser)[17];
    const Index item = data().sparse().coordinates(kItem)[17];
    std::set<Index> seen{3, 150};
    for (const Scored& had : engine.known_answers(post_query(user, item))) seen.insert(had.index);
    BOOST_CHECK_GT(seen.size(), 2);
    const Ranking all = engine.rank(post_query(user, item, {150, 3, 3}), 1'000'000);
    BOOST_CHECK_EQUAL(all.size() + seen.size(), 200);
    BOOST_CHECK(std::ranges::all_of(all, [&](const Scored& tag) {
      return seen.insert(tag.index).second && std::isfinite(tag.score);
    }));
    BOOST_CHECK(std::ranges::is_sorted(all, std::greater{}, &Scored::score));
    BOOST_CHECK(engine.rank(post_query(user, item, {3, 150}), 3) ==
                Ranking(all.begin(), all.begin() + 3));
    CHECK_FAILS(engine.rank(post_query(20, 0), 5), InvalidArgument, "outside");
  });
}

BOOST_AUTO_TEST_CASE(unknown_labels_get_an_answer_and_a_notice) {
  const Strings popular = labels_of(recommend(trained("popular"), {}));
  for_each_model([&](const Model& model) {
    const Answer neither = recommend(model, {"nobody", "nothing"});
    BOOST_CHECK(labels_of(neither) == popular);
    BOOST_CHECK(mentions(neither.notices, {"no user \"nobody\""}));
    BOOST_CHECK(mentions(neither.notices, {"no item \"nothing\""}));
    // An unknown label counts as one that was not given.
    const auto in_labels = [&](const Query& query) {
      Strings labels;
      for (const Scored& tag : model.engine.value().rank(query, 5))
        labels.push_back(model.modes[kTag].label(tag.index));
      return labels;
    };
    BOOST_CHECK(labels_of(recommend(model, {"user-1", "nothing", {"no such tag"}})) ==
                in_labels(post_query(model.modes[kUser].at("user-1"), {})));
    BOOST_CHECK(labels_of(recommend(model, {"nobody", "myth-1"})) ==
                in_labels(post_query({}, model.modes[kItem].at("myth-1"))));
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

// eve tags as ada does, but for the post at p4. The others never use "ship".
BOOST_AUTO_TEST_CASE(a_folded_in_user_gets_the_tags_of_her_like) {
  std::string rows;
  for (const std::string user : {"bob", "cy", "dee", "flo"})
    rows += fmt::format("{0} p1 sea, {0} p2 sea, {0} p3 sea, {0} p3 sky, {0} p5 sea, ", user);
  const Dataset known =
      taggings_of(rows + "ada p1 ship, ada p2 ship, ada p3 ship, ada p4 ship, ada p4 moss");
  const Dataset more =
      taggings_of("eve p1 ship, eve p2 ship, eve p3 ship, eve p4 moss, eve p6 brand-new");
  for (const std::string& method : recommender_names()) {
    BOOST_TEST_INFO_SCOPE(method);
    save_model(fold_in(train(known, {method}).value, more).value, path("more.npz"));
    const Model extended = load_model(path("more.npz"));
    BOOST_CHECK(shape_of(extended.modes) == (Shape{6, 6, 5}));
    BOOST_CHECK_EQUAL(extended.entries, 30);
    BOOST_CHECK(labels_of(similar(extended, "user", "eve", 1)) == Strings{"ada"});

    const Answer answer = recommend(extended, {"eve", "p4"}, 10);
    BOOST_CHECK(answer.notices.empty());
    Strings tags = labels_of(answer);
    const bool ignores_the_user = method == "popular" || method == "svd";
    BOOST_CHECK_EQUAL(tags.at(0), ignores_the_user ? "sea" : "ship");
    std::ranges::sort(tags);
    BOOST_CHECK(tags == (Strings{"brand-new", "sea", "ship", "sky"}));
  }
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
