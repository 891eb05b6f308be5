#include "cubesvd/model/live_model.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>

#include "base/background_job.hpp"
#include "cubesvd/data/text.hpp"
#include "model/live/write_times.hpp"
#include "model/live/writes.hpp"
#include "model/tagging_filters.hpp"

namespace cubesvd {

namespace {

// Questions go to the snapshots, so the trained model needs no index of its own.
std::shared_ptr<const Model> kept_without_indexes(Model model) {
  if (model.engine) model.engine = model.engine->without_indexes();
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace

class LiveModel::Core {
 public:
  Core(Model trained, LiveOptions options, std::vector<Addition> added)
      : options_(std::move(options)),
        trained_(kept_without_indexes(std::move(trained))),
        newest_time_(newest_time(*trained_)),
        added_(std::move(added)),
        snapshot_(
            std::make_shared<const Model>(with_additions(*trained_, added_, options_.context))) {
    if (options_.folds_in_background)
      fold_in_job_.emplace(
          [this](std::stop_token stop) { rebuild_base(std::nullopt, {}, std::move(stop)); },
          options_.on_background_work);
  }

  [[nodiscard]] Snapshot snapshot() const {
    const std::scoped_lock lock(reading_);
    return snapshot_;
  }
  [[nodiscard]] Count backlog() const { return backlog_; }

  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds, const Commit& commit) {
    const std::scoped_lock lock(writing_);
    std::vector<Addition> additions = checked_additions(taggings, kinds);
    return perform({.additions = std::move(additions)}, {}, commit).added;
  }

  Count remove(const TaggingFilter& filter, const LabelKinds& kinds, const Commit& commit) {
    const std::scoped_lock lock(writing_);
    const Reviser current(snapshot_);
    const TaggingFilter by_ids = current.by_ids(filter, kinds);
    return perform({current.deletion_of(by_ids)}, {by_ids}, commit).removed;
  }

  WriteCounts set_tags(const PostTags& post, const LabelKinds& kinds, const Commit& commit) {
    if (post.item.empty()) throw InvalidArgument("the item is missing or blank");
    std::vector<Tagging> taggings;
    taggings.reserve(post.tags.size());
    for (const std::string& tag : post.tags)
      taggings.push_back({post.user, post.item, tag, post.time});
    const std::scoped_lock lock(writing_);
    const Reviser current(snapshot_);
    const TaggingFilter whole_post = current.by_ids(TaggingFilter{post.user, post.item}, kinds);
    Write write{current.deletion_of(whole_post), checked_additions(taggings, kinds)};
    // The journal records a deletion of the whole post, and then its new tags. The model removes
    // only the tags that go, since a tag that was removed and added again could lose its factor
    // row.
    std::vector<TaggingFilter> removals = current.taggings_except(whole_post, write.additions);
    return perform(std::move(write), std::move(removals), commit);
  }

  // Runs a fold-in, or with `retrained` switches to that model and applies `history` to it. Each
  // base is rebuilt from the trained model, so the result does not depend on when earlier fold-ins
  // ran.
  void rebuild_base(std::optional<Model> retrained, const HistoryFor& history = {},
                    std::stop_token stop = {}) {
    const std::scoped_lock lock(rebuilding_);
    Context context = options_.context;
    const bool is_background = stop.stop_possible();
    if (is_background) context.stop = std::move(stop);
    const Writes writes = writes_from(0);
    const bool is_new = retrained.has_value();
    if (writes.empty() && !is_new) return;
    // A large background fold-in yields the processor to readers. A foreground one has a caller
    // waiting for it, and a small one delays nobody.
    const bool yields = is_background && snapshot().entries() > kLargeModel;
    const auto run = [&](const std::function<void()>& work) {
      if (yields) {
        run_when_idle(work);
      } else {
        work();
      }
    };
    std::shared_ptr<const Model> trained = trained_;
    std::optional<Reviser> next;
    std::vector<Addition> added_to_retrained;
    run([&] {
      std::vector<TaggingFilter> removals;
      if (is_new) {
        History earlier = history(*retrained);
        removals = std::move(earlier.removals);
        added_to_retrained = std::move(earlier.additions);
      } else {
        removals = removals_in(writes);
        update_additions(writes, trained->modes, added_);
      }
      if (is_new || !removals.empty()) {
        Model state = std::move(retrained).value_or(*trained);
        forget(state, removals, context);
        trained = kept_without_indexes(std::move(state));
      }
      next.emplace(Snapshot(std::make_shared<const Model>(
          with_additions(*trained, is_new ? added_to_retrained : added_, context))));
    });
    // Replays the writes that arrived meanwhile, without the lock, so that `install` blocks writers
    // only for the last few. Only the first rounds may yield, or the replay might never catch up.
    constexpr Count kFewWrites = 16;
    constexpr Count kManyWrites = 1000;
    constexpr int kMostRounds = 16;
    constexpr int kYieldingRounds = 4;
    Count applied = writes.size();
    for (int round = 0; round < kMostRounds; ++round) {
      const Writes later = writes_from(applied);
      if (later.size() <= kFewWrites) break;
      const auto catch_up = [&] { replay(later, next.value()); };
      if (later.size() > kManyWrites && round < kYieldingRounds) {
        run(catch_up);
      } else {
        catch_up();
      }
      applied += later.size();
    }
    install(next.value(), std::move(trained), writes.size(), applied);
    if (is_new) added_ = std::move(added_to_retrained);
  }

 private:
  static constexpr Count kLargeModel = 100'000;

  [[nodiscard]] std::vector<Addition> checked_additions(const std::vector<Tagging>& taggings,
                                                        const LabelKinds& kinds) const {
    if (taggings.size() > options_.max_backlog)
      throw InvalidArgument(fmt::format("the backlog's limit is {}; send fewer at a time",
                                        counted(options_.max_backlog, "tagging")));
    if (!taggings.empty() && backlog_ + taggings.size() > options_.max_backlog)
      throw BacklogFull(
          fmt::format("{} wait to be folded in, and the backlog's limit is {}; try again later",
                      counted(backlog_, "change"), options_.max_backlog));
    const Reviser current(snapshot_);
    std::vector<Addition> additions;
    for (const Tagging& tagging : taggings) {
      try {
        if (tagging.time) require_plausible_time(*tagging.time, newest_time_);
        additions.push_back(current.by_ids(tagging, kinds));
      } catch (const InvalidArgument& error) {
        throw InvalidArgument(fmt::format("tagging {}: {}", additions.size() + 1, error.what()));
      }
    }
    return additions;
  }

  // `write` is what `commit` records. `removals` are the taggings that must leave the present
  // snapshot for it, which may be fewer than its deletion names.
  WriteCounts perform(Write write, std::vector<TaggingFilter> removals, const Commit& commit) {
    if (!removals.empty()) require_something_left(removals);
    Reviser reviser(snapshot_);
    reviser.add(write.additions);
    const Count with_added = reviser.snapshot().entries();
    for (const TaggingFilter& filter : removals) reviser.remove(filter);
    const WriteCounts counts{with_added - snapshot_.entries(),
                             with_added - reviser.snapshot().entries()};
    if (commit) commit(write);
    accept({std::move(write.additions), std::move(removals)}, reviser.snapshot());
    return counts;
  }

  void require_something_left(const std::vector<TaggingFilter>& removals) const {
    FilterSet removed(trained_->modes);
    for (const TaggingFilter& filter : removals) removed.add(filter);
    for (const auto& write : writes_) {
      for (const TaggingFilter& filter : write->removed) removed.add(filter);
    }
    const SparseTensor& rows = *taggings_of(*trained_).cells;
    for (Count entry = 0; entry < rows.size(); ++entry) {
      if (!removed.covers(rows, entry)) return;
    }
    throw InvalidArgument(kNothingLeft);
  }

  // Returns the snapshot that was current, so that it is not freed under the lock.
  Snapshot publish(Snapshot next) {
    const std::scoped_lock lock(reading_);
    return std::exchange(snapshot_, std::move(next));
  }

  void accept(PendingWrite write, const Snapshot& next) {
    backlog_ += write.size();
    writes_.push_back(std::make_shared<const PendingWrite>(std::move(write)));
    publish(next);
    if (fold_in_job_) fold_in_job_->request();
  }

  [[nodiscard]] Writes writes_from(Count first) {
    const std::scoped_lock lock(writing_);
    return {writes_.begin() + static_cast<std::ptrdiff_t>(first), writes_.end()};
  }

  // Publishes the rebuilt model. The first `folded` pending writes are in the reviser's base, and
  // the first `applied` are in its snapshot.
  void install(Reviser& reviser, std::shared_ptr<const Model> trained, Count folded,
               Count applied) {
    const std::optional<double> newest = newest_time(*trained);
    std::unique_lock lock(writing_);
    replay({writes_.begin() + static_cast<std::ptrdiff_t>(applied), writes_.end()}, reviser);
    for (Count i = 0; i < folded; ++i) {
      backlog_ -= writes_.front()->size();
      writes_.pop_front();
    }
    trained_.swap(trained);
    newest_time_ = newest;
    const Snapshot old = publish(reviser.snapshot());
    lock.unlock();
    // Freeing a large model is slow. The pause lets readers release the old snapshot first, so that
    // this thread is the one to free it.
    constexpr std::chrono::milliseconds kReaderGracePeriod(100);
    if (old.entries() > kLargeModel) std::this_thread::sleep_for(kReaderGracePeriod);
  }

  LiveOptions options_;
  // The locks are taken in this order. A member guarded by two locks is read under either, and
  // changed under both.
  std::mutex rebuilding_;
  std::mutex writing_;
  mutable std::mutex reading_;
  /// The trained model minus the removals folded in so far. Guarded by `rebuilding_` and
  /// `writing_`.
  std::shared_ptr<const Model> trained_;
  /// The latest time in `trained_`. Guarded like `trained_`.
  std::optional<double> newest_time_;
  /// The additions folded in so far. Guarded by `rebuilding_`.
  std::vector<Addition> added_;
  /// The writes that await a fold-in. Guarded by `writing_`.
  std::deque<std::shared_ptr<const PendingWrite>> writes_;
  std::atomic<Count> backlog_ = 0;
  /// Guarded by `writing_` and `reading_`.
  Snapshot snapshot_;
  std::optional<BackgroundJob> fold_in_job_;
};

LiveModel::LiveModel(Model trained, LiveOptions options, std::vector<Addition> added)
    : core_(std::make_unique<Core>(std::move(trained), std::move(options), std::move(added))) {}

LiveModel::~LiveModel() = default;

Snapshot LiveModel::snapshot() const { return core_->snapshot(); }

Count LiveModel::backlog() const { return core_->backlog(); }

Count LiveModel::add(const std::vector<Tagging>& taggings, const LabelKinds& kinds,
                     const Commit& commit) {
  return core_->add(taggings, kinds, commit);
}

Count LiveModel::remove(const TaggingFilter& filter, const LabelKinds& kinds,
                        const Commit& commit) {
  return core_->remove(filter, kinds, commit);
}

WriteCounts LiveModel::set_tags(const PostTags& post, const LabelKinds& kinds,
                                const Commit& commit) {
  return core_->set_tags(post, kinds, commit);
}

void LiveModel::fold() { core_->rebuild_base(std::nullopt); }

void LiveModel::replace(Model trained, const HistoryFor& history) {
  core_->rebuild_base(std::move(trained), history);
}

}  // namespace cubesvd
