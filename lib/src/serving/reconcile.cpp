#include "serving/reconcile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/live/write_times.hpp"
#include "model/tagging_filters.hpp"
#include "rank/index/post_index.hpp"
#include "serving/digests.hpp"

namespace cubesvd {
namespace {

// The time that stands for a row of a model without times. It is before every deletion.
constexpr double kUndated = -std::numeric_limits<double>::infinity();

// A journal's deletions, indexed to be matched against many rows. A key is one digest per mode, and
// a digest of zeros matches any label.
class DeletionIndex {
 public:
  DeletionIndex(Journal& journal, double model_written)
      : times_(journal.deletions()), model_written_(model_written) {
    for (const auto& [key, time] : times_) {
      std::string mask;
      for (Count start = 0; start < key.size(); start += kDigestBytes) {
        const std::string digest = key.substr(start, kDigestBytes);
        const bool is_open = digest == std::string(kDigestBytes, '\0');
        mask.append(kDigestBytes, is_open ? '\0' : '\xFF');
        if (!is_open) digests_.emplace(start / kDigestBytes, digest);
      }
      masks_.insert(std::move(mask));
    }
  }

  [[nodiscard]] bool empty() const { return times_.empty(); }
  /// Whether any deletion has this digest in the column of `mode`.
  [[nodiscard]] bool names(Mode mode, const std::string& digest) const {
    return digests_.contains({mode, digest});
  }

  /// Whether a deletion matches the model's row with this key, and is not older than it.
  [[nodiscard]] bool covers(const std::string& key, double time) const {
    // No row is newer than its model's file, even if the export used a local clock that runs ahead.
    // The file's timestamp may lag the clock by one tick.
    constexpr double kTick = 0.05;
    if (time - model_written_ < kMostClockOffset) time = std::min(time, model_written_ + kTick);
    return std::ranges::any_of(masks_, [&](const std::string& mask) {
      std::string masked = key;
      std::ranges::transform(key, mask, masked.begin(), std::bit_and<char>{});
      const auto found = times_.find(masked);
      return found != times_.end() && time <= found->second;
    });
  }

