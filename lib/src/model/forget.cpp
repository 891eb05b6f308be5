#include "cubesvd/model/forget.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "model/label_to_change.hpp"
#include "model/prediction.hpp"
#include "model/tagging_filters.hpp"
#include "recommend/label_parts.hpp"

namespace cubesvd {
namespace {

// For each mode, whether each label stays.
using Staying = std::vector<std::vector<bool>>;

Staying all_staying(const Vocabularies& modes) {
  Staying staying;
  for (const Vocabulary& mode : modes) staying.emplace_back(mode.size(), true);
  return staying;
}

// A tag that only one user gave may say as much as the user's name.
void mark_orphans(const SparseTensor& rows, const std::vector<bool>& keep, Staying& staying) {
  for (Mode mode = 0; mode < rows.order(); ++mode) {
    for (const bool is_kept : {false, true}) {
      for (Count entry = 0; entry < rows.size(); ++entry) {
        if (keep[entry] == is_kept) staying[mode][rows.coordinates(mode)[entry]] = is_kept;
      }
    }
  }
}

void drop_labels(ModelState& state, const Staying& staying) {
  Model& model = state.model;
  if (model.owners) model.owners = model.owners->subset(staying);
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < staying.size(); ++mode) {
    std::vector<Index> kept;
    for (Index label = 0; label < staying[mode].size(); ++label) {
      if (staying[mode][label]) kept.push_back(label);
    }
    if (kept.empty()) throw DataError(kNothingLeft);
    const Matrix& old = model.decomposition->factor(mode);
    Matrix& factor = factors.emplace_back(kept.size(), old.columns());
    for (Count row = 0; row < kept.size(); ++row)
      std::ranges::copy(old.row(kept[row]), factor.row(row).begin());
    if (state.recommender) keep_labels(*state.recommender, mode, model.modes[mode].size(), kept);
    if (state.predictor) keep_labels(*state.predictor, mode, model.modes[mode].size(), kept);
    model.modes[mode] = model.modes[mode].subset(kept);
    if (model.usage.empty()) continue;
    for (std::vector<double>* counts :
         {&model.usage[mode].entries, &model.usage[mode].user_counts}) {
      for (Count row = 0; row < kept.size(); ++row) (*counts)[row] = (*counts)[kept[row]];
      counts->resize(kept.size());
    }
  }
  model.decomposition =
      std::make_shared<const Decomposition>(model.decomposition->with_factors(std::move(factors)));
}

void count_removed(Model& model, Count entries) {
  model.entries -= std::min(entries, model.entries);
  model.folded_entries = std::min(model.folded_entries, model.entries);
}

void drop_rows(ModelState& state, PredictorState& predictor, const std::vector<bool>& keep,
               Staying staying, const Context& context) {
  Entries entries = select_entries(*predictor.rows, keep);
  if (entries.size() == 0) throw DataError(kNothingLeft);
  count_removed(state.model, keep.size() - entries.size());
  mark_orphans(*predictor.rows, keep, staying);
  drop_labels(state, staying);
  for (Mode mode = 0; mode < staying.size(); ++mode) {
    std::vector<Index> places(staying[mode].size());
    std::exclusive_scan(staying[mode].begin(), staying[mode].end(), places.begin(), Index{0});
    for (Index& index : entries.coordinates[mode]) index = places[index];
  }
  const auto rows = std::make_shared<const SparseTensor>(shape_of(state.model.modes),
                                                         std::move(entries), context);
  if (auto& tags = state.recommender) {
    tags->taggings = std::make_shared<const Taggings>(
        *rows, select_items(tags->taggings->times(), keep), context);
    if (tags->decomposition) tags->decomposition = state.model.decomposition;
  }
  Parts parts = std::move(predictor.parts);
  predictor = state.recommender ? predictor_state(state.model, *state.recommender)
                                : predictor_state(state.model, rows);
  predictor.parts = std::move(parts);
  state.model.usage = usage_of(*predictor.rows, predictor.roles.users, context);
}

// For a decomposition that does not know which users had which label.
void require_no_orphans(const Model& model, Mode forgotten, Count users) {
  if (!names_people(model.modes[forgotten].name())) return;
  bool may_have_orphans = model.usage.empty() || users_mode(model.modes) != forgotten;
  for (Mode mode = 0; mode < model.usage.size(); ++mode) {
    const auto fewest_users = static_cast<Count>(std::ranges::min(model.usage[mode].user_counts));
    if (mode != forgotten && fewest_users <= users) may_have_orphans = true;
  }
  if (!may_have_orphans) return;
  throw InvalidArgument(fmt::format(
      "this decomposition does not record which labels only one {} had, so those would stay; "
      "decompose the data again without them, or pass `keep-orphans`",
      model.modes[forgotten].name()));
}

std::string describe_loss(const Model& before, const Model& after) {
  std::vector<std::string> losses;
  for (Mode mode = 0; mode < after.modes.size(); ++mode)
    losses.push_back(fmt::format("{} in {}", before.modes[mode].size() - after.modes[mode].size(),
                                 after.modes[mode].name()));
  return fmt::format(
      "took out {}labels: {}; what was learned from them stays until the model is made again",
      after.predictor ? counted(before.entries - after.entries, "entry", "entries") + ", and " : "",
      fmt::join(losses, ", "));
}

}  // namespace

