#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "cubesvd/base/report.hpp"
#include "cubesvd/data/dataset.hpp"

namespace cubesvd {

/// Collects labelled rows into a data set that does not depend on the order of the rows. Each
/// mode's labels are sorted: numbers first and by value, and periods in calendar order. A label
/// with several spellings gets the spelling that most of its rows use.
class DatasetBuilder {
 public:
  /// @throws InvalidArgument unless there are 2 to 12 modes.
  DatasetBuilder(std::vector<ModeSpec> modes, Repeats repeats, Context context = {});

  /// For rows of user, item and tag, where tags are compared without letter case.
  [[nodiscard]] static DatasetBuilder for_taggings(Context context = {}) {
    return {{{"user"}, {"item"}, {"tag", true}}, Repeats::count_once, std::move(context)};
  }

  /// Adds one row. Give a time, in Unix seconds, for all rows or for none. Each cell gets the time
  /// of its latest row.
  /// @throws InvalidArgument unless there is a label for each mode, and none is blank.
  /// @throws LimitExceeded once the rows are over the memory budget.
  void add(std::span<const std::string_view> labels, double value = 1,
           std::optional<double> time = {});
  void add(std::initializer_list<std::string_view> labels, double value = 1,
           std::optional<double> time = {}) {
    add(std::span(labels), value, time);
  }

  /// The code of a missing label.
  static constexpr Index kBlank = ~Index{0};
  /// Encodes a whole column of labels for `add_coded`. A missing label gets the code `kBlank`.
  /// A label that is encoded but never added in a row is left out of the data set.
  [[nodiscard]] Buffer<Index> codes_of(Mode mode, std::span<const std::string_view> labels);
  /// Like `add`, with codes from `codes_of`. A call of `relabel` invalidates the codes.
  void add_coded(std::span<const Index> codes, double value = 1, std::optional<double> time = {});

  /// Many rows at once, with a column of codes for each mode. `values` and `times` may be empty.
  void add_columns(std::span<const std::span<const Index>> codes, std::span<const double> values,
                   std::span<const double> times);
  /// Reserves room for about `count` rows, unless they would take much of the memory budget.
  void expect_rows(Count count, bool has_times);

  /// Makes the data set keep each row as an event, in addition to the merged cells.
  void keep_events() { keeps_events_ = true; }
  /// Keeps the labels of `mode` in order of first appearance, instead of sorting them.
  void keep_label_order(Mode mode) { keeps_order_.at(mode) = true; }
  /// Multiplies the times added so far by `factor`, for when their unit becomes known only later.
  void scale_times(double factor);
  /// Replaces each label of `mode` added so far. Labels that get the same new label are merged.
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
  /// For each mode, the ascending codes of the spellings that stand for a missing label.
  std::vector<std::vector<Index>> blanks_;
  std::vector<bool> keeps_order_;
  bool keeps_events_ = false;
  Entries entries_;
  Buffer<double> times_;
};

/// Sorts and merges entries whose indices stand for the labels of `modes`.
/// @param times either empty, or one time for each entry.
[[nodiscard]] Result<Dataset> make_dataset(Vocabularies modes, Entries entries, Repeats repeats,
                                           std::span<const double> times = {},
                                           const Context& context = {});

}  // namespace cubesvd
