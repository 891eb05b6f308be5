#include <fmt/format.h>

#include <algorithm>

#include "cubesvd/cubesvd.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

// `baselines` are the MRR of popular, mix and count.
void check_ranks(const std::string& name, const Strings& columns, const std::string& predicted,
                 double target, const Values& baselines) {
  BOOST_TEST_INFO_SCOPE(name);
  const std::string stem = shared_file("data/" + name);
  const Scorecard card =
      evaluate_prediction(stem + ".train.csv.gz", stem + ".test.csv.gz",
                          {.columns = {.modes = columns}}, {.training = {.predicted = {predicted}}})
          .value;
  const std::vector<MethodScores>& methods = card.splits[0].methods;
  const auto [ours, margin] = methods[0].scores[0].estimate;
  BOOST_CHECK_GE(ours, target);
  for (Count k = 0; k < methods.size(); ++k) {
    const double other = methods[k].scores[0].estimate.value;
    BOOST_TEST_MESSAGE(name << ' ' << methods[k].method << ' ' << other << ' '
                            << methods[k].scores[0].estimate.margin);
    BOOST_CHECK_GE(ours + margin, other);
    if (k >= 1 && k <= baselines.size()) BOOST_CHECK_SMALL(other - baselines[k - 1], 0.005);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(real_prediction_test)

BOOST_AUTO_TEST_CASE(facts_links_and_taggings) {
  const Strings facts{"head", "relation", "tail"};
  check_ranks("predict/umls", facts, "tail", 0.93, {0.3347, 0.6837, 0.6929});
  check_ranks("predict/kinship", facts, "tail", 0.90, {0.0327, 0.0380, 0.1221});
  check_ranks("predict/codex-s", facts, "tail", 0.55, {0.0847, 0.2415, 0.3370});
  check_ranks("predict/links", {"source", "word", "target"}, "target", 0.16,
              {0.0210, 0.1240, 0.1425});
  check_ranks("splits/lastfm-core10", {"user", "item", "tag"}, "item", 0.20,
              {0.0275, 0.0718, 0.1375});
}

BOOST_AUTO_TEST_CASE(planted_synonyms) {
  for (const auto& [name, target] : {std::pair("lastfm", 0.7), {"movielens", 0.85}}) {
    const std::string stem = shared_file(fmt::format("data/predict/{}-synonyms", name));
    const Model model =
        train(read_taggings(stem + ".train.csv.gz").value, {.method = "popular"}).value;
    const Dataset twins =
        read_dataset(stem + ".test.csv.gz", {.columns = {.modes = {"tag", "twin"}}}).value;
    double found = 0;
    for (Count pair = 0; pair < twins.values().size(); ++pair) {
      const auto label = [&](Mode mode) {
        return twins.modes()[mode].label(twins.sparse().coordinates(mode)[pair]);
      };
      found +=
          std::ranges::count(similar(model, kTag, label(0)).results, label(1), &Suggestion::id) > 0
              ? 1
              : 0;
    }
    BOOST_TEST_MESSAGE(name << ' ' << found / static_cast<double>(twins.values().size()));
    BOOST_CHECK_GE(found / static_cast<double>(twins.values().size()), target);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