 private:
  std::map<std::string, double> times_;
  double model_written_;
  /// One for each set of columns that a deletion names. It clears the other columns of a key.
  std::set<std::string> masks_;
  std::set<std::pair<Mode, std::string>> digests_;
};

std::vector<TaggingFilter> taggings_under(const DeletionIndex& deletions, Journal& journal,
                                          const Model& model) {
  if (deletions.empty() || !model.holds_taggings()) return {};
  const Vocabularies& modes = model.modes;
  const PostIndex posts(taggings_of(model));
  std::vector<TaggingFilter> filters;
  for (Index user = 0; user < modes[kUser].size(); ++user) {
    const std::string& id = modes[kUser].label(user);
    const std::string user_key = journal.digest(modes[kUser], id);
    if (!deletions.names(kUser, user_key)) continue;
    std::vector<TaggingFilter> own;
    bool keeps_some = false;
    for (const Index post : posts.of_user(user)) {
      const std::string& item = modes[kItem].label(posts.post(post).item);
      const std::string post_key = user_key + journal.digest(modes[kItem], item);
      const SparseRow tags = posts.tags(post);
      for (Count i = 0; i < tags.size(); ++i) {
        const std::string& tag = modes[kTag].label(tags.indices[i]);
        const std::string key = post_key + journal.digest(modes[kTag], tag);
        const double time = posts.has_times() ? tags.values[i] : kUndated;
        if (deletions.covers(key, time) && !journal.has_row(key)) {
          own.push_back({id, item, tag});
        } else {
          keeps_some = true;
        }
      }
    }
    // This also takes out a user who has a label and no tagging.
    if (!keeps_some) own = {{id}};
    std::ranges::move(own, std::back_inserter(filters));
  }
  return filters;
}

// The time that the model has for a journal row, or nothing if the model lacks the row.
std::optional<double> time_in_model(const JournalRow& row, const Vocabularies& modes,
                                    const PostIndex& posts) {
  const auto user = modes[kUser].find_label(row.labels.at(kUser));
  const auto item = modes[kItem].find_label(row.labels.at(kItem));
  const auto tag = modes[kTag].find_label(row.labels.at(kTag));
  if (!user || !item || !tag) return std::nullopt;
  const SparseRow tags = posts.tags(posts.find(*user, *item));
  const Count place = tags.find(*tag);
  if (place == tags.size()) return std::nullopt;
  return posts.has_times() ? tags.values[place] : kUndated;
}

// Decides whether the model contains a journal row. An empty status means that the row is pending.
RowStatus status_under_model(const StoredRow& stored, std::optional<double> model_time,
                             bool is_covered, double now) {
  if (!model_time) return {};
  // An export may truncate times to whole seconds. For an undated write, the export has the site's
  // own time, which may be up to a day before ours. If the model's row is older than that and a
  // deletion covers it, it is the deleted row and not the one that was added again.
  const double earliest =
      stored.row.is_dated ? std::floor(stored.row.time) : stored.row.time - kMostClockOffset;
  const bool is_as_recent = *model_time == kUndated || *model_time >= earliest;
  if (!is_as_recent && (stored.row.is_dated || is_covered)) return {};
  return {.is_pending = false,
          .held_since = stored.status.held_since > 0 ? stored.status.held_since : now};
}

// The latest time of the taggings for which `counts` is true. Times in the future are left out.
double newest_among(const TableRows& taggings, const std::function<bool(Count)>& counts) {
  if (!taggings.events) return 0;
  const std::span<const double> times = taggings.events->times();
  const double latest_true_time = unix_time_now() + kMostClockOffset;
  double newest = 0;
  for (Count entry = 0; entry < times.size(); ++entry) {
    const double time = times[entry];
    if (time > newest && time <= latest_true_time && counts(entry)) newest = time;
  }
  return newest;
}

LoadedModel describe_loaded(const Model& model, const TableRows& taggings) {
  return {digest_of(fmt::format("{} {} {}", model.decomposition->norm(),
                                model.decomposition->singular_values(), model.folded_entries)),
          model.entries, newest_among(taggings, [](Count) { return true; })};
}

// Whether the model was made from the previously loaded one by `forget`, or from a later export. If
// so, any rows of the previous model that it lacks were left out on purpose.
bool is_successor(const Reconciliation& found, const LoadedModel& last, const Model& model) {
  if (found.model.fingerprint == last.fingerprint) return found.model.entries < last.entries;
  // An older export may have later rows, if those were deleted since.
  FilterSet deleted(model.modes);
  for (const TaggingFilter& filter : found.history.removals) deleted.add(filter);
  const TableRows& taggings = taggings_of(model);
  const auto is_kept = [&](Count entry) { return !deleted.covers(*taggings.cells, entry); };
  return last.newest > 0 && newest_among(taggings, is_kept) > last.newest;
}

}  // namespace

std::vector<TaggingFilter> deleted_taggings(Journal& journal, const Model& model, double written) {
  return taggings_under(DeletionIndex(journal, written), journal, model);
}

Reconciliation reconcile(Journal& journal, const Model& model, double written,
                         const ServingOptions& options) {
  const DeletionIndex deletions(journal, written);
  const TableRows& trained = taggings_of(model);
  Reconciliation result{{taggings_under(deletions, journal, model)},
                        describe_loaded(model, trained)};

  // A row leaves the journal only once a second model has it too, so that rolling back by one model
  // loses nothing.
  const LoadedModel last = journal.loaded_model();
  const bool is_another_model = result.model.fingerprint != last.fingerprint;
  const bool is_crowded = journal.status().retained > options.max_journal;
  const double now = unix_time_now();
  const auto may_leave = [&](double held_since) {
    return is_another_model && held_since > 0 &&
           (is_crowded || now - held_since >= options.retention_seconds);
  };
  const bool follows_last = is_successor(result, last, model);
  // If a deletion matches the row, the last model may have held only the deleted one. A later
  // export that lacks it then says nothing of the row that was added again.
  const auto was_dropped = [&](const StoredRow& stored) {
    return follows_last && !stored.status.is_pending &&
           (!is_another_model || !deletions.covers(stored.key, kUndated));
  };

  const PostIndex posts(trained);
  journal.visit_rows([&](StoredRow& stored) {
    auto& [labels, names, time, is_dated] = stored.row;
    if (labels.empty()) return;
    const auto model_time = time_in_model(stored.row, model.modes, posts);
    if (!model_time && was_dropped(stored)) {
      result.changes.push_back({stored.key, stored.write});
      return;
    }
    const bool is_covered = model_time && deletions.covers(stored.key, *model_time);
    const RowStatus status = status_under_model(stored, model_time, is_covered, now);
    if (status.held_since > 0 && may_leave(stored.status.held_since)) {
      result.changes.push_back({stored.key, stored.write, std::nullopt, is_covered});
    } else if (status != stored.status) {
      result.changes.push_back({stored.key, stored.write, status});
    }
    if (status.is_pending)
      result.history.additions.push_back(
          {{labels[kUser], labels[kItem], labels[kTag]}, time, is_dated, std::move(names)});
  });
  return result;
}

}  // namespace cubesvd
