#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// Collects labelled rows. The data set does not depend on their order: each mode's labels are
/// sorted, numbers first and by value, periods as in the calendar, and a label is spelled as most
/// of its rows spell it.
class DatasetBuilder {
 public:
  /// @throws InvalidArgument unless there are 2 to 12 modes.
  DatasetBuilder(std::vector<ModeSpec> modes, Repeats repeats, Context context = {});

  /// For rows of user, item and tag, where tags are compared without letter case.
  [[nodiscard]] static DatasetBuilder for_taggings(Context context = {}) {
    return {{{"user"}, {"item"}, {"tag", true}}, Repeats::count_once, std::move(context)};
  }

  /// Give a time, in Unix seconds, for all rows or for none. A cell gets that of its latest row.
  /// @throws InvalidArgument unless there is a label for each mode, and none is blank.
  /// @throws LimitExceeded once the rows are over the memory budget.
  void add(std::span<const std::string_view> labels, double value = 1,
           std::optional<double> time = {});
  void add(std::initializer_list<std::string_view> labels, double value = 1,
           std::optional<double> time = {}) {
    add(std::span(labels), value, time);
  }

  static constexpr Index kBlank = ~Index{0};
  /// For a caller that has whole columns: the codes that `add_coded` takes for these labels, or
  /// `kBlank` for one that is missing. A label that no row uses is left out of the data set.
  [[nodiscard]] Buffer<Index> codes_of(Mode mode, std::span<const std::string_view> labels);
  /// As `add`. Codes are valid until `relabel`.
  void add_coded(std::span<const Index> codes, double value = 1, std::optional<double> time = {});

  /// Many rows at once, with a column of codes for each mode. `values` and `times` may be empty.
  void add_columns(std::span<const std::span<const Index>> codes, std::span<const double> values,
                   std::span<const double> times);
  /// Makes room for about this many rows, if that is little of the memory budget.
  void expect_rows(Count count, bool has_times);

  /// The data set is then to keep each row as an event, beside the cells that they add up to.
  void keep_events() { keeps_events_ = true; }
  /// Leaves the labels of `mode` in the order in which they first come, and does not sort them.
  void keep_label_order(Mode mode) { keeps_order_.at(mode) = true; }
  /// For times whose unit was not known when they were added.
  void scale_times(double factor);
  /// Replaces each label of `mode` so far. Several may become one.
  void relabel(Mode mode, const std::function<std::string(std::string_view)>& new_label);

  [[nodiscard]] Count rows() const { return entries_.size(); }

  /// @throws DataError if there are no rows, a label is not UTF-8, or a value is not finite.
  [[nodiscard]] Result<Dataset> build() &&;

 private:
  void require_memory() const;

  std::vector<ModeSpec> modes_;
  Repeats repeats_;
  Context context_;
  /// Labels as they were spelled. Only the distinct ones are normalised, at the end.
  std::vector<LabelTable> spellings_;
  /// For each mode, the spellings that are blank, ascending.
  std::vector<std::vector<Index>> blanks_;
  std::vector<bool> keeps_order_;
  bool keeps_events_ = false;
  Entries entries_;
  Buffer<double> times_;
};

/// Sorts and merges entries whose indices stand for the labels of `modes`.
/// @param times nothing, or one for each entry.
[[nodiscard]] Result<Dataset> make_dataset(Vocabularies modes, Entries entries, Repeats repeats,
                                           std::span<const double> times = {},
                                           const Context& context = {});

}  // namespace cubesvd
