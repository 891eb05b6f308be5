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
  /// The longest label, in bytes.
  static constexpr Count kMaxLabel = 1024;

  /// @param added earlier writes, which are folded in at once.
  /// @throws InvalidArgument unless it was trained on taggings.
  explicit LiveModel(ModelState trained, LiveOptions options = {},
                     std::vector<Addition> added = {});
  explicit LiveModel(Model trained, LiveOptions options = {})
      : LiveModel(state_of(std::move(trained)), std::move(options)) {}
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
  /// @param commit is called with the write by its ids, before it shows and with no other write
  /// between. If that throws, nothing changes.
  /// @throws InvalidArgument if a label is blank, too long or not UTF-8, or a time is not finite.
  /// @throws BacklogFull
  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds = {},
            const std::function<void(std::span<const Addition>)>& commit = {});
  /// Returns how many taggings went. The filter's labels are read as those of `add` are.
  /// @throws InvalidArgument likewise, or if none of the taggings of training would be left.
  Count remove(const TaggingFilter& filter, const LabelKinds& kinds = {},
               const std::function<void(const TaggingFilter&)>& commit = {});

  /// Folds in the writes so far, while others go on.
  void fold();
  using Removals = std::function<std::vector<TaggingFilter>(const ModelState&)>;
  /// The same with a model that was trained anew. It returns the additions that this model holds,
  /// which are no longer kept apart. If it throws, the old model stays.
  /// @param earlier gives all past removals that it may still need. Their labels are not kept here,
  /// so what is left out comes back.
  std::vector<Addition> replace(ModelState trained, const Removals& earlier);

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

/// The Unix seconds of a time as the model's own data wrote them, or in ISO 8601, or as Unix
/// seconds or milliseconds.
/// @throws InvalidArgument
[[nodiscard]] double read_time(const Model& model, std::string_view text);

}  // namespace cubesvd
