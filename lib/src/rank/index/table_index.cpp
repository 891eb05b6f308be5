#include "rank/index/table_index.hpp"

#include "rank/index/lazy.hpp"
#include "tensor/entry_order.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

CsrMatrix count_pairs(const SparseTensor& x, Mode row_mode, Mode column_mode) {
  const std::array modes{row_mode, column_mode};
  const Runs runs = sort_into_runs(x.entries(), x.shape(), modes, modes_to_sort(modes, x.order()));
  Buffer<Count> offsets(Count{x.shape()[row_mode]} + 1, 0);
  Buffer<Index> indices(runs.size());
  Buffer<double> sums(runs.size(), 0.0);
  for (Count run = 0; run < runs.size(); ++run) {
    const Count first_entry = runs[run][0];
    ++offsets[x.coordinates(row_mode)[first_entry] + 1];
    indices[run] = x.coordinates(column_mode)[first_entry];
    for (const Count entry : runs[run]) sums[run] += x.values()[entry];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return {x.shape()[column_mode], std::move(offsets), std::move(indices), std::move(sums)};
}

// The number of the fiber along `mode` through `cell`. In a huge shape it wraps round, and then
// acts as a hash: an odd multiplier keeps every bit of what it multiplies.
std::uint64_t fiber_number(const Shape& shape, Mode mode, std::span<const Index> cell) {
  std::uint64_t number = 0;
  for (Mode other = 0; other < shape.size(); ++other) {
    if (other != mode) number = number * (shape[other] | 1U) + cell[other];
  }
  return number;
}

std::u32string fiber_key(Mode mode, std::span<const Index> cell) {
  std::u32string key(cell.begin(), cell.end());
  key[mode] = 0;
  return key;
}

}  // namespace

// Each entry's label in one mode, sorted by the number of its fiber along that mode.
struct SortedFibers {
  SortedFibers(const SparseTensor& x, Mode mode) : numbers(x.size()), labels(x.size()) {
    std::vector<std::pair<std::uint64_t, Index>> entries(x.size());
    Shape cell(x.order());
    for (Count entry = 0; entry < x.size(); ++entry) {
      x.entries().read_cell(entry, cell);
      entries[entry] = {fiber_number(x.shape(), mode, cell), cell[mode]};
    }
    if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
    for (Count i = 0; i < x.size(); ++i) std::tie(numbers[i], labels[i]) = entries[i];
  }

  Buffer<std::uint64_t> numbers;
  Buffer<Index> labels;
};

struct TableIndex::Base {
  explicit Base(TableRows table) : rows(std::move(table)) {
    const SparseTensor& x = *rows.cells;
    for (Mode mode = 0; mode < order; ++mode) {
      std::vector<double>& sums = totals.emplace_back(x.shape()[mode], 0.0);
      std::vector<double>& counts = entries.emplace_back(x.shape()[mode], 0.0);
      for (Count entry = 0; entry < x.size(); ++entry) {
        sums[x.coordinates(mode)[entry]] += x.values()[entry];
        ++counts[x.coordinates(mode)[entry]];
      }
    }
  }

  [[nodiscard]] const CsrMatrix& pair_matrix(Mode a, Mode b) const {
    return pair_matrices[a * order + b].get(
        [&] { return a < b ? count_pairs(*rows.cells, a, b) : transpose(pair_matrix(b, a)); });
  }
  [[nodiscard]] const PatchedRows& pairs(Mode a, Mode b) const {
    return pair_views[a * order + b].get([&] { return PatchedRows(pair_matrix(a, b)); });
  }
  [[nodiscard]] const SortedFibers& fibers(Mode mode) const {
    return sorted_fibers[mode].get([&] { return SortedFibers(*rows.cells, mode); });
  }

  TableRows rows;
  Mode order = rows.cells->order();
  std::vector<std::vector<double>> totals;
  std::vector<std::vector<double>> entries;
  std::vector<Lazy<CsrMatrix>> pair_matrices{order * order};
  std::vector<Lazy<PatchedRows>> pair_views{order * order};
  std::vector<Lazy<SortedFibers>> sorted_fibers{order};
  std::vector<Lazy<std::vector<Index>>> by_popularity{order};
  Lazy<PostIndex> posts;
};

TableIndex::TableIndex(TableRows rows)
    : base_(std::make_shared<const Base>(std::move(rows))),
      shape_(base_->rows.cells->shape()),
      size_(base_->rows.cells->size()),
      total_(std::reduce(base_->rows.cells->values().begin(), base_->rows.cells->values().end())),
      mean_value_(total_ / static_cast<double>(size_)) {
  for (Mode mode = 0; mode < order(); ++mode) {
    totals_.emplace_back(base_->totals[mode]);
    entries_.emplace_back(base_->entries[mode]);
  }
}

void TableIndex::build_all() const {
  for (Mode mode = 0; mode < order(); ++mode) {
    for (const Mode other : other_modes(order(), mode)) std::ignore = base_->pairs(mode, other);
  }
  for_each_part(order(), [&](Mode mode) {
    std::ignore = base_->fibers(mode);
    std::ignore = base_by_popularity(mode);
  });
  if (roles().are_taggings) std::ignore = posts();
}

const TableRows& TableIndex::rows() const { return base_->rows; }

double TableIndex::user_count(Mode mode, Index label) const {
  const std::optional<Mode> users = roles().users;
  if (!users || users == mode) return entries_[mode][label];
  return static_cast<double>(pairs(mode, *users)[label].size());
}

