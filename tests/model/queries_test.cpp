#include "cubesvd/linalg/vector.hpp"
#include "support/naive.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

constexpr const char* kRows =
    "ada p1 sea, ada p1 ship, ada p2 sea, ada p3 sky, bob p1 ship, bob p2 sea, bob p2 boat, "
    "cy p3 tree, cy p4 tree, cy p4 leaf, cy p4 moss, dee p4 fern, dee p3 sky";

Model full_rank(const std::string& method = "hosvd") {
  return train(taggings_of(kRows), {method, {50}}).value;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(queries_test)

BOOST_AUTO_TEST_CASE(at_full_rank_similarity_is_the_cosine_of_slices) {
  const Model model = full_rank();
  const Matrix slices = naive::unfold(to_dense(taggings_of(kRows).sparse()), kTag);
  const auto sea = slices.row(model.modes[kTag].at("sea"));
  const Answer answer = similar(model, kTag, "SEA", 100, Similarity::cosine);
  BOOST_CHECK_EQUAL(answer.results.size(), 7);
  BOOST_CHECK_EQUAL(answer.results[0].label, "boat");
  for (const auto& [label, score, id, count, reasons] : answer.results) {
    const auto other = slices.row(model.modes[kTag].at(label));
    BOOST_CHECK_SMALL(score - dot(sea, other) / norm(sea) / norm(other), 1e-9);
  }
  CHECK_FAILS(similar(model, kTag, "shp"), DataError, "did you mean \"ship\"");
}

BOOST_AUTO_TEST_CASE(a_label_outside_the_components_has_no_neighbours) {
  const Model model = decompose(taggings_of(kRows), {.ranks = {1}}).value;
  const Answer answer = similar(model, kTag, "fern");
  BOOST_CHECK(answer.results.empty());
  BOOST_CHECK(mentions(answer.notices, {"say nothing", "higher rank"}));
}

BOOST_AUTO_TEST_CASE(a_decomposition_ranks_any_mode_by_its_values) {
  const Model model = decompose(taggings_of(kRows), {.ranks = {99}}).value;
  BOOST_CHECK(labels_of(rank_labels(model, kItem, {"bob", "", "ship"}, 1)) == Strings{"p1"});
  const Answer users = rank_labels(model, kUser, {"", "", "sea"}, 2);
  BOOST_CHECK(labels_of(users) == (Strings{"ada", "bob"}));
  BOOST_CHECK(each_near(scores_of(users), {2, 1}));
}

BOOST_AUTO_TEST_CASE(a_copy_of_a_user_gets_the_same_row_and_the_same_tags) {
  const Dataset copy = taggings_of("eve p1 sea, eve p1 ship, eve p2 sea, eve p3 sky");
  for (const char* method : {"hosvd", "mix"}) {
    const Model model = fold_in(full_rank(method), copy).value;
    const Matrix& users = model.decomposition->factor(kUser);
    BOOST_CHECK(
        near(users.row(model.modes[kUser].at("eve")), users.row(model.modes[kUser].at("ada"))));
    for (const char* item : {"p1", "p2", "p3", "p4"}) {
      BOOST_CHECK(labels_of(recommend(model, {"eve", item})) ==
                  labels_of(recommend(model, {"ada", item})));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_decomposition_recommends_too) {
  const Answer answer =
      recommend(decompose(taggings_of(kRows), {.ranks = {50}}).value, {"ada", "p1", {"sea"}}, 1);
  BOOST_CHECK(labels_of(answer) == Strings{"ship"});
  BOOST_CHECK(mentions(answer.notices, {"holds no taggings"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
