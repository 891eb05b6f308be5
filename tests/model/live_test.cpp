#include <fmt/format.h>

#include <map>

#include "cubesvd/base/random.hpp"
#include "cubesvd/model/live_model.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/files.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

std::string bytes_of(const Model& model) {
  const Files files;
  save_model(model, files.path("model.npz"));
  return read_whole_file(files.path("model.npz"));
}

Model small_model() {
  return train(taggings_of("ada p1 sea 1, ada p2 sky 2, bob p1 sea 3, bob p2 sun 4, bob p3 sky 5, "
                           "carla p3 sky 6, carla p2 sky 7, carla p3 private 8"))
      .value;
}

// Makes writes, and keeps the final rows in the plainest way.
class RandomWrites {
 public:
  RandomWrites(const Model& trained, std::uint64_t seed) : trained_(trained), random_(seed) {}

  void make_one(LiveModel& live) {
    const Count kind = random_.below(12);
    Tagging one{label(kUser), label(kItem), label(kTag),
                1e9 + 1e7 * static_cast<double>(random_.below(70))};
    if (kind % 2 == 0 && !added_.empty()) {
      const auto& cell =
          std::next(added_.begin(), static_cast<int>(random_.below(added_.size())))->first;
      one = {cell[kUser], cell[kItem], kind < 8 ? cell[kTag] : one.tag, one.time};
    }
    if (kind > 3) {
      live.add({one});
      double& time = added_[{one.user, one.item, one.tag}];
      time = std::max(time, one.time.value_or(0));
      return;
    }
    const bool is_whole = kind == 0 && random_.below(2) == 0;
    const TaggingFilter filter{one.user, is_whole || kind == 1 ? "" : one.item,
                               is_whole || kind == 3 ? "" : one.tag};
    live.remove(filter);
    removed_.push_back(filter);
    std::erase_if(added_, [&](const auto& row) {
      const auto& cell = row.first;
      return cell[kUser] == filter.user && (filter.item.empty() || cell[kItem] == filter.item) &&
             (filter.tag.empty() || cell[kTag] == filter.tag);
    });
  }

  [[nodiscard]] Model batch_model() const {
    Model remaining = trained_;
    const Context context = LiveOptions{}.context;
    forget(remaining, removed_, context);
    std::string rows;
    for (const auto& [cell, time] : added_)
      rows += fmt::format("{}{} {} {} {:.0f}", rows.empty() ? "" : ",", cell[0], cell[1], cell[2],
                          time);
    return fold_in(remaining, taggings_of(rows), context).value;
  }

 private:
  std::string label(Mode mode) {
    const SparseTensor& rows = *trained_.engine.value().table().rows.cells;
    const std::string& known =
        trained_.modes[mode].label(rows.coordinates(mode)[random_.below(rows.size())]);
    return random_.below(4) == 0 || known.find(' ') != std::string::npos
               ? fmt::format("new{}", random_.below(5))
               : known;
  }

  const Model& trained_;
  Random random_;
  std::map<std::array<std::string, 3>, double> added_;
  std::vector<TaggingFilter> removed_;
};

// Labels that tie may come in another order.
std::map<std::string, double> scores_by_label(const Answer& answer) {
  std::map<std::string, double> scores;
  for (const Suggestion& one : answer.results) scores[one.id] = one.score;
  return scores;
}

double largest_difference(const Answer& live, const Answer& batch) {
  auto scores = scores_by_label(live);
  double largest = scores.size() == batch.results.size() ? 0 : INFINITY;
  for (const Suggestion& one : batch.results)
    largest = std::max(largest,
                       scores.contains(one.id) ? std::abs(scores[one.id] - one.score) : INFINITY);
  return largest;
}

double largest_tag_difference(const Snapshot& live, const Model& batch) {
  double largest = 0;
  for (Index i = 0; i < batch.modes[kItem].size(); ++i) {
    const Question request{batch.modes[kUser].label(i % batch.modes[kUser].size()),
                           batch.modes[kItem].label(i)};
    largest = std::max(
        largest, largest_difference(recommend(live, request, 999), recommend(batch, request, 999)));
  }
  return largest;
}

