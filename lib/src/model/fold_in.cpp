#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "cubesvd/data/value_scale.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/rank/training.hpp"
#include "io/read_for_model.hpp"
#include "model/new_entries.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

// Estimates the noise in the values. On tiny data the held-out error mostly reflects the loss of
// the held-out cells, so it is capped at twice the training error.
double noise_of(const Model& model, double held_out_rmse) {
  const double residual = (1 - model.decomposition->fit()) * model.decomposition->norm() /
                          std::sqrt(static_cast<double>(model.entries));
  return std::min(held_out_rmse, 2 * residual);
}

// New labels are fitted in the way that the model's own were.
RowFitting row_fitting_of(const Model& model, bool is_partial) {
  RowFitting fitting{model.options.contains("nonnegative"), is_partial};
  // Unregularised least squares overfits a label with few cells, so it is used only with `ridge=0`.
  const auto ridge = model.options.find("ridge");
  const bool is_plain = ridge != model.options.end() && ridge->second == Setting(0.0);
  if (is_partial && !is_plain && model.measures.held_out_rmse)
    fitting.noise = noise_of(model, *model.measures.held_out_rmse);
  return fitting;
}

// Known labels keep their usage, as they keep their rows.
std::vector<Usage> with_new_labels(const std::vector<Usage>& known, std::vector<Usage> grown) {
  for (Mode mode = 0; mode < known.size(); ++mode) {
    std::ranges::copy(known[mode].entries, grown[mode].entries.begin());
    std::ranges::copy(known[mode].user_counts, grown[mode].user_counts.begin());
  }
  return grown;
}

[[noreturn]] void refuse_scale(std::string_view option) {
  throw InvalidArgument(fmt::format(
      "the model has its own weights and scales, and applies them to new values; leave out `{}`",
      option));
}

// A weight may be named if it is the model's, or if the model does not know its own.
void require_same_weight(const Schema& schema, std::optional<Weight> weight) {
  const bool may_be_unrecorded = !schema.is_recorded && !schema.weight && weight != Weight::tfidf;
  if (weight && weight != schema.weight && !may_be_unrecorded) refuse_scale("weight");
}

void require_user_units(const Model& model, const Dataset& more) {
  if (ValueScale({}, more.modes()).standardized_mode()) refuse_scale("standardize");
  // Another data set's idf is not the model's.
  if (more.schema().weight == Weight::tfidf) refuse_scale("weight");
  require_same_weight(model.schema, more.schema().weight);
}

void describe_fold_in(const Model& before, const Model& after, const NewEntries& placed,
                      std::vector<std::string>& notices) {
  const auto entries = [](Count count) { return counted(count, "entry", "entries"); };
  std::vector<std::string> additions;
  for (Mode mode = 0; mode < after.modes.size(); ++mode)
    additions.push_back(fmt::format("{} in {}",
                                    after.modes[mode].size() - before.modes[mode].size(),
                                    after.modes[mode].name()));
  const Count added = after.entries - before.entries;
  notices.push_back(
      fmt::format("folded in {}; new labels: {}", entries(added), fmt::join(additions, ", ")));

  if (after.engine) {
    const Count known_before = placed.entries.size() - added;
    if (known_before > 0)
      notices.push_back(fmt::format(
          "the model had {} already, {}", entries(known_before),
          after.holds_taggings() ? "or the value was 0" : "and counts the new rows there"));
    if (const Count unfitted = placed.all_known + placed.several_new; unfitted > known_before)
      notices.push_back(
          fmt::format("the model stores {} with no new label or with several, but its factors take "
                      "those in only when it is trained again",
                      entries(unfitted - known_before)));
    return;
  }
  if (placed.all_known > 0)
    notices.push_back(
        fmt::format("{} not used, since all labels are known and known labels keep their rows; "
                    "decompose again to take such entries in",
                    counted(placed.all_known, "entry was", "entries were")));
  if (placed.several_new > 0)
    notices.push_back(
        fmt::format("{} not used, since labels are new in several modes; fold in one mode's new "
                    "labels first, or decompose again",
                    counted(placed.several_new, "entry was", "entries were")));
}

}  // namespace

Result<Model> fold_in(const Model& model, const Dataset& more, const Context& context) {
  const Stopwatch stopwatch;
  require_user_units(model, more);
  if (model.engine) require_trainable(more);
  const bool is_partial =
      model.schema.missing == Missing::ignore || more.schema().missing == Missing::ignore;
  if (is_partial && model.counts_events())
    throw InvalidArgument(
        "a Poisson model takes an absent cell for 0, so it cannot take `missing=ignore`");
  auto [placed, report] = place_entries(model, more, context);
  const SparseTensor slices =
      scaled_slices(model, placed, is_partial, more.schema().weight.has_value(), context);

  Model result = model;
  result.schema.sources.add(more.schema().sources);
  result.modes = placed.modes;
  result.decomposition = std::make_shared<const Decomposition>(
      fold_in(*model.decomposition, slices, *method_named(model.decomposition_method).objective,
              row_fitting_of(model, is_partial), context));
  Count added = slices.size();
  if (model.engine) {
    const TrainedTable& old = model.engine->table();
    const TableRows rows = merged_rows(model, old.rows, placed, context);
    added = rows.cells->size() - old.rows.cells->size();
    result.engine = extend(old, rows, result.decomposition, context);
    result.usage = usage_of(*rows.cells, rows.roles.users, context);
  } else if (!model.usage.empty()) {
    result.usage = with_new_labels(model.usage, usage_of(slices, users_mode(model.modes), context));
  }
  if (result.owners) result.owners->add(slices, context);
  if (model.known_cells)
    result.known_cells = std::make_shared<const SparseTensor>(
        merged_known_cells(*model.known_cells, placed, context));
  result.entries += added;
  result.folded_entries += added;

  if (!model.schema.is_recorded) {
    report.notices.emplace_back(
        "the model was saved in format 1, which does not record lists, bins, standardising or any "
        "weight but tf-idf, so only those given now were applied; make it again to have them kept");
  }
  describe_fold_in(model, result, placed, report.notices);
  report.seconds = stopwatch.seconds();
  return {std::move(result), std::move(report)};
}

Result<Model> fold_in(const Model& model, const Input& more, InputOptions options,
                      const Context& context) {
  require_same_weight(model.schema, options.weight);
  if (model.schema.weight) options.weight.reset();
  if (options.standardize) {
    const auto mode = options.standardize;
    // The model's own means and deviations are applied later, so the reader must not standardise.
    options.standardize.reset();
    if (!model.schema.is_recorded) {
      throw InvalidArgument(
          "the model was saved in format 1, which does not record means and deviations; give "
          "values on its scale without `standardize`, or make it again");
    }
    if (ValueScale({}, model.modes).standardized_mode() != find_mode(model.modes, *mode))
      refuse_scale("standardize");
  }
  if (!model.holds_times()) options.columns.finds_time = false;
  options.keeps_events = model.holds_times() && !model.holds_taggings();

  options.needs_counts = model.counts_events();
  Report reading;
  const Dataset data = reading.take(read_for_model(
      more, {model.modes, model.schema, model.holds_taggings()}, std::move(options), context));
  Result<Model> result = fold_in(model, data, context);
  result.report.notices.insert(result.report.notices.begin(), reading.notices.begin(),
                               reading.notices.end());
  return result;
}

}  // namespace cubesvd
