#include "serving/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "io/files/atomic_file.hpp"
#include "serving/digests.hpp"

namespace cubesvd {
namespace {

// Long operations work in steps of this many rows, and release the lock to writers between steps.
constexpr Count kRowsAtOnce = 2000;

// Describes every setting that `ModeSpec::key` depends on, and so the digests of labels too.
std::string rules_of(const Vocabularies& modes) {
  std::vector<std::string> rules;
  for (const Vocabulary& mode : modes) {
    const ModeSpec& spec = mode.spec();
    if (spec.words && spec.words->stems) {
      rules.push_back(spec.words->language + " stems");
    } else if (spec.ignores_case) {
      rules.emplace_back(spec.words ? "words in any case" : "any case");
    } else {
      rules.emplace_back("exact");
    }
  }
  return fmt::to_string(fmt::join(rules, ", "));
}

std::string joined_by_nul(const std::vector<std::string>& texts) {
  return fmt::to_string(fmt::join(texts, std::string_view("\0", 1)));
}

std::vector<std::string> split_at_nul(const std::string& joined) {
  std::vector<std::string> texts;
  for (const auto text : std::views::split(joined, '\0'))
    texts.emplace_back(text.begin(), text.end());
  return texts;
}

bool is_absent(const std::string& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

}  // namespace

Journal::Journal(std::string path, const std::string& model_path, const Vocabularies& modes)
    : path_(std::move(path)),
      is_new_(is_absent(path_)),
      marker_(model_path),
      is_new_to_model_(!marker_.is_tied()),
      database_(open()),
      salt_(database_.text("SELECT salt FROM state")) {
  database_.run("UPDATE state SET rules = ? WHERE additions + deletions = 0", {rules_of(modes)});
  rules_ = database_.text("SELECT rules FROM state");
  publish_totals();
}

Database Journal::open() {
  if (is_new_) {
    marker_.require_unused(path_);
    if (!is_absent(path_ + "-wal"))
      refuse_damaged_journal(path_, fmt::format("only {}-wal is left of it", path_));
    create_journal_file(path_);
  }
  return open_journal_file(path_, marker_);
}

void Journal::commit_opening() {
  const std::scoped_lock lock(mutex_);
  commit_journal_opening(database_, path_, marker_);
}

Journal::~Journal() {
  try {
    mark_journal_closed(database_);
  } catch (const std::exception&) {
    // The journal stays marked as open, so the next start needs its write-ahead log.
    database_.keep_log_on_close(true);
  }
}

void Journal::require_same_rules(const Vocabularies& modes) const {
  if (rules_of(modes) == rules_) return;
  throw DataError(fmt::format(
      "the model matches its labels by ({}), and the journal {} by ({}); train with the earlier "
      "options, or on data that has all writes and deletions and then start a new journal",
      rules_of(modes), path_, rules_));
}

void Journal::publish_totals() {
  database_.run("SELECT pending, additions - pending, deletions, writes FROM state", {},
                [&](const Database::Row& row) {
                  const auto count = [&](int column) {
                    return static_cast<Count>(row.number(column));
                  };
                  const std::scoped_lock lock(totals_mutex_);
                  totals_ = {.taggings = count(0),
                             .deletions = count(2),
                             .retained = count(1),
                             .writes = count(3),
                             .is_new = is_new_,
                             .is_new_to_model = is_new_to_model_};
                });
}

JournalStatus Journal::status() const {
  std::unique_lock lock(totals_mutex_);
  JournalStatus status = totals_;
  lock.unlock();
  for (const char* suffix : {"", "-wal"}) {
    std::error_code error;
    const auto bytes = std::filesystem::file_size(path_ + suffix, error);
    status.bytes += error ? 0 : bytes;
  }
  return status;
}

std::string Journal::digest(const Vocabulary& mode, std::string_view label) const {
  if (label.empty()) return std::string(kDigestBytes, '\0');
  return digest_of(salt_ + mode.spec().key(label)).substr(0, kDigestBytes);
}

std::string Journal::key_of(std::span<const std::string> labels, const Vocabularies& modes) const {
  std::string key;
  for (Mode mode = 0; mode < modes.size(); ++mode) key += digest(modes[mode], labels[mode]);
  return key;
}

void Journal::store_deletion(const JournalDeletion& deletion, const Vocabularies& modes) {
  // All matching keys lie between `first` and `last`, so the primary key narrows the search.
  const std::string first = key_of(deletion.labels, modes);
  std::string last = first;
  std::string matches = "key BETWEEN ?1 AND ?2";
  for (Mode mode = 0; mode < modes.size(); ++mode) {
    if (deletion.labels[mode].empty()) {
      last.replace(mode * kDigestBytes, kDigestBytes, kDigestBytes, '\xFF');
    } else {
      matches += fmt::format(" AND substr(key, {0}, {1}) = substr(?1, {0}, {1})",
                             mode * kDigestBytes + 1, kDigestBytes);
    }
  }
  // Remove the narrower deletions too: their digests would let someone confirm a guess at a deleted
  // row. The new deletion gets the latest time of all that it removes, if that is after its own.
  double time = deletion.time;
  for (const char* table : {"additions", "deletions"}) {
    database_.run(fmt::format("DELETE FROM {} WHERE {} RETURNING time", table, matches),
                  {first, last}, [&](const Database::Row& covered) {
                    time = std::max(time, covered.number(0));
                    has_unerased_rows_ = true;
                  });
  }
  database_.run("INSERT INTO deletions SELECT ?, ?, writes FROM state", {first, time});
}

void Journal::store_row(const JournalRow& row, const Vocabularies& modes) {
  // An existing row is updated only if its labels had been dropped, or the writer gave a later
  // time.
  database_.run(
      "INSERT INTO additions SELECT ?, ?, ?, ?, ?, writes, 1, 0 FROM state WHERE true "
      "ON CONFLICT DO UPDATE SET labels = excluded.labels, time = excluded.time, "
      "is_dated = excluded.is_dated, write = excluded.write, is_pending = 1, held_since = 0 "
      "WHERE labels = x'' OR (excluded.is_dated AND excluded.time > time)",
      {key_of(row.labels, modes), joined_by_nul(row.labels), joined_by_nul(row.names), row.time,
       row.is_dated ? 1.0 : 0.0});
}

void Journal::write(const std::optional<JournalDeletion>& deletion,
                    std::span<const JournalRow> rows, const Vocabularies& modes,
                    Count most_pending) {
  const std::scoped_lock lock(mutex_);
  database_.transaction([&] {
    // Counting the write makes it reach the disk even if it changes no row. It thereby overwrites
    // any earlier write whose sync failed, which could otherwise reappear after a crash and undo
    // it.
    database_.run("UPDATE state SET writes = writes + 1");
    if (deletion) store_deletion(*deletion, modes);
    for (const JournalRow& row : rows) store_row(row, modes);
    const auto pending = static_cast<Count>(database_.number("SELECT pending FROM state"));
    if (pending > std::max(most_pending, totals_.taggings))
      throw BacklogFull(fmt::format(
          "the journal is at its limit of {} taggings; train a model that has them, and load it",
          most_pending));
  });
  publish_totals();
  marker_.record(totals_.writes);
}

std::map<std::string, double> Journal::deletions() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, double> times;
  database_.run("SELECT key, time FROM deletions", {},
                [&](const Database::Row& row) { times.emplace(row.text(0), row.number(1)); });
  return times;
}

bool Journal::has_row(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return database_.number("SELECT count(*) FROM additions WHERE key = ?", {key}) > 0;
}

void Journal::visit_rows(const std::function<void(StoredRow&)>& visit) {
  for (std::string last_key;;) {
    std::vector<StoredRow> rows;
    std::unique_lock lock(mutex_);
    database_.run(
        "SELECT key, write, labels, names, time, is_dated, is_pending, held_since FROM additions "
        "WHERE key > ? ORDER BY key LIMIT ?",
        {last_key, static_cast<double>(kRowsAtOnce)}, [&](const Database::Row& row) {
          rows.push_back({row.text(0),
                          row.number(1),
                          {split_at_nul(row.text(2)), split_at_nul(row.text(3)), row.number(4),
                           row.number(5) != 0},
                          {row.number(6) != 0, row.number(7)}});
        });
    lock.unlock();
    if (rows.empty()) return;
    last_key = rows.back().key;
    std::ranges::for_each(rows, visit);
  }
}

LoadedModel Journal::loaded_model() {
  const std::scoped_lock lock(mutex_);
  LoadedModel model;
  database_.run("SELECT model, model_entries, model_newest FROM state", {},
                [&](const Database::Row& row) {
                  model = {row.text(0), static_cast<Count>(row.number(1)), row.number(2)};
                });
  return model;
}

void Journal::store_change(const StatusChange& change) {
  const auto& [key, write, status, keeps_key] = change;
  if (status) {
    database_.run("UPDATE additions SET is_pending = ?, held_since = ? WHERE key = ? AND write = ?",
                  {status->is_pending ? 1.0 : 0.0, status->held_since, key, write});
    return;
  }
  database_.run(keeps_key
                    ? "UPDATE additions SET labels = x'', names = x'' WHERE key = ? AND write = ?"
                    : "DELETE FROM additions WHERE key = ? AND write = ?",
                {key, write});
  has_unerased_rows_ = true;
}

void Journal::record_load(const LoadedModel& model, std::span<const StatusChange> changes) {
  do {
    const auto step = changes.first(std::min(changes.size(), kRowsAtOnce));
    changes = changes.subspan(step.size());
    const std::scoped_lock lock(mutex_);
    database_.transaction([&] {
      for (const StatusChange& change : step) store_change(change);
      // Record the model in the last step, so that after a crash no row is marked as held by a
      // model that lacks it.
      if (changes.empty())
        database_.run("UPDATE state SET model = ?, model_entries = ?, model_newest = ?",
                      {model.fingerprint, static_cast<double>(model.entries), model.newest});
    });
    publish_totals();
  } while (!changes.empty());
}

void Journal::erase_deleted() {
  const std::scoped_lock lock(mutex_);
  if (!has_unerased_rows_) return;
  // secure_delete misses the stale copies that a row leaves when it moves between pages.
  database_.run("VACUUM");
  database_.run("PRAGMA wal_checkpoint(TRUNCATE)");
  has_unerased_rows_ = false;
}

std::string Journal::back_up() {
  std::string path = std::filesystem::absolute(path_ + ".backup").lexically_normal();
  const std::scoped_lock lock(mutex_);
  const AtomicFile file(path, true);
  database_.run("VACUUM INTO CAST(? AS TEXT)", {file.draft()});
  {
    Database copy(file.draft());
    mark_journal_closed(copy);
  }
  file.prepare(true);
  file.commit();
  return path;
}

}  // namespace cubesvd
