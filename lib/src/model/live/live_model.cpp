#include "cubesvd/model/live_model.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>

#include "base/background_job.hpp"
#include "cubesvd/data/text.hpp"
#include "io/times/time_parser.hpp"
#include "model/live/writes.hpp"
#include "model/tagging_filters.hpp"

namespace cubesvd {

class LiveModel::Core {
 public:
  Core(ModelState trained, LiveOptions options, std::vector<Addition> added)
      : options_(std::move(options)),
        trained_(std::make_shared<const ModelState>(std::move(trained))),
        added_(std::move(added)),
        snapshot_(
            std::make_shared<const Model>(with_additions(*trained_, added_, options_.context))) {
    if (options_.folds_in_background)
      folder_.emplace([this](std::stop_token stop) { fold(std::nullopt, {}, std::move(stop)); },
                      options_.on_background_work);
  }

  [[nodiscard]] Snapshot snapshot() const {
    const std::scoped_lock lock(reading_);
    return snapshot_;
  }
  [[nodiscard]] Count backlog() const { return backlog_; }

  Count add(const std::vector<Tagging>& taggings, const LabelKinds& kinds,
            const std::function<void(std::span<const Addition>)>& commit) {
    const std::scoped_lock lock(writing_);
    if (taggings.size() > options_.max_backlog)
      throw InvalidArgument(fmt::format("the backlog's limit is {}; send fewer at a time",
                                        counted(options_.max_backlog, "tagging")));
    if (backlog_ + taggings.size() > options_.max_backlog)
      throw BacklogFull(
          fmt::format("{} wait to be folded in, and the backlog's limit is {}; try again later",
                      counted(backlog_, "write"), options_.max_backlog));
    Reviser reviser(snapshot_);
    Write write;
    for (const Tagging& tagging : taggings) {
      try {
        write.added.push_back(reviser.by_ids(tagging, kinds));
      } catch (const InvalidArgument& error) {
        throw InvalidArgument(fmt::format("tagging {}: {}", write.added.size() + 1, error.what()));
      }
    }
    reviser.add(write.added);
    const Count count = reviser.snapshot().entries() - snapshot_.entries();
    if (commit) commit(write.added);
    accept(std::move(write), reviser.snapshot());
    return count;
  }

  Count remove(const TaggingFilter& filter, const LabelKinds& kinds,
               const std::function<void(const TaggingFilter&)>& commit) {
    const std::scoped_lock lock(writing_);
    Reviser reviser(snapshot_);
    const TaggingFilter by_ids = reviser.by_ids(filter, kinds);
    require_something_left(by_ids);
    reviser.remove(by_ids);
    const Count count = snapshot_.entries() - reviser.snapshot().entries();
    if (commit) commit(by_ids);
    accept({.removed = by_ids}, reviser.snapshot());
    return count;
  }

  // Each base is made from the trained model, so none depends on when the earlier ones were made.
  std::vector<Addition> fold(std::optional<ModelState> retrained, const Removals& earlier = {},
                             std::stop_token stop = {}) {
    const std::scoped_lock lock(folding_);
    Context context = options_.context;
    const bool is_background = stop.stop_possible();
    if (is_background) context.stop = std::move(stop);
    const Writes writes = writes_from(0);
    const bool is_new = retrained.has_value();
    if (writes.empty() && !is_new) return {};
    // Whoever calls for a fold is waiting for it, and a small one holds up no reader.
    const bool yields = is_background && snapshot().entries() > kLargeModel;
    const auto run = [&](const std::function<void()>& work) {
      yields ? run_when_idle(work) : work();
    };
    std::shared_ptr<const ModelState> trained = trained_;
    std::optional<Reviser> next;
    auto held = added_.end();
    run([&] {
      net_additions(writes, trained->model.modes, added_);
      std::vector<TaggingFilter> removals = removals_in(writes);
      if (is_new && earlier) std::ranges::move(earlier(*retrained), std::back_inserter(removals));
      if (is_new || !removals.empty()) {
        ModelState state = std::move(retrained).value_or(*trained);
        forget(state, removals, context);
        trained = std::make_shared<const ModelState>(std::move(state));
      }
      held = is_new ? partition_held(added_, *trained) : added_.end();
      next.emplace(Snapshot(std::make_shared<const Model>(
          with_additions(*trained, {added_.begin(), held}, context))));
    });
    // Writes have gone on meanwhile. Writers are held up only for the last few.
    constexpr Count kFewWrites = 16;
    constexpr Count kManyWrites = 1000;
    constexpr int kMostRounds = 16;
    Count applied = writes.size();
    for (int round = 0; round < kMostRounds; ++round) {
      const Writes later = writes_from(applied);
      if (later.size() <= kFewWrites) break;
      const auto catch_up = [&] { replay(later, next.value()); };
      if (later.size() > kManyWrites && round < kMostRounds / 4) {
        run(catch_up);
      } else {
        catch_up();
      }
      applied += later.size();
    }
    install(next.value(), std::move(trained), writes.size(), applied);
    std::vector<Addition> dropped(held, added_.end());
    added_.erase(held, added_.end());
    return dropped;
  }