std::vector<double> TableIndex::user_counts(Mode mode) const {
  std::vector<double> counts(shape_[mode]);
  const std::optional<Mode> users = roles().users;
  const PatchedRows* users_of_label = users && users != mode ? &pairs(mode, *users) : nullptr;
  for (Index label = 0; label < counts.size(); ++label) {
    counts[label] = users_of_label != nullptr ? static_cast<double>((*users_of_label)[label].size())
                                              : entries_[mode][label];
  }
  return counts;
}

const PatchedRows& TableIndex::pairs(Mode row_mode, Mode column_mode) const {
  if (is_revised()) return revised_pairs_[row_mode * order() + column_mode];
  return base_->pairs(row_mode, column_mode);
}

std::span<const Index> TableIndex::fiber(Mode mode, std::span<const Index> cell) const {
  const Shape& base_shape = rows().cells->shape();
  if (is_revised()) {
    if (const auto* labels = revised_fibers_[mode].find(fiber_key(mode, cell))) return *labels;
    for (Mode other = 0; other < order(); ++other) {
      if (other != mode && cell[other] >= base_shape[other]) return {};
    }
  }
  const SortedFibers& sorted = base_->fibers(mode);
  const auto found = std::ranges::equal_range(sorted.numbers, fiber_number(base_shape, mode, cell));
  return std::span(sorted.labels).subspan(found.begin() - sorted.numbers.begin(), found.size());
}

double TableIndex::value(std::span<const Index> cell) const {
  if (const double* revised = revised_values_.find({cell.begin(), cell.end()})) return *revised;
  const std::optional<Count> entry = rows().cells->find(cell);
  return entry ? rows().cells->values()[*entry] : 0;
}

const PostIndex& TableIndex::posts() const {
  if (revised_posts_) return *revised_posts_;
  return base_->posts.get([&] { return PostIndex(rows()); });
}

std::span<const Index> TableIndex::base_by_popularity(Mode mode) const {
  return base_->by_popularity[mode].get([&] {
    const std::vector<double>& totals = base_->totals[mode];
    std::vector<Index> labels(totals.size());
    std::iota(labels.begin(), labels.end(), Index{0});
    std::ranges::stable_sort(labels, std::greater{}, [&](Index label) { return totals[label]; });
    return labels;
  });
}

void TableIndex::start_revising() {
  if (roles().are_taggings) revised_posts_ = posts();
  revised_fibers_.resize(order());
  revised_pairs_.resize(order() * order());
  for (Mode mode = 0; mode < order(); ++mode) {
    for (const Mode other : other_modes(order(), mode))
      revised_pairs_[mode * order() + other] = base_->pairs(mode, other);
  }
}

void TableIndex::apply(const Revision& revision) {
  if (!is_revised()) start_revising();
  shape_ = revision.shape;
  // For each change: 1 if its cell gets its first value, -1 if it loses it, and else 0.
  std::vector<int> cell_steps;
  cell_steps.reserve(revision.changes.size());
  for (const auto& [cell, step, time] : revision.changes) {
    const double before = value(cell);
    const double after = before + step;
    revised_values_.set({cell.begin(), cell.end()}, after);
    cell_steps.push_back(static_cast<int>(after != 0) - static_cast<int>(before != 0));
    size_ += cell_steps.back();
    total_ += step;
  }
  for (Mode mode = 0; mode < order(); ++mode) apply_to_mode(mode, revision, cell_steps);
  if (revised_posts_) revised_posts_->apply(revision);
}

void TableIndex::apply_to_mode(Mode mode, const Revision& revision,
                               std::span<const int> cell_steps) {
  struct LabelSteps {
    double total = 0;
    double entries = 0;
    /// For each other mode, the step of the pair with each of its labels.
    std::map<Mode, std::map<Index, double>> pairs;
  };
  std::map<Index, LabelSteps> label_steps;
  std::map<CellKey, ListEdit> fiber_edits;
  for (Count i = 0; i < revision.changes.size(); ++i) {
    const auto& [cell, step, time] = revision.changes[i];
    LabelSteps& steps = label_steps[cell[mode]];
    steps.total += step;
    steps.entries += cell_steps[i];
    for (Mode other = 0; other < order(); ++other) {
      if (other != mode) steps.pairs[other][cell[other]] += step;
    }
    if (cell_steps[i] > 0) fiber_edits[fiber_key(mode, cell)].added.push_back(cell[mode]);
    if (cell_steps[i] < 0) fiber_edits[fiber_key(mode, cell)].removed.push_back(cell[mode]);
  }

  for (auto& [key, edit] : fiber_edits) {
    const Shape cell(key.begin(), key.end());
    revised_fibers_[mode].set(key, edit.applied_to(fiber(mode, cell), std::less{}));
  }

  ListEdit moved;
  for (const auto& [label, steps] : label_steps) {
    for (const auto& [other, pair_steps] : steps.pairs)
      revised_pairs_[mode * order() + other].add(label, pair_steps);
    if (totals_[mode].has_changed(label)) moved.removed.push_back(label);
    totals_[mode].set(label, totals_[mode][label] + steps.total);
    entries_[mode].set(label, entries_[mode][label] + steps.entries);
    if (entries_[mode][label] > 0) moved.added.push_back(label);
  }
  moved_labels_.edit({{static_cast<Index>(mode), std::move(moved)}},
                     [&](Index a, Index b) { return is_more_popular(mode, a, b); });
}

}  // namespace cubesvd
