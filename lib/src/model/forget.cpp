#include "cubesvd/model/forget.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"
#include "cubesvd/data/text.hpp"
#include "model/label_to_change.hpp"
#include "model/tagging_filters.hpp"
#include "rank/parts.hpp"
#include "rank/table_rows.hpp"

namespace cubesvd {
namespace {

// For each mode, whether each label stays.
using Staying = std::vector<std::vector<bool>>;

Staying all_staying(const Vocabularies& modes) {
  Staying staying;
  for (const Vocabulary& mode : modes) staying.emplace_back(mode.size(), true);
  return staying;
}

// A label is removed with its last row, since a tag that only one user gave may identify the user.
void mark_orphans(const SparseTensor& cells, const std::vector<bool>& keep, Staying& staying) {
  for (Mode mode = 0; mode < cells.order(); ++mode) {
    const auto labels = cells.coordinates(mode);
    for (Count entry = 0; entry < cells.size(); ++entry) {
      if (!keep[entry]) staying[mode][labels[entry]] = false;
    }
    for (Count entry = 0; entry < cells.size(); ++entry) {
      if (keep[entry]) staying[mode][labels[entry]] = true;
    }
  }
}

std::vector<Index> staying_labels(const std::vector<bool>& stays) {
  std::vector<Index> labels;
  for (Index label = 0; label < stays.size(); ++label) {
    if (stays[label]) labels.push_back(label);
  }
  if (labels.empty()) throw DataError(kNothingLeft);
  return labels;
}

// For each mode, the index that each staying label will have.
std::vector<std::vector<Index>> new_indices(const Staying& staying) {
  std::vector<std::vector<Index>> indices;
  for (const std::vector<bool>& stays : staying) {
    std::vector<Index>& own = indices.emplace_back(stays.size());
    std::exclusive_scan(stays.begin(), stays.end(), own.begin(), Index{0});
  }
  return indices;
}

// The cells whose labels all stay, in the new indices.
std::shared_ptr<const SparseTensor> staying_cells(const SparseTensor& cells, const Staying& staying,
                                                  const Shape& new_shape, const Context& context) {
  std::vector<bool> keep(cells.size(), true);
  for (Mode mode = 0; mode < cells.order(); ++mode) {
    for (Count entry = 0; entry < cells.size(); ++entry) {
      if (!staying[mode][cells.coordinates(mode)[entry]]) keep[entry] = false;
    }
  }
  Entries entries = select_entries(cells, keep);
  const std::vector<std::vector<Index>> moves_to = new_indices(staying);
  for (Mode mode = 0; mode < cells.order(); ++mode) {
    for (Index& label : entries.coordinates[mode]) label = moves_to[mode][label];
  }
  return std::make_shared<const SparseTensor>(new_shape, std::move(entries), context);
}

// Removes the labels that do not stay from every part of the model except its engine.
void drop_labels(Model& model, const Staying& staying, const Context& context) {
  if (model.owners) model.owners = model.owners->subset(staying);
  std::vector<Matrix> factors;
  for (Mode mode = 0; mode < staying.size(); ++mode) {
    const std::vector<Index> kept = staying_labels(staying[mode]);
    const Matrix& old = model.decomposition->factor(mode);
    Matrix& factor = factors.emplace_back(kept.size(), old.columns());
    for (Count row = 0; row < kept.size(); ++row)
      std::ranges::copy(old.row(kept[row]), factor.row(row).begin());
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
  if (model.known_cells)
    model.known_cells = staying_cells(*model.known_cells, staying, shape_of(model.modes), context);
}

void count_removed(Model& model, Count entries) {
  model.entries -= std::min(entries, model.entries);
  model.folded_entries = std::min(model.folded_entries, model.entries);
}

// Removes the cells that `keep` rejects from a trained model, and the labels left without a cell.
void drop_cells(Model& model, const std::vector<bool>& keep, Staying staying,
                const Context& context) {
  TrainedTable table = model.engine.value().table();
  const TableRows kept = table.rows.select(keep, context);
  if (kept.cells->size() == 0) throw DataError(kNothingLeft);
  count_removed(model, keep.size() - kept.cells->size());
  mark_orphans(*table.rows.cells, keep, staying);
  for (Mode mode = 0; mode < staying.size(); ++mode)
    keep_label_rows(table.learned.parts, mode, model.modes[mode].size(),
                    staying_labels(staying[mode]));
  drop_labels(model, staying, context);

  const Shape shape = shape_of(model.modes);
  TableRows& rows = table.rows;
  rows.cells = staying_cells(*kept.cells, staying, shape, context);
  if (kept.events)
    rows.events = std::make_shared<const EventTable>(
        EventTable(*kept.events).renumbered(shape, new_indices(staying)));
  if (!rows.roles.are_taggings)
    rows.roles = roles_of_table(model.modes, model.schema, model.options);
  table.learned.decomposition = model.decomposition;
  model.usage = usage_of(*rows.cells, rows.roles.users, context);
  model.engine = RankingEngine(std::move(table));
}

// A decomposition without Owners cannot remove the labels that only the forgotten users had. Throws
// if there may be such labels.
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
      after.engine ? counted(before.entries - after.entries, "entry", "entries") + ", and " : "",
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
    if (!index) {
      const bool suggests = report.notices.empty() && options.kind != LabelKind::id;
      report.notices.push_back(known.describe_unknown(label, suggests));
    }
    if (options.kind == LabelKind::either) {
      if (const auto doubt = known.describe_doubt(label))
        report.notices.push_back(*doubt + " with `by=name`");
    }
    if (!index || !staying[position][*index]) continue;
    staying[position][*index] = false;
    if (!model.usage.empty()) entries += model.usage[position].entries[*index];
  }
  if (std::ranges::count(staying[position], false) == 0) throw UnknownLabel(report.notices[0]);

  Model result = model;
  if (model.engine) {
    std::vector<bool> keep;
    for (const Index label : model.engine->table().rows.cells->coordinates(position))
      keep.push_back(staying[position][label]);
    drop_cells(result, keep, std::move(staying), context);
    result.engine.value().prepare(context);
  } else {
    if (model.owners && model.owners->users == position) {
      model.owners->mark_orphans(staying);
    } else if (!options.keeps_orphans) {
      require_no_orphans(model, position, labels.size());
    }
    count_removed(result, static_cast<Count>(entries));
    drop_labels(result, staying, context);
  }
  report.notices.push_back(describe_loss(model, result));
  report.seconds = stopwatch.seconds();
  return {std::move(result), std::move(report)};
}

Count forget(Model& model, std::span<const TaggingFilter> filters, const Context& context) {
  const SparseTensor& rows = *taggings_of(model).cells;
  if (filters.empty()) return 0;
  const Vocabularies& modes = model.modes;
  FilterSet removed(modes);
  for (const TaggingFilter& filter : filters) removed.add(filter);
  std::vector<bool> is_named;
  for (const std::string& user : modes[kUser].labels()) is_named.push_back(removed.names(user));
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
    drop_cells(model, keep, std::move(staying), context);
  return count;
}

}  // namespace cubesvd
