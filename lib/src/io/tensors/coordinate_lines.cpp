#include "io/tensors/coordinate_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "data/digits.hpp"
#include "io/columns/value_parser.hpp"
#include "tensor/entry_order.hpp"

namespace cubesvd {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Parses whole lines into entries, up to the first invalid line. Each thread has its own parser,
// aligned to a cache line to avoid false sharing.
class alignas(64) BlockParser {
 public:
  BlockParser(const LineFormat& format, IndexLabels& labels)
      : format_(format), labels_(labels), entries_(format.order) {}

  // Returns how many lines came before the end or the fault.
  Count parse(std::string_view text) {
    entries_.values.clear();
    for (auto& indices : entries_.coordinates) indices.clear();
    Count lines = 0;
    for (; !text.empty(); ++lines) {
      if (take_plain_line(text)) continue;
      last_line_ = take_line(text);
      fault_ = add_line(words_of(last_line_));
      if (!fault_.empty()) break;
    }
    return lines;
  }

  [[nodiscard]] const Entries& entries() const { return entries_; }
  /// The number of entry lines in all blocks so far, including lines whose value is missing.
  [[nodiscard]] Count entry_lines() const { return entry_lines_; }
  [[nodiscard]] const std::string& fault() const { return fault_; }
  [[nodiscard]] std::string_view last_line() const { return last_line_; }

 private:
  // Parses the digits at `next` into `number`, and moves `next` past them. Returns true if there
  // were one to nine digits, so that they fit an Index, and more text follows.
  static bool take_digits(const char*& next, const char* end, Index& number) {
    constexpr std::ptrdiff_t kMostDigits = 9;
    const char* const first = next;
    const Digits start = end - next > 8 ? leading_digits(next) : Digits{};
    next += start.count;
    for (number = start.value; next != end && static_cast<unsigned>(*next - '0') < 10; ++next)
      number = 10 * number + static_cast<Index>(*next - '0');
    return next != first && next - first <= kMostDigits && next != end;
  }

  // A fast path for the form of nearly every line: short indices, one blank after each, and a
  // value. For any other line it returns false and consumes nothing, which leaves the line to
  // `add_line`.
  [[gnu::flatten]] bool take_plain_line(std::string_view& text) {
    const char* next = text.begin();
    const char* const end = text.end();
    for (Mode mode = 0; mode < format_.order; ++mode) {
      if (!take_digits(next, end, cell_[mode]) || !is_inside(mode, cell_[mode])) return false;
      const bool ends_line = !format_.has_value && mode + 1 == format_.order;
      if (ends_line) break;
      if (!is_blank(*next)) return false;
      ++next;
    }
    const char* const first = next;
    Index whole = 0;
    double value = 1;
    if (!format_.has_value) {
      if (!is_line_end(*next)) return false;
    } else if (take_digits(next, end, whole) && is_line_end(*next)) {
      value = whole;
    } else {
      const auto [stop, error] = std::from_chars(first, end, value);
      if (error != std::errc{} || stop == end || !is_line_end(*stop) || !std::isfinite(value) ||
          (format_.needs_counts && value < 0)) {
        return false;
      }
      next = stop;
    }
    const char line_end = *next;
    ++next;
    if (line_end == '\r' && next != end && *next == '\n') ++next;
    add(value);
    text = {next, end};
    return true;
  }

  [[nodiscard]] bool is_inside(Mode mode, std::uint64_t index) const {
    return index >= format_.least && index <= format_.largest[mode];
  }