 private:
  static constexpr Count kLargeModel = 100'000;

  void require_something_left(const TaggingFilter& filter) const {
    FilterSet removed(trained_->model.modes);
    removed.add(filter);
    for (const auto& write : writes_) {
      if (write->removed) removed.add(*write->removed);
    }
    const SparseTensor& rows = *trained_->predictor.value().rows;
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

  void accept(Write write, const Snapshot& next) {
    backlog_ += write.size();
    writes_.push_back(std::make_shared<const Write>(std::move(write)));
    publish(next);
    if (folder_) folder_->request();
  }

  [[nodiscard]] Writes writes_from(Count first) {
    const std::scoped_lock lock(writing_);
    return {writes_.begin() + static_cast<std::ptrdiff_t>(first), writes_.end()};
  }

  // Of the waiting writes, the first `folded` are in the reviser's base, and `applied` in its
  // snapshot.
  void install(Reviser& reviser, std::shared_ptr<const ModelState> trained, Count folded,
               Count applied) {
    std::unique_lock lock(writing_);
    replay({writes_.begin() + static_cast<std::ptrdiff_t>(applied), writes_.end()}, reviser);
    for (; folded > 0; --folded, writes_.pop_front()) backlog_ -= writes_.front()->size();
    trained_.swap(trained);
    const Snapshot old = publish(reviser.snapshot());
    lock.unlock();
    // Freeing a large model takes a while, which should fall to this thread and not to a reader.
    if (old.entries() > kLargeModel) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }

  LiveOptions options_;
  // The locks are taken in this order. To change what two of them guard takes both.
  std::mutex folding_;
  std::mutex writing_;
  mutable std::mutex reading_;
  /// Less the removals that are folded in. Guarded by `folding_` and `writing_`.
  std::shared_ptr<const ModelState> trained_;
  /// Those that are folded in. Guarded by `folding_`.
  std::vector<Addition> added_;
  /// Those that are not. Guarded by `writing_`.
  std::deque<std::shared_ptr<const Write>> writes_;
  std::atomic<Count> backlog_ = 0;
  /// Guarded by `writing_` and `reading_`.
  Snapshot snapshot_;
  std::optional<BackgroundJob> folder_;
};

LiveModel::LiveModel(ModelState trained, LiveOptions options, std::vector<Addition> added)
    : core_(std::make_unique<Core>(std::move(trained), std::move(options), std::move(added))) {}

LiveModel::~LiveModel() = default;

Snapshot LiveModel::snapshot() const { return core_->snapshot(); }

Count LiveModel::backlog() const { return core_->backlog(); }

Count LiveModel::add(const std::vector<Tagging>& taggings, const LabelKinds& kinds,
                     const std::function<void(std::span<const Addition>)>& commit) {
  return core_->add(taggings, kinds, commit);
}

Count LiveModel::remove(const TaggingFilter& filter, const LabelKinds& kinds,
                        const std::function<void(const TaggingFilter&)>& commit) {
  return core_->remove(filter, kinds, commit);
}

void LiveModel::fold() { core_->fold(std::nullopt); }

std::vector<Addition> LiveModel::replace(ModelState trained, const Removals& earlier) {
  return core_->fold(std::move(trained), earlier);
}

double read_time(const Model& model, std::string_view text) {
  const auto time = TimeParser(model.schema.columns.value_or(ColumnOptions{})).lone_time(text);
  const double seconds = time.value_or(to_number(text).value_or(NAN));
  if (std::isfinite(seconds)) return seconds;
  throw InvalidArgument(
      in_quotes(text) +
      " is not a time; give Unix seconds, or ISO 8601 such as 2024-05-31T12:00:00Z");
}

}  // namespace cubesvd
