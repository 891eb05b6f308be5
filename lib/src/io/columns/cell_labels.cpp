#include "io/columns/cell_labels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/list_cell.hpp"
#include "io/times/periods.hpp"

namespace cubesvd {
namespace {

// A period may depend on the unit of the Unix times and on the time zone, which are known only
// after the last row. Until then such a time gets a placeholder label: a mark, and the number of
// the bucket of this many counts that holds the time. No bucket straddles two periods: whether the
// counts are seconds or a finer unit, buckets divide a quarter of an hour evenly, and every zone's
// offset since 1980 is a whole number of quarters.
constexpr double kCountsPerPlaceholder = 900;
// The marks of a placeholder whose counts are in the column's own unit, and in seconds.
constexpr char kUnixCountMark = '~';
constexpr char kSecondsMark = '^';

}  // namespace

CellLabels::CellLabels(Mode mode, ModeSpec spec, const ColumnOptions& options,
                       DatasetBuilder& builder, ZoneFinder* zone_finder)
    : mode_(mode),
      spec_(std::move(spec)),
      builder_(builder),
      times_(options),
      zone_finder_(zone_finder) {
  if (spec_.period) times_.require_fields_for(*spec_.period);
  if (!spec_.words || !options.stop_words) return;
  for (const std::string& word : *options.stop_words) stop_words_.intern(word_key(word));
}

void CellLabels::keep_category_order() {
  keeps_category_order_ = true;
  builder_.keep_label_order(mode_);
}

void CellLabels::read_plain(const Column& column, Count rows) {
  if (const auto* texts = std::get_if<TextColumn>(&column)) {
    codes_ = builder_.codes_of(mode_, texts->cells);
    return;
  }
  // Look up a dictionary once, unless it is longer than the batch and its order does not matter.
  if (const auto* categories = std::get_if<CategoryColumn>(&column);
      categories != nullptr && (categories->dictionary.size() <= rows || keeps_category_order_)) {
    const Buffer<Index> known = builder_.codes_of(mode_, categories->dictionary);
    codes_.resize(rows);
    parallel_for(rows, [&, given = categories->codes](Count row) {
      codes_[row] = given[row] < 0 ? DatasetBuilder::kBlank : known[given[row]];
    });
    return;
  }
  // Convert any other column to text, in parallel.
  std::vector<TextBuffer> spelled(part_count(rows, 1024));
  Buffer<std::string_view> cells(rows);
  for_each_part(spelled.size(), [&](Count part) {
    const Range range = piece(rows, part, spelled.size());
    TextBuffer own;
    std::string scratch;
    for (Count row = range.begin; row < range.end; ++row) own.add(cell_text(column, row, scratch));
    spelled[part] = std::move(own);
    std::ranges::copy(spelled[part].column().cells, range.of(cells).begin());
  });
  codes_ = builder_.codes_of(mode_, cells);
}

std::span<const Index> CellLabels::one_per_row() const {
  const auto has_label = [codes = codes_.data()](Count row) {
    return codes[row] != DatasetBuilder::kBlank;
  };
  if (is_plain() && parallel_all(codes_.size(), has_label)) return codes_;
  return {};
}

void CellLabels::read(const Column& column, Count rows, const BatchSource& source) {
  if (is_plain()) return read_plain(column, rows);
  labels_.clear();
  rows_.resize(rows);
  // Each text of a dictionary is read once, however many rows have it.
  const auto* categories = std::get_if<CategoryColumn>(&column);
  std::vector<std::optional<Range>> by_code(categories != nullptr ? categories->dictionary.size()
                                                                  : 0);
  for (Count row = 0; row < rows; ++row) {
    if (categories == nullptr || categories->codes[row] < 0) {
      rows_[row] = read_cell(column, {source, row});
      continue;
    }
    std::optional<Range>& known = by_code[categories->codes[row]];
    if (!known) known = read_cell(column, {source, row});
    rows_[row] = *known;
  }
  codes_ = builder_.codes_of(mode_, labels_.column().cells);
}

Range CellLabels::read_cell(const Column& column, const Row& row) {
  const Count first = labels_.size();
  if (spec_.period) {
    add_period(column, row);
    return {first, labels_.size()};
  }
  const std::string_view cell = cell_text(column, row.number, scratch_);
  if (is_missing_label(cell)) return {first, first};
  if (!spec_.words) {
    add_list(cell, row);
  } else if (is_list()) {
    for (const std::string& item : items_of(cell, row)) add_words(item);
  } else {
    add_words(cell);
  }
  return {first, labels_.size()};
}

void CellLabels::add_words(std::string_view text) {
  for (const std::string_view word : split_words(text)) {
    if (!stop_words_.find(word_key(word))) labels_.add(word);
  }
}

void CellLabels::add_period(const Column& column, const Row& row) {
  const auto time = times_.read(column, row);
  if (!time) return;
  if (time->is_unix) return add_placeholder(kUnixCountMark, time->count);
  if (zone_finder_ != nullptr && time->has_zone) {
    if (time->offset) zone_finder_->add_offset(time->count, *time->offset);
    return add_placeholder(kSecondsMark, time->count);
  }
  // Cache the last hour's period: rows often come in order of time, and no period is shorter.
  const double hour = std::floor(times_.zone().clock_time(time->count) / 3600);
  if (last_hour_ != hour) last_period_ = period_of(3600 * hour, *spec_.period);
  last_hour_ = hour;
  labels_.add(last_period_);
}

void CellLabels::add_placeholder(char mark, double count) {
  labels_.add(mark +
              fmt::to_string(static_cast<std::int64_t>(std::floor(count / kCountsPerPlaceholder))));
}

std::vector<std::string> CellLabels::items_of(std::string_view cell, const Row& row) const {
  auto items = split_list(cell, separator_);
  if (!items) {
    throw DataError(fmt::format(
        "{}: {} is not {}", row.where(), in_quotes(cell),
        separator_ == kJsonList ? "a JSON array of labels; correct it, or give `list` its separator"
                                : "a flat list; correct it"));
  }
  return std::move(*items);
}

void CellLabels::add_list(std::string_view cell, const Row& row) {
  // A label counts once for a row, however often the row lists it.
  std::set<std::string> keys;
  for (const std::string& item : items_of(cell, row)) {
    if (keys.insert(spec_.key(item)).second) labels_.add(item);
  }
}

void CellLabels::finish(const TimeZone& zone) {
  if (!spec_.period) return;
  times_.require_true_times(*spec_.period);
  const double seconds_per_count = times_.seconds_per_count();
  builder_.relabel(mode_, [&](std::string_view label) {
    if (label[0] != kUnixCountMark && label[0] != kSecondsMark) return std::string(label);
    const double unit = label[0] == kUnixCountMark ? seconds_per_count : 1;
    const double middle =
        (to_number(label.substr(1)).value_or(0) + 0.5) * kCountsPerPlaceholder * unit;
    return period_of(zone.clock_time(middle), *spec_.period);
  });
}

}  // namespace cubesvd
