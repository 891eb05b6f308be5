#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "cubesvd/serving/served_model.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/files.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

constexpr const char* kBaseRows =
    "ada p1 sea 1700000001, bob p1 sky 1700000002, bob p2 sea 1700000003";

double seconds_from_now(double seconds) {
  return static_cast<double>(std::time(nullptr)) + seconds;
}

struct Journaled : Files {
  Journaled() { install(kBaseRows); }

  void install(const std::string& rows) const {
    save_model(train(taggings_of(rows), {.method = "mix"}).value, model);
  }
  void start() {
    served.reset();
    served.emplace(model, options);
  }
  [[nodiscard]] ServedModel& live() { return served.value(); }
  void load(const std::string& more_rows) {
    install(kBaseRows + more_rows);
    live().reload();
  }
  [[nodiscard]] bool has(const std::string& user, const std::string& item, const std::string& tag) {
    const auto lists = [&](bool keeps_known) {
      const Strings tags = labels_of(recommend(live().snapshot(), {user, item}, 99, Hints::none,
                                               {.keeps_known = keeps_known}));
      return std::ranges::count(tags, tag) > 0;
    };
    return lists(true) && !lists(false);
  }
  [[nodiscard]] JournalStatus status() { return live().status().journal.value_or(JournalStatus{}); }
  void overwrite_journal(std::string_view bytes) const {
    std::ofstream(options.journal, std::ios::binary) << bytes;
  }

