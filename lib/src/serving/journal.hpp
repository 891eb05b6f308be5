#pragma once

#include <mutex>

#include "cubesvd/serving/served_model.hpp"
#include "serving/journal_file.hpp"

namespace cubesvd {

/// A row that a client has added. It may have any number of columns.
struct JournalRow {
  /// One for each column. There are none if the journal has kept only the row's key.
  std::vector<std::string> labels;
  /// Display names, one for each column, or none.
  std::vector<std::string> names;
  double time = 0;
  /// Whether the writer gave the time.
  bool is_dated = false;
};

/// A deletion of the rows that have these labels and were made no later than `time`.
struct JournalDeletion {
  /// One for each column. An empty label is a wildcard.
  std::vector<std::string> labels;
  double time = 0;
};

/// Whether the loaded model contains a row of the journal.
struct RowStatus {
  /// The model lacks the row, so the journal supplies it.
  bool is_pending = true;
  /// The time since which every loaded model has itself contained the row, or 0.
  double held_since = 0;

  bool operator==(const RowStatus&) const = default;
};

struct StoredRow {
  /// The digests of the row's labels, concatenated.
  std::string key;
  /// The number of the write that last changed it.
  double write = 0;
  JournalRow row;
  RowStatus status;
};

/// What the journal records of the model that was last loaded, to compare the next model with.
struct LoadedModel {
  /// It differs between trainings, and stays the same when taggings are taken out of the file.
  std::string fingerprint;
  Count entries = 0;
  /// The time of its latest tagging, or 0.
  double newest = 0;
};

/// A new status for a stored row. Without a status, the row is removed from the journal.
struct StatusChange {
  std::string key;
  double write = 0;
  std::optional<RowStatus> status;
  /// Whether a removed row leaves its key behind, which exempts it from a deletion that covers it.
  bool keeps_key = false;
};

/// The writes to a model, numbered in order. A deletion removes the rows that it covers, so each
/// stored row is later than all deletions that match it. A deletion is kept forever, to be applied
/// to models that are trained later, but only as salted digests of its labels.
///
/// The class is thread-safe, and each function may throw IoError. A parameter `modes` gives the
/// rules for which spellings count as the same label.
class Journal {
 public:
  /// Opens the journal of the model at `model_path`, or creates it if the model never had one.
  Journal(std::string path, const std::string& model_path, const Vocabularies& modes);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// Commits the opening and any migration. Call it once the service's start can no longer fail,
  /// and before any change.
  void commit_opening();

  /// @throws DataError if `modes` match labels by other rules than the stored digests were made
  /// with.
  void require_same_rules(const Vocabularies& modes) const;

  /// Leaves `backlog` and `unerased` at 0. It does not wait for a write in progress.
  [[nodiscard]] JournalStatus status() const;

  /// A label's part of a key. The empty label, which is the wildcard, gives all zeros.
  [[nodiscard]] std::string digest(const Vocabulary& mode, std::string_view label) const;

  /// Stores the deletion and then the rows as one write, and returns once that is on disk. After an
  /// IoError the write is not visible, but it may have reached the disk and take effect after a
  /// crash.
  /// @throws BacklogFull if the write would raise the number of pending rows, to over
  /// `most_pending`.
  void write(const std::optional<JournalDeletion>& deletion, std::span<const JournalRow> rows,
             const Vocabularies& modes, Count most_pending);

  /// The time of each deletion, by its key.
  [[nodiscard]] std::map<std::string, double> deletions();
  [[nodiscard]] bool has_row(const std::string& key);
  /// Visits all stored rows. Rows that are written concurrently may or may not be visited.
  void visit_rows(const std::function<void(StoredRow&)>& visit);

  [[nodiscard]] LoadedModel loaded_model();
  /// Records that a model was loaded, and applies `changes`. A change is skipped if its row was
  /// written again after `visit_rows` saw it.
  void record_load(const LoadedModel& model, std::span<const StatusChange> changes);

  /// Leaves no byte of a deleted row in the files.
  void erase_deleted();
  /// Writes a self-contained copy beside the journal, and returns the copy's path.
  std::string back_up();

 private:
  [[nodiscard]] Database open();
  [[nodiscard]] std::string key_of(std::span<const std::string> labels,
                                   const Vocabularies& modes) const;
  // The caller of these must hold `mutex_`.
  void store_deletion(const JournalDeletion& deletion, const Vocabularies& modes);
  void store_row(const JournalRow& row, const Vocabularies& modes);
  void store_change(const StatusChange& change);
  void publish_totals();

  std::string path_;
  bool is_new_;
  JournalMarker marker_;
  bool is_new_to_model_;
  std::mutex mutex_;
  Database database_;
  std::string salt_;
  std::string rules_;
  /// Whether bytes of deleted rows may remain in the files. It starts as true, since an earlier
  /// process may have died before erasing them.
  bool has_unerased_rows_ = true;
  mutable std::mutex totals_mutex_;
  JournalStatus totals_;
};

}  // namespace cubesvd
