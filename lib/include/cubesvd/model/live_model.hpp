#pragma once

#include <exception>

#include "cubesvd/base/error.hpp"
#include "cubesvd/model/forget.hpp"
#include "cubesvd/model/snapshot.hpp"

namespace cubesvd {

struct Tagging {
  std::string user;
  std::string item;
  std::string tag;
  /// Unix seconds. If unset, a new tagging gets the current time, and a known one keeps its time.
  std::optional<double> time;
};

/// An accepted tagging, with its labels resolved to ids and its time filled in.
struct Addition {
  std::array<std::string, 3> ids;
  double time = 0;
  /// Whether the writer gave the time.
  bool is_dated = false;
  /// The display names that its labels had, if the model has any. A label keeps its name for as
  /// long as this tagging lasts.
  std::vector<std::string> names;
};

/// An accepted deletion, with its labels resolved to ids.
struct Deletion {
  TaggingFilter filter;
  /// Unix seconds. It covers the taggings that were made until then, and no later ones.
  double time = 0;
};

/// One accepted write. Its deletion applies before its additions.
struct Write {
  std::optional<Deletion> deletion;
  std::vector<Addition> additions;
};

/// What earlier writes change in a trained model. The removals apply first.
struct History {
  std::vector<TaggingFilter> removals;
  std::vector<Addition> additions;
};

/// All the tags that a user gives an item.
struct PostTags {
  std::string user;
  std::string item;
  std::vector<std::string> tags;
  /// Applies to each tag, as `Tagging::time` does.
  std::optional<double> time;
};

/// How many taggings a write has added and removed.
struct WriteCounts {
  Count added = 0;
  Count removed = 0;
};

/// Too many writes are waiting. The same write may succeed later.
class BacklogFull : public LimitExceeded {
 public:
  using LimitExceeded::LimitExceeded;
};

struct LiveOptions {
  /// The most taggings that may wait to be folded into the base.
  Count max_backlog = 200'000;
  /// If false, a fold-in runs only when `LiveModel::fold` is called.
  bool folds_in_background = true;
  /// The context in which fold-ins run.
  Context context{.threads = 1};
  /// Called after each background task, with null on success or else with the exception. A failed
  /// task is retried.
  std::function<void(std::exception_ptr)> on_background_work;
};

/// A model of taggings that takes writes while it answers. Any thread may call any function.
///
/// A write takes time in proportion to the rows of the labels that it names, and shows in the next
/// snapshot's counts, labels and neighbours. A later fold-in rebuilds the base model, as `forget`
/// of all removals followed by `fold_in` of the remaining additions would. That gives new labels
/// their factor rows too.
class LiveModel {
 public:
  /// The longest label that a write may introduce, in bytes.
  static constexpr Count kMaxLabel = 1024;
  /// Called with a write before the write becomes visible, with no other write in between. If the
  /// call throws, nothing changes.
  using Commit = std::function<void(const Write&)>;

  /// @param added earlier writes, which are folded in at once.
  /// @throws InvalidArgument unless the model was trained on taggings.
  explicit LiveModel(Model trained, LiveOptions options = {}, std::vector<Addition> added = {});
  ~LiveModel();
  LiveModel(const LiveModel&) = delete;
  LiveModel& operator=(const LiveModel&) = delete;

  /// Never waits for a write or a fold-in.
  [[nodiscard]] Snapshot snapshot() const;
  /// How many taggings and removals wait to be folded in.
  [[nodiscard]] Count backlog() const;

  /// Adds all taggings or none, and returns how many were new. A known tagging takes the new time
  /// if that is later.
  /// @param kinds labels are read as display names only with `LabelKind::name`. With `either`, a
  /// text that is a display name but not an id is refused.
  /// @throws InvalidArgument if a label is blank, too long or not UTF-8, or if a time is more than
  /// a day ahead or is unlike the model's own.
  /// @throws BacklogFull
  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds = {},
            const Commit& commit = {});
  /// Returns how many taggings were removed. The filter's labels are read as in `add`.
  /// @throws InvalidArgument as `add` does, or if none of the training taggings would be left.
  Count remove(const TaggingFilter& filter, const LabelKinds& kinds = {},
               const Commit& commit = {});
  /// Gives a post exactly these tags, in one step. It throws what `add` and `remove` throw.
  WriteCounts set_tags(const PostTags& post, const LabelKinds& kinds = {},
                       const Commit& commit = {});

  /// Runs a fold-in of the writes so far. Further writes are accepted meanwhile.
  void fold();
  using HistoryFor = std::function<History(const Model&)>;
  /// Runs a fold-in on top of a retrained model. After an exception, the old model stays.
  /// @param history returns what the writes committed before its call change in the retrained
  /// model. Writes that it leaves out are undone.
  void replace(Model trained, const HistoryFor& history);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

/// The Unix seconds of a time. It may be written as in the data that `schema` describes, or in ISO
/// 8601, or as Unix seconds or milliseconds.
/// @throws InvalidArgument
[[nodiscard]] double read_time(const Schema& schema, std::string_view text);

}  // namespace cubesvd