  std::string model = path("model.npz");
  ServingOptions options{.journal = path("journal.db")};
  std::optional<ServedModel> served;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(journal_test, Journaled)

BOOST_AUTO_TEST_CASE(setting_a_posts_tags_keeps_one_that_is_spelled_anew) {
  start();
  const WriteCounts counts = live().set_tags({"ada", "p1", {"Sea", "ship"}});
  BOOST_CHECK(counts.added == 1 && counts.removed == 0);
  BOOST_CHECK_EQUAL(live().set_tags({"bob", "p1", {}}).removed, 1);
  CHECK_FAILS(live().set_tags({"ada", "p1", {"sun", " "}}), InvalidArgument, "blank");
  start();
  load("");
  BOOST_CHECK(has("ada", "p1", "sea") && has("ada", "p1", "ship"));
  BOOST_CHECK_EQUAL(live().snapshot().entries(), 3);
}

BOOST_AUTO_TEST_CASE(a_deletion_covers_only_what_was_made_before_it) {
  start();
  live().remove({"eve"});
  load(fmt::format(", eve p1 sea {}, eve p2 sky {}", seconds_from_now(-60), seconds_from_now(60)));
  BOOST_CHECK(soon([&] { return status().unerased == 0; }));
  start();
  BOOST_CHECK(!has("eve", "p1", "sea") && has("eve", "p2", "sky"));
  // The row is dated ahead of the clock, and must go all the same.
  live().remove({"eve"});
  start();
  BOOST_CHECK(!has("eve", "p2", "sky"));
}

BOOST_AUTO_TEST_CASE(a_row_that_is_added_again_outlasts_older_exports) {
  options.retention_seconds = 0;
  start();
  live().remove({"eve"});
  live().add({{"eve", "p1", "sea"}});
  for (const char* rows :
       {", eve p1 sea 1700000009", ", eve p1 sea 1700000009, cy p3 sun 1700000010", ""}) {
    load(rows);
    BOOST_CHECK(has("eve", "p1", "sea"));
  }
}

BOOST_AUTO_TEST_CASE(a_write_leaves_the_journal_only_when_two_models_have_it) {
  options.retention_seconds = 0;
  start();
  live().add({{"eve", "p1", "sea", 1700000009}});
  load(", eve p1 sea 1700000009");
  start();
  BOOST_CHECK(status().taggings == 0 && status().retained == 1);
  load("");
  BOOST_CHECK(has("eve", "p1", "sea"));
  load(", eve p1 sea 1700000009");
  load(", eve p1 sea 1700000009, cy p3 sun 1700000010");
  BOOST_CHECK(has("eve", "p1", "sea") && status().taggings + status().retained == 0);
}

BOOST_AUTO_TEST_CASE(an_edit_leaves_the_journal_too) {
  options.retention_seconds = 0;
  start();
  live().set_tags({"eve", "p1", {"sea"}});
  std::string rows = fmt::format(", eve p1 sea {}", seconds_from_now(-5));
  for (const char* more : {", cy p3 sun 1700000010", ", cy p3 sky 1700000011", ""}) {
    load(rows += more);
    BOOST_CHECK(has("eve", "p1", "sea"));
  }
  BOOST_CHECK_EQUAL(status().taggings + status().retained, 0);
}

BOOST_AUTO_TEST_CASE(what_a_later_model_drops_stays_out) {
  start();
  live().add({{"eve", "p1", "sea", 1700000009}, {"fay", "p1", "spam", 1700000009}});
  load(", eve p1 sea 1700000009, fay p1 spam 1700000009");
  save_model(forget(load_model(model), "user", {"eve"}).value, model);
  live().reload();
  BOOST_CHECK(!has("eve", "p1", "sea") && has("fay", "p1", "spam"));
  load(", cy p3 sun 1700000010");
  start();
  BOOST_CHECK(!has("eve", "p1", "sea") && !has("fay", "p1", "spam"));
}

BOOST_AUTO_TEST_CASE(a_model_that_is_older_than_a_deletion_has_no_later_row) {
  start();
  install(kBaseRows + fmt::format(", eve p1 sea {}", seconds_from_now(3600)));
  std::filesystem::last_write_time(
      model, std::filesystem::last_write_time(model) - std::chrono::seconds(1));
  live().remove({"eve"});
  live().reload();
  BOOST_CHECK(!has("eve", "p1", "sea"));
}

BOOST_AUTO_TEST_CASE(a_wider_deletion_replaces_the_narrower_ones) {
  start();
  live().remove({"bob", "p1", "sky"});
  live().remove({"bob", "", "sea"});
  live().remove({"eve", "p1"});
  BOOST_CHECK_EQUAL(status().deletions, 3);
  live().remove({"bob"});
  BOOST_CHECK_EQUAL(status().deletions, 2);
}

BOOST_AUTO_TEST_CASE(a_time_must_be_plausible) {
  start();
  for (const double time : {20240301.0, 1e300, 253402300799.0, seconds_from_now(2 * 86400), -5.0})
    CHECK_FAILS(live().add({{"eve", "p1", "sea", time}}), InvalidArgument, "time");
  BOOST_CHECK_EQUAL(live().add({{"eve", "p1", "sea", seconds_from_now(3600)}}), 1);
}

BOOST_AUTO_TEST_CASE(a_journal_that_was_cut_short_is_refused) {
  start();
  live().add({{"eve", "p1", "sea"}});
  live().remove({"ada"});
  served.reset();
  const std::string whole = read_whole_file(options.journal);
  for (const Count cut : {Count{1}, Count{100}, Count{3000}, Count{4096}, whole.size()}) {
    overwrite_journal(whole.substr(0, whole.size() - cut));
    CHECK_FAILS(start(), IoError, "damaged");
  }
  std::string changed = whole;
  overwrite_journal(changed.replace(changed.find("eve"), 3, "eva"));
  CHECK_FAILS(start(), IoError, "checksum");
  overwrite_journal(whole);
  start();
  BOOST_CHECK(has("eve", "p1", "sea"));
}

BOOST_AUTO_TEST_CASE(a_model_knows_its_journal) {
  start();
  BOOST_CHECK(status().is_new);
  served.reset();
  const std::string early = read_whole_file(options.journal);
  start();
  BOOST_CHECK(!status().is_new);
  // Its log has no write yet, so nothing is lost without it.
  const std::string in_use = read_whole_file(options.journal);
  served.reset();
  overwrite_journal(in_use);
  start();
  live().remove({"ada"});
  const std::string without_log = read_whole_file(options.journal);
  served.reset();

  CHECK_FAILS(ServedModel(model), IoError, "journal.db");
  CHECK_FAILS(ServedModel(model, {.journal = path("jornal.db")}), IoError, "no journal");
  BOOST_CHECK(!std::filesystem::exists(path("jornal.db")));
  std::filesystem::copy(model, path("other.npz"));
  std::ignore = ServedModel(path("other.npz"), {.journal = path("other.db")}).status();
  CHECK_FAILS(ServedModel(model, {.journal = path("other.db")}), IoError, "not the journal");
  overwrite_journal(early);
  CHECK_FAILS(start(), IoError, "old copy");
  overwrite_journal(without_log);
  CHECK_FAILS(start(), IoError, "-wal");
}

BOOST_AUTO_TEST_CASE(a_backup_is_whole_and_private) {
  start();
  live().add({{"eve", "p1", "sea"}});
  live().remove({"ada"});
  const std::string backup = live().back_up_journal();
  served.reset();
  BOOST_CHECK(std::filesystem::status(backup).permissions() == std::filesystem::perms{0600});
  std::filesystem::rename(backup, options.journal);
  install(kBaseRows);
  start();
  BOOST_CHECK(has("eve", "p1", "sea") && !has("ada", "p1", "sea"));
}

BOOST_AUTO_TEST_CASE(an_erasure_never_replaces_a_model_that_was_trained_meanwhile) {
  std::atomic<bool> has_trained = false;
  options.live.context.on_progress = [&](const Progress& progress) {
    if (progress.stage == "writing" && !has_trained.exchange(true))
      install(kBaseRows + std::string(", cy p3 sun 1700000010"));
  };
  start();
  live().remove({"ada"});
  BOOST_CHECK(soon([&] { return status().unerased == 0; }));
  served.reset();
  BOOST_CHECK(load_model(model).modes[kUser].labels() == (Strings{"bob", "cy"}));
}

// The fixture added eve and fay. It deleted one tagging of ada and then ada, bob's "sun", and cy's
// p1. Then it added (ada, p2, sky) again, and loaded its model again.
BOOST_AUTO_TEST_CASE(a_journal_of_format_1_opens_whole) {
  const std::filesystem::path released = stored_model("journal1", "model");
  const std::string journal = read_whole_file(released.parent_path() / "journal.db");
  overwrite_journal(journal);
  // A start that is refused leaves it to the release that wrote it.
  save_model(train(read("user,item,tag\na,b,c\n", {.columns = {.keep_case = true}}).value).value,
             model);
  CHECK_FAILS(start(), DataError, "any case");
  BOOST_CHECK(read_whole_file(options.journal) == journal &&
              !std::filesystem::exists(model + ".served"));
  for (int starts = 0; starts < 2; ++starts) {
    served.reset();
    write("model.npz", read_whole_file(released));
    start();
    BOOST_CHECK_EQUAL(live().snapshot().entries(), 5);
    BOOST_CHECK(has("eve", "p1", "Été") && has("fay", "p9", "sea") && has("ada", "p2", "sky") &&
                has("bob", "p1", "sea") && has("cy", "p3", "sky"));
    BOOST_CHECK_EQUAL(status().deletions, 3);
  }
  BOOST_CHECK_EQUAL(live().remove({"ada"}), 1);
  write("model.npz", read_whole_file(released));
  live().reload();
  BOOST_CHECK(!has("ada", "p2", "sky"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