// Users are ranked by counting, which must be exact before any fold.
void check_counts(const Snapshot& live, const Model& batch) {
  BOOST_CHECK_EQUAL(live.entries(), batch.entries);
  BOOST_CHECK(live.shape() == shape_of(batch.modes));
  const SparseTensor& rows = *batch.engine.value().table().rows.cells;
  for (Count entry = 0; entry < rows.size(); entry += 7) {
    const Strings at{"", batch.modes[kItem].label(rows.coordinates(kItem)[entry]),
                     batch.modes[kTag].label(rows.coordinates(kTag)[entry])};
    BOOST_CHECK_LT(
        largest_difference(rank_labels(live, kUser, at, 999), rank_labels(batch, kUser, at, 999)),
        1e-12);
    BOOST_CHECK_EQUAL(
        rank_labels(live, kItem, at, 999, Hints::none, {.explains = entry == 0}).results.size(),
        batch.modes[kItem].size());
    for (const Suggestion& tag : similar(live, kTag, at[kTag]).results)
      BOOST_CHECK_EQUAL(static_cast<double>(tag.count.value_or(0)),
                        batch.usage[kTag].entries[batch.modes[kTag].at(tag.id)]);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(live_test)

BOOST_AUTO_TEST_CASE(any_writes_give_the_answers_of_the_batch_path) {
  for (const std::string method :
       {"auto", "mix", "recency", "popular", "pitf", "hosvd", "folkrank"}) {
    const Model trained = train(generated_taggings(700), {.method = method, .ranks = {4}}).value;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      BOOST_TEST_CONTEXT(method << ", seed " << seed) {
        RandomWrites writes(trained, seed);
        LiveModel live(trained, {.folds_in_background = false});
        // Folding on the way must make no difference in the end.
        for (Count step = 1; step <= 60; ++step) {
          writes.make_one(live);
          if (seed > 1 && step % 25 == 0) live.fold();
        }
        const Model batch = writes.batch_model();
        check_counts(live.snapshot(), batch);
        if (method == "mix" || method == "recency" || method == "popular")
          BOOST_CHECK_LT(largest_tag_difference(live.snapshot(), batch), 1e-12);
        live.fold();
        BOOST_CHECK_EQUAL(live.backlog(), 0);
        BOOST_CHECK(bytes_of(live.snapshot().base()) == bytes_of(batch));
      }
    }
  }
}

// The signals left out are those that go by frequencies over all taggings, which wait for the fold.
BOOST_AUTO_TEST_CASE(the_default_counts_as_the_batch_path_does_before_any_fold) {
  const Model trained =
      train(generated_taggings(700),
            {.without = {"similar-items", "similar-users", "related-tags", "given-tags"}})
          .value;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    RandomWrites writes(trained, seed);
    LiveModel live(trained, {.folds_in_background = false});
    for (Count step = 0; step < 60; ++step) writes.make_one(live);
    const Model batch = writes.batch_model();
    for (Index i = 0; i < batch.modes[kItem].size(); ++i) {
      const Question request{batch.modes[kUser].label(i % batch.modes[kUser].size()),
                             batch.modes[kItem].label(i)};
      BOOST_CHECK(near(scores_of(recommend(live.snapshot(), request, 1)),
                       scores_of(recommend(batch, request, 1)), 1e-5));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_write_shows_at_once_and_not_in_an_older_snapshot) {
  LiveModel live(small_model(), {.folds_in_background = false});
  const Snapshot before = live.snapshot();
  BOOST_CHECK_EQUAL(
      live.add({{"eve", "p9", "Ocean"}, {"eve", "p1", "ocean"}, {"bob", "p1", "OCEAN"}}), 3);
  BOOST_CHECK_EQUAL(live.add({{"eve", "p9", "ocean"}}), 0);
  const Snapshot after = live.snapshot();
  BOOST_CHECK_EQUAL(
      labels_of(recommend(after, {"eve", "p3"}, 1, Hints::none, {.prefix = "oc"})).at(0), "Ocean");
  BOOST_CHECK_EQUAL(labels_of(rank_labels(after, kItem, {"", "", "ocean"}, 1)).at(0), "p1");
  BOOST_CHECK_EQUAL(labels_of(similar(after, kTag, "ocean", 1)).at(0), "sea");
  BOOST_CHECK(mentions(labels_of(similar(after, kTag, "sea")), {"Ocean"}));
  BOOST_CHECK(
      mentions(recommend(after, {"eve", "p2"}, 9, Hints::none, {.prefix = "oc", .explains = true})
                   .results.at(0)
                   .reasons,
               {"2 rows", "eve"}));
  BOOST_CHECK(!before.has_label(kTag, "ocean"));
  BOOST_CHECK_EQUAL(before.entries() + 3, after.entries());
}

BOOST_AUTO_TEST_CASE(a_removed_user_is_in_no_answer_or_hint) {
  LiveModel live(small_model(), {.folds_in_background = false});
  BOOST_CHECK_EQUAL(live.remove({"carla"}), 3);
  for (int folds = 0; folds < 2; ++folds, live.fold()) {
    const Snapshot now = live.snapshot();
    for (const Answer& answer :
         {similar(now, kUser, "ada"), similar(now, kUser, "ada", 9, Similarity::cosine),
          similar(now, kTag, "sky"), rank_labels(now, kUser, {"", "p3", "sky"}, 9),
          recommend(now, {"carl", "p3", {"private"}}, 99), recommend(now, {}, 99)}) {
      BOOST_CHECK(!answer.results.empty());
      BOOST_CHECK(!mentions(labels_of(answer), {"carla"}) &&
                  !mentions(labels_of(answer), {"privat"}));
      BOOST_CHECK(!mentions(answer.notices, {"did you mean"}));
    }
    CHECK_FAILS(similar(now, kUser, "carla"), UnknownLabel);
  }
  BOOST_CHECK(!mentions(bytes_of(live.snapshot().base()), {"carla"}));
}

BOOST_AUTO_TEST_CASE(a_refused_write_changes_nothing) {
  LiveModel live(small_model(), {.max_backlog = 4, .folds_in_background = false});
  const Count entries = live.snapshot().entries();
  CHECK_FAILS(live.add({{"eve", "p1", "sea"}, {"eve", " ", "sea"}}), InvalidArgument, "tagging 2",
              "item");
  CHECK_FAILS(live.add({{"eve", "p1", "\xff"}}), InvalidArgument, "UTF-8");
  CHECK_FAILS(live.add({{"eve", "p1", "sea", NAN}}), InvalidArgument, "time");
  CHECK_FAILS(live.add(std::vector<Tagging>(5, {"eve", "p1", "sea"})), InvalidArgument, "fewer");
  CHECK_FAILS(live.add({{"eve", "p1", "sea"}}, {}, [](auto) { throw IoError("full"); }), IoError);
  CHECK_FAILS(live.remove({"ada"}, {}, [](auto) { throw IoError("full"); }), IoError);
  live.fold();
  BOOST_CHECK_EQUAL(live.snapshot().entries(), entries);
  live.remove({"ada"});
  live.remove({"bob"});
  CHECK_FAILS(live.add(std::vector<Tagging>(3, {"eve", "p1", "sea"})), BacklogFull, "backlog");
  CHECK_FAILS(live.remove({"carla"}), InvalidArgument, "nothing");
  CHECK_FAILS(LiveModel(decompose(taggings_of("a b c, d e f"), {.ranks = {1}}).value),
              InvalidArgument, "taggings");
}

BOOST_AUTO_TEST_CASE(a_label_can_be_given_as_an_id_or_as_a_name) {
  const Dataset data = taggings_of("ada p1 1, ada p2 2, bob p1 3, bob p2 4")
                           .with_details(kTag, {.names = {"2", "rock", "twin", "twin"}});
  LiveModel live(train(data, {.method = "mix"}).value, {.folds_in_background = false});
  const auto as = [](LabelKind kind) {
    return LabelKinds{LabelKind::either, LabelKind::either, kind};
  };
  const auto id_of = [&](const std::string& tag, LabelKind kind) {
    std::string id;
    live.add({{"eve", "p1", tag}}, as(kind),
             [&](const Write& write) { id = write.additions[0].ids[kTag]; });
    return id;
  };
  BOOST_CHECK_EQUAL(id_of("2", LabelKind::either), "2");
  BOOST_CHECK_EQUAL(id_of("2", LabelKind::name), "1");
  BOOST_CHECK_EQUAL(id_of("Rock", LabelKind::name), "2");
  CHECK_FAILS(id_of("Rock", LabelKind::either), InvalidArgument, "ids=tag", "names=tag");
  CHECK_FAILS(id_of("jazz", LabelKind::name), InvalidArgument, "no tag");
  BOOST_CHECK(!live.snapshot().reading(as(LabelKind::id)).has_label(kTag, "rock"));
  CHECK_FAILS(id_of("twin", LabelKind::name), InvalidArgument, "more than one");
  CHECK_FAILS(id_of("3", LabelKind::name), InvalidArgument, "no tag");
  BOOST_CHECK_EQUAL(id_of("rock", LabelKind::id), "rock");
  live.fold();
  BOOST_CHECK_EQUAL(live.snapshot().shape()[kTag], 5);
}

BOOST_AUTO_TEST_CASE(a_repeated_removal_never_falls_on_a_namesake) {
  const Dataset data =
      taggings_of("3 p1 sea, 4 p1 sky, 5 p2 sea").with_details(kUser, {.names = {"4", "Di", "Ed"}});
  LiveModel live(train(data, {.method = "mix"}).value, {.folds_in_background = false});
  BOOST_CHECK_EQUAL(live.remove({"4"}), 1);
  for (int folds = 0; folds < 2; ++folds, live.fold()) {
    CHECK_FAILS(live.remove({"4"}), InvalidArgument, "ids=user");
    BOOST_CHECK_EQUAL(live.remove({"4"}, {LabelKind::id}), 0);
    BOOST_CHECK_EQUAL(live.snapshot().entries(), 2);
  }
}

BOOST_AUTO_TEST_CASE(a_removal_by_name_never_falls_on_an_id) {
  const Dataset data = taggings_of("3 p1 sea, 4 p1 sky, 5 p2 sea");
  LiveModel nameless(train(data, {.method = "mix"}).value, {.folds_in_background = false});
  CHECK_FAILS(nameless.remove({"4"}, {LabelKind::name}), InvalidArgument, "no user has the name");
  LiveModel live(
      train(Dataset(data).with_details(kUser, {.names = {"4", "", "Ed"}}), {.method = "mix"}).value,
      {.folds_in_background = false});
  live.add({{"Ed", "p1", "sea"}}, {LabelKind::id});
  for (const char* name : {"4", "Ed"}) {
    BOOST_CHECK_EQUAL(live.remove({name}, {LabelKind::name}), 1);
    for (int folds = 0; folds < 2; ++folds, live.fold())
      CHECK_FAILS(live.remove({name}, {LabelKind::name}), InvalidArgument, "no user has the name");
  }
  BOOST_CHECK_EQUAL(live.snapshot().entries(), 2);
}

BOOST_AUTO_TEST_CASE(forgetting_works_on_every_kind_of_model) {
  const Dataset data = generated_taggings(500);
  const std::string& user = data.modes()[kUser].label(3);
  for (const Model& model : {decompose(data, {.ranks = {3}}).value,
                             decompose(data, {.method = "cp", .ranks = {3}}).value,
                             train(data, {.method = "pitf", .ranks = {3}}).value,
                             train(data, {.predicted = {"user", "tag"}}).value}) {
    const Result<Model> forgotten = forget(model, "user", {user, "nobody"});
    const Model& less = forgotten.value;
    BOOST_CHECK(mentions(forgotten.report.notices, {"nobody"}));
    BOOST_CHECK_EQUAL(static_cast<double>(model.entries - less.entries),
                      model.usage[kUser].entries[3]);
    const Files files;
    const Model loaded = load_model(files.write("model.npz", bytes_of(less)));
    BOOST_CHECK(!loaded.modes[kUser].find(user));
    BOOST_CHECK(near(loaded.factor(kUser).row(3), model.factor(kUser).row(4), 0));
    BOOST_CHECK_EQUAL(
        rank_labels(loaded, kUser, {"", "", loaded.modes[kTag].label(0)}, 99).results.size(),
        data.shape()[kUser] - 1);
    CHECK_FAILS(forget(less, "user", {user}), UnknownLabel, user);
    CHECK_FAILS(forget(model, "user", model.modes[kUser].labels()), DataError, "nothing");
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