Result<Model> forget(const Model& model, const ModeRef& mode,
                     const std::vector<std::string>& labels, const Context& context,
                     const ForgetOptions& options) {
  const Stopwatch stopwatch;
  if (labels.empty()) throw InvalidArgument("name a label to forget");
  const Mode position = mode.in(model.modes);
  const Vocabulary& known = model.modes[position];
  Staying staying = all_staying(model.modes);
  Report report;
  double entries = 0;
  for (const std::string& label : labels) {
    const auto index =
        label_to_change(model, position, label, options.kind, "`by=id` or `by=name`");
    if (!index)
      report.notices.push_back(
          known.describe_unknown(label, report.notices.empty() && options.kind != LabelKind::id));
    if (auto doubt = options.kind == LabelKind::either ? known.describe_doubt(label) : std::nullopt)
      report.notices.push_back(*doubt + " with `by=name`");
    if (!index || !staying[position][*index]) continue;
    staying[position][*index] = false;
    if (!model.usage.empty()) entries += model.usage[position].entries[*index];
  }
  if (std::ranges::count(staying[position], false) == 0) throw UnknownLabel(report.notices[0]);

  ModelState state = state_of(model);
  if (state.predictor) {
    std::vector<bool> keep;
    for (const Index label : state.predictor->rows->coordinates(position))
      keep.push_back(staying[position][label]);
    drop_rows(state, *state.predictor, keep, std::move(staying), context);
  } else {
    if (model.owners && model.owners->users == position) {
      model.owners->mark_orphans(staying);
    } else if (!options.keeps_orphans) {
      require_no_orphans(model, position, labels.size());
    }
    count_removed(state.model, static_cast<Count>(entries));
    drop_labels(state, staying);
  }
  Model result = indexed(std::move(state), context);
  report.notices.push_back(describe_loss(model, result));
  report.seconds = stopwatch.seconds();
  return {std::move(result), std::move(report)};
}

Count forget(ModelState& state, std::span<const TaggingFilter> filters, const Context& context) {
  require_trained_on_taggings(state);
  if (filters.empty() || !state.predictor) return 0;
  const Vocabularies& modes = state.model.modes;
  FilterSet removed(modes);
  for (const TaggingFilter& filter : filters) removed.add(filter);
  std::vector<bool> is_named;
  for (const std::string& user : modes[kUser].labels()) is_named.push_back(removed.names(user));
  const SparseTensor& rows = *state.predictor->rows;
  std::vector<bool> keep(rows.size());
  for (Count entry = 0; entry < rows.size(); ++entry)
    keep[entry] = !is_named[rows.coordinates(kUser)[entry]] || !removed.covers(rows, entry);

  // A user whose every value was 0 has a name and no row.
  Staying staying = all_staying(modes);
  for (const TaggingFilter& filter : filters) {
    const auto user = modes[kUser].find_label(filter.user);
    if (user && filter.item.empty() && filter.tag.empty()) staying[kUser][*user] = false;
  }
  const auto count = static_cast<Count>(std::ranges::count(keep, false));
  if (count > 0 || std::ranges::count(staying[kUser], false) > 0)
    drop_rows(state, *state.predictor, keep, std::move(staying), context);
  return count;
}

}  // namespace cubesvd