  // Returns what is wrong with the line, if anything is.
  std::string add_line(const std::vector<std::string_view>& words) {
    if (words.empty()) return {};
    if (words.size() != format_.order + (format_.has_value ? 1 : 0)) {
      return fmt::format("the line has {}, where {} indices{} are expected",
                         counted(words.size(), "field"), format_.order,
                         format_.has_value ? " and a value" : "");
    }
    for (Mode mode = 0; mode < format_.order; ++mode) {
      const auto index = to_index(words[mode]);
      if (!index) {
        return fmt::format(
            "the index {} is not a whole number from 0 up; for other labels, use a table with a "
            "header",
            in_quotes(words[mode]));
      }
      if (!is_inside(mode, *index))
        return fmt::format("the index {} is outside the size {} that the header gives", *index,
                           format_.largest[mode]);
      cell_[mode] = labels_.encode(*index);
    }
    if (const double value = format_.has_value ? to_value(words.back()) : 1; std::isfinite(value)) {
      if (format_.needs_counts && value < 0) return describe_negative(value);
      add(value);
    } else if (format_.missing == Missing::error || !is_missing_value(words.back())) {
      return describe_bad_value(words.back());
    } else if (format_.missing == Missing::zero) {
      add(0);
    } else {
      ++entry_lines_;
    }
    return {};
  }

  void add(double value) {
    for (Mode mode = 0; mode < format_.order; ++mode)
      entries_.coordinates[mode].push_back(cell_[mode]);
    entries_.values.push_back(value);
    ++entry_lines_;
    if (format_.mirror != 0 && cell_[0] != cell_[1])
      entries_.add(std::array{cell_[1], cell_[0]}, format_.mirror * value);
  }

  const LineFormat& format_;
  IndexLabels& labels_;
  Entries entries_;
  std::array<Index, kMaxOrder> cell_{};
  Count entry_lines_ = 0;
  std::string fault_;
  std::string_view last_line_;
};

// The window up to its last line end. A CR at its very end may be half of a CRLF.
std::string_view whole_lines(const TextStream& text) {
  std::string_view window = text.window();
  if (text.is_final()) return window;
  if (window.ends_with('\r')) window.remove_suffix(1);
  return window.substr(0, window.find_last_of("\r\n") + 1);
}

// Appends the parsers' entries to `all`, keeping only those of `share`. The entries of the file are
// dealt round-robin: entry i belongs to share i % share.count. `seen` counts the entries of all
// shares so far.
void append(Entries& all, std::span<const BlockParser> parsers, Share share, Count& seen) {
  // How many of the first `count` entries of the file belong to the share.
  const auto kept_of = [&](Count count) {
    return share.number < share.count ? (count + share.count - 1 - share.number) / share.count : 0;
  };
  std::vector<Count> first_entries;
  for (const BlockParser& parser : parsers) {
    first_entries.push_back(seen);
    seen += parser.entries().size();
  }
  all.values.resize(kept_of(seen));
  for (Buffer<Index>& indices : all.coordinates) indices.resize(all.size());
  for_each_part(parsers.size(), [&](Count part) {
    const Entries& more = parsers[part].entries();
    const Range places{kept_of(first_entries[part]), kept_of(first_entries[part] + more.size())};
    const auto copy = [&](auto& to, const auto& from) {
      if (share.count == 1 && places.size() > 0) {
        std::ranges::copy(from, &to[places.begin]);
        return;
      }
      for (Count place = places.begin; place < places.end; ++place)
        to[place] = from[place * share.count + share.number - first_entries[part]];
    };
    copy(all.values, more.values);
    for (Mode mode = 0; mode < all.coordinates.size(); ++mode)
      copy(all.coordinates[mode], more.coordinates[mode]);
  });
}

// Whether any index is 0, and whether any equals its mode's declared size. A file counts from 1
// unless it has an index 0, and a valid file cannot have both.
struct IndexRange {
  void add(const Entries& entries, const LineFormat& format) {
    for (Mode mode = 0; format.has_sizes && mode < format.order; ++mode) {
      has_zero = has_zero || std::ranges::count(entries.coordinates[mode], Index{0}) > 0;
      has_size =
          has_size || std::ranges::count(entries.coordinates[mode], format.largest[mode]) > 0;
    }
  }
  bool has_zero = false;
  bool has_size = false;
};

// Makes every index within the declared sizes a label, and shifts the coordinates, which are still
// the file's own indices, to start at 0.
void number_by_sizes(IndexedEntries& read, const LineFormat& format, IndexRange range,
                     Count entries, const TextStream& text, const Context& context) {
  constexpr double kBytesPerLabel = 120;
  if (range.has_zero && range.has_size)
    throw DataError(text.name() +
                    ": the indices run from 0 up to a size in the header, which is one too many");
  const Index first = range.has_zero ? 0 : 1;
  double labels = 0;
  for (Mode mode = 0; mode < format.order; ++mode) {
    const std::uint64_t size = format.largest[mode];
    if (size > std::min(entries + kMostEmptySlices, LabelTable::kMaxSize)) {
      throw LimitExceeded(
          fmt::format("{}: the size {} in the header leaves over {} slices empty, which is the "
                      "limit; remove the header and read the "
                      "rest with `format=tns`, which keeps only the indices that occur",
                      text.name(), size, kMostEmptySlices));
    }
    labels += static_cast<double>(size);
    context.require_memory(kBytesPerLabel * labels, "labelling the sizes in the header");
    read.indices[mode].resize(size);
    std::iota(read.indices[mode].begin(), read.indices[mode].end(), first);
    for (Index& index : read.entries.coordinates[mode]) index -= first;
  }
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  line = trim(line.substr(0, line.find_first_of("#%")));
  while (!line.empty()) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line = trim(line.substr(words.back().size()));
  }
  return words;
}

