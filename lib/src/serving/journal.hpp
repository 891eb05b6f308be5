#pragma once

#include <mutex>

#include "cubesvd/serving/served_model.hpp"
#include "serving/journal_file.hpp"

namespace cubesvd {

/// A row that was added, under any columns.
struct JournalRow {
  /// One for each column. There are none if the journal has kept only the row's key.
  std::vector<std::string> labels;
  /// Display names, one for each column, or none.
  std::vector<std::string> names;
  double time = 0;
  /// Whether the writer gave the time.
  bool is_dated = false;
};

/// A deletion of the rows that have these labels and were made until `time`.
struct JournalDeletion {
  /// One for each column. An empty one stands for any.
  std::vector<std::string> labels;
  double time = 0;
};

/// How the model that is loaded stands to a row of the journal.
struct RowStatus {
  /// The model lacks the row, so the journal supplies it.
  bool is_pending = true;
  /// Since when each model that was loaded has had the row without the journal's help, or 0.
  double held_since = 0;

  bool operator==(const RowStatus&) const = default;
};

struct StoredRow {
  /// The digests of its labels, one after the other.
  std::string key;
  /// The number of the write that last changed it.
  double write = 0;
  JournalRow row;
  RowStatus status;
};

/// What the journal remembers of the model that was last loaded, to tell how the next stands to it.
struct LoadedModel {
  /// It differs between trainings, and stays the same when taggings are taken out of the file.
  std::string fingerprint;
  Count entries = 0;
  /// The time of its latest tagging, or 0.
  double newest = 0;
};

/// A new status for a stored row, or with none its removal from the journal.
struct StatusChange {
  std::string key;
  double write = 0;
  std::optional<RowStatus> status;
  /// A removed row's key stays, to exempt it from a deletion that covers it.
  bool keeps_key = false;
};

/// The writes to a model, numbered in their order. A deletion removes the rows that it covers, so
/// each row here is later than all deletions that match it. A deletion is kept for good, to apply
/// to models that are trained later, but only as salted digests of its labels.
///
/// Any thread may use it, and each function throws IoError. `modes` give the rules for which
/// spellings are one label.
class Journal {
 public:
  /// Opens the journal of the model at `model_path`. If that never had one, it is made.
  Journal(std::string path, const std::string& model_path, const Vocabularies& modes);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  /// Call it once the start can no longer fail, and before any change.
  void commit_opening();

  /// @throws DataError if the digests would not match these labels.
  void require_same_rules(const Vocabularies& modes) const;

  /// Without the backlog and the erasing. It never waits for the disk.
  [[nodiscard]] JournalStatus status() const;

  /// A label's part of a key. That of an empty label, which stands for any, is all zeros.
  [[nodiscard]] std::string digest(const Vocabulary& mode, std::string_view label) const;

  /// Makes one write, the deletion first, and returns once it is on disk. After an IoError the
  /// write is not seen, but it may have reached the disk and then holds after a crash.
  /// @throws BacklogFull if it would leave more pending rows than before, and than `most_pending`.
  void write(const std::optional<JournalDeletion>& deletion, std::span<const JournalRow> rows,
             const Vocabularies& modes, Count most_pending);

  /// The time of each deletion, by its key.
  [[nodiscard]] std::map<std::string, double> deletions();
  [[nodiscard]] bool has_row(const std::string& key);
  /// Writes go on meanwhile, and their rows may or may not be visited.
  void visit_rows(const std::function<void(StoredRow&)>& visit);

  [[nodiscard]] LoadedModel loaded_model();
  /// Records that a model was loaded. Rows that were written again since their visit stay as they
  /// are.
  void record_load(const LoadedModel& model, std::span<const StatusChange> changes);

  /// Leaves no byte of a deleted row in the files.
  void erase_deleted();
  /// Writes a whole copy beside the journal, and returns its path.
  std::string back_up();

 private:
  [[nodiscard]] Database open();
  [[nodiscard]] std::string key_of(std::span<const std::string> labels,
                                   const Vocabularies& modes) const;
  // Each of these is for a thread that holds `mutex_`.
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
  /// An earlier process may have died before it had erased them.
  bool has_remains_ = true;
  mutable std::mutex totals_mutex_;
  JournalStatus totals_;
};

}  // namespace cubesvd
