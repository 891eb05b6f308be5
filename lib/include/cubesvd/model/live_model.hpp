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
  /// Unix seconds. Without it, a new tagging is of now, and a known one keeps its time.
  std::optional<double> time;
};

/// A tagging that was accepted: by its ids, and with a time.
struct Addition {
  std::array<std::string, 3> ids;
  double time = 0;
  /// Whether the writer gave the time.
  bool is_dated = false;
  /// The display names that its labels had, if the model has any. A label keeps its name for as
  /// long as this tagging lasts.
  std::vector<std::string> names;
};

/// A deletion that was accepted, by its ids.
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
  /// As that of a Tagging, for each tag.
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
  /// If false, only `fold` does it.
  bool folds_in_background = true;
  /// For folding.
  Context context{.threads = 1};
  /// Called after each piece of work in the background, with null or with why it failed. What
  /// failed is tried again.
  std::function<void(std::exception_ptr)> on_background_work;
};

/// A model of taggings that takes writes while it answers. Any thread may call any function.
///
/// A write costs time in proportion to the rows of the labels that it names, and is in the next
/// snapshot's counts, labels and neighbours. Folding then makes the model that `forget` of all
/// removals and `fold_in` of the remaining additions would make, which gives new labels their
/// factors too.
class LiveModel {
 public:
  /// The longest label that a write may introduce, in bytes.
  static constexpr Count kMaxLabel = 1024;
  /// Is called with a write before it shows, and with no other write in between. If it throws,
  /// nothing changes.
  using Commit = std::function<void(const Write&)>;

  /// @param added earlier writes, which are folded in at once.
  /// @throws InvalidArgument unless it was trained on taggings.
  explicit LiveModel(Model trained, LiveOptions options = {}, std::vector<Addition> added = {});
  ~LiveModel();
  LiveModel(const LiveModel&) = delete;
  LiveModel& operator=(const LiveModel&) = delete;

  /// It never waits for a write or a fold.
  [[nodiscard]] Snapshot snapshot() const;
  /// How many taggings and removals wait to be folded in.
  [[nodiscard]] Count backlog() const;

  /// Adds all or none, and returns how many were new. A known tagging takes a later time.
  /// @param kinds a label is a display name only if this says so. If it leaves that open, one that
  /// is a name and no id is refused.
  /// @throws InvalidArgument if a label is blank, too long or not UTF-8, or if a time is more than
  /// a day ahead or is unlike the model's own.
  /// @throws BacklogFull
  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds = {},
            const Commit& commit = {});
  /// Returns how many taggings went. The filter's labels are read as those of `add` are.
  /// @throws InvalidArgument likewise, or if none of the taggings of training would be left.
  Count remove(const TaggingFilter& filter, const LabelKinds& kinds = {},
               const Commit& commit = {});
  /// Gives a post exactly these tags, in one step. It throws what `add` and `remove` throw.
  WriteCounts set_tags(const PostTags& post, const LabelKinds& kinds = {},
                       const Commit& commit = {});

  /// Folds in the writes so far, while others go on.
  void fold();
  using HistoryFor = std::function<History(const Model&)>;
  /// The same with a model that was trained anew. If it throws, the old model stays.
  /// @param history says what all writes that were committed before it is called change in that
  /// model. Those that it leaves out are undone.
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