double to_value(std::string_view word) {
  std::string plain(word);
  std::ranges::replace_if(
      plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return to_number(plain).value_or(NAN);
}

std::optional<std::uint64_t> to_index(std::string_view word) {
  std::uint64_t index = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), index);
  if (error == std::errc{} && end == word.end()) return index;
  // From 2^53 on, a double stands for several whole numbers.
  const double value = to_number(word).value_or(-1);
  if (!(value >= 0 && value < 0x1p53) || value != std::floor(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

IndexedEntries read_indexed_lines(TextStream& text, Count line, const LineFormat& format,
                                  const Context& context) {
  const ThreadScope threads(context);
  IndexLabels labels;
  Entries entries(format.order);
  std::vector parsers(part_count(text.window().size()), BlockParser(format, labels));
  std::vector<Count> lines(parsers.size());
  Count seen = 0;
  IndexRange range;
  while (true) {
    const std::string_view ready = whole_lines(text);
    const auto blocks = cut_at_lines(ready, parsers.size());
    for_each_part(parsers.size(), [&](Count i) { lines[i] = parsers[i].parse(blocks[i]); });
    for (Count i = 0; i < parsers.size(); ++i) {
      line += lines[i];
      range.add(parsers[i].entries(), format);
      if (parsers[i].fault().empty()) continue;
      text.require_text(parsers[i].last_line(), line);
      text.fail(line, parsers[i].fault());
    }
    append(entries, parsers, format.share, seen);
    reserve_entries(entries, text.expected_total(entries.size(), ready.size()), context);
    context.require_memory(sorting_memory(format.order, entries.size()),
                           fmt::format("reading the first {} entries", entries.size()));
    text.consume(ready.size());
    if (text.is_final()) break;
    text.read_more(line);
  }
  Count entry_lines = 0;
  for (const BlockParser& parser : parsers) entry_lines += parser.entry_lines();
  if (format.declared_lines && entry_lines != *format.declared_lines) {
    text.fail(line, fmt::format("the file ends after {}, and its header gives {}",
                                counted(entry_lines, "entry", "entries"), *format.declared_lines));
  }
  parsers.clear();
  IndexedEntries read{std::move(entries), std::vector<FileIndices>(format.order)};
  if (format.has_sizes) {
    number_by_sizes(read, format, range, seen, text, context);
  } else {
    for_each_part(format.order, [&](Mode mode) {
      read.indices[mode] = labels.decode(read.entries.coordinates[mode]);
    });
  }
  return read;
}

}  // namespace cubesvd
