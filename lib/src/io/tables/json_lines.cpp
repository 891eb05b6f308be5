#include "io/tables/json_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

constexpr Count kLinesInBatch = 10'000;
// Where ids serve as keys, each line would bring new columns.
constexpr Count kMostKeys = 100'000;

bool is_number_kind(LabelType::Kind kind) {
  return kind == LabelType::Kind::integer || kind == LabelType::Kind::real;
}

// Rewrites 1.234 as 1234e-3. A JSON number always has a decimal point, and in this form it cannot
// be misread when the texts in other columns have a decimal comma.
std::string without_decimal_mark(std::string_view number) {
  const Count mark = number.find('.');
  if (mark == std::string_view::npos) return std::string(number);
  const Count end = std::min(number.find('e'), number.size());
  const int exponent = end < number.size() ? std::stoi(std::string(number.substr(end + 1))) : 0;
  const std::string_view decimals = number.substr(mark + 1, end - mark - 1);
  return fmt::format("{}{}e{}", number.substr(0, mark), decimals, exponent - std::ssize(decimals));
}

}  // namespace

bool looks_like_json(std::string_view start) {
  const auto take = [&](char mark) {
    start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
    const bool is_there = start.starts_with(mark);
    if (is_there) start.remove_prefix(1);
    return is_there;
  };
  take('[');
  return take('{') && (take('"') || take('}'));
}

JsonLinesSource::JsonLinesSource(TextStream text) : text_(std::move(text)) {
  if (trim(text_.window()).starts_with('['))
    text_.fail(1, "this is one JSON array; save it as JSON Lines, with an object on each line");
  take_lines();
  JsonFieldReader reader;
  for (const Line& line : lines_)
    read_fields(reader, line, [&](const JsonField& field) { learn_key(field); });
  for (Key& key : keys_) {
    if (key.has_mixed_kinds) key.kind = LabelType::Kind::unknown;
  }
}

void JsonLinesSource::take_lines() {
  lines_.clear();
  while (lines_.size() < kLinesInBatch && !(text_.is_final() && text_.window().empty())) {
    std::string_view rest = text_.window();
    const std::string_view line = take_line(rest);
    if (rest.empty() && !text_.is_final()) {
      // The line may be incomplete. Reading more would invalidate the lines that were taken.
      if (!lines_.empty()) return;
      text_.read_more(next_line_);
      continue;
    }
    text_.consume(text_.window().size() - rest.size());
    if (!trim(line).empty()) lines_.push_back({next_line_, trim(line)});
    ++next_line_;
  }
}

void JsonLinesSource::read_fields(JsonFieldReader& reader, const Line& line,
                                  const JsonFieldReader::Take& take) const {
  const auto fault = reader.read(line.text, take);
  if (!fault) return;
  text_.require_text(line.text, line.number);
  text_.fail(line.number, *fault);
}

void JsonLinesSource::learn_key(const JsonField& field) {
  const auto [known, is_new] = positions_.emplace(field.key, names_.size());
  if (is_new) {
    if (names_.size() == kMostKeys)
      throw LimitExceeded(fmt::format("{}: its objects have over {} keys", name(), kMostKeys));
    names_.push_back(normalize_label(field.key));
    keys_.emplace_back();
  }
  Key& key = keys_[known->second];
  key.holds_lists = key.holds_lists || field.is_list;
  if (field.kind == LabelType::Kind::unknown || field.kind == key.kind) return;
  if (key.kind == LabelType::Kind::unknown) {
    key.kind = field.kind;
  } else if (is_number_kind(key.kind) && is_number_kind(field.kind)) {
    key.kind = LabelType::Kind::real;
  } else {
    key.has_mixed_kinds = true;
  }
}

std::string JsonLinesSource::cell_of(const JsonField& field, Count position, ColumnUse use,
                                     const Line& line) const {
  if (field.kind == LabelType::Kind::other)
    text_.fail(line.number, fmt::format("the list {} holds lists or objects, which are no labels",
                                        in_quotes(field.key)));
  if (field.is_list && !keys_[position].holds_lists)
    text_.fail(line.number, fmt::format("{} is a list here, and in none of the first lines; move "
                                        "such a line to the start",
                                        in_quotes(field.key)));
  if (field.kind == LabelType::Kind::boolean && use == ColumnUse::values)
    return field.text == "True" ? "1" : "0";
  if (field.kind == LabelType::Kind::real && use == ColumnUse::values && !field.is_list)
    return without_decimal_mark(field.text);
  if (field.is_list || !keys_[position].holds_lists) return std::string(field.text);
  JsonList list;
  list.add(field.text);
  return list.text();
}

void JsonLinesSource::read_part(std::span<const Line> lines,
                                std::span<const ColumnRequest> requests, Part& part) const {
  part = {std::vector<TextBuffer>(requests.size())};
  // A column's latest cell, and the line that gave it. `use` is set if the column is requested.
  struct Slot {
    std::optional<ColumnUse> use;
    std::string cell;
    Count line = 0;
  };
  std::vector<Slot> slots(names_.size());
  for (const auto& [position, use] : requests) slots[position].use = use;
  const Line* line = nullptr;
  const JsonFieldReader::Take take = [&](const JsonField& field) {
    const auto known = positions_.find(field.key);
    if (known == positions_.end()) {
      if (part.late_key.empty())
        part.late_key =
            fmt::format("{}:{}: the key {}", name(), line->number, in_quotes(field.key));
      return;
    }
    Slot& slot = slots[known->second];
    if (!slot.use) return;
    if (slot.line == line->number)
      text_.fail(line->number, fmt::format("the key {} is there twice", in_quotes(field.key)));
    slot.line = line->number;
    slot.cell = cell_of(field, known->second, *slot.use, *line);
  };
  JsonFieldReader reader;
  for (const Line& own : lines) {
    line = &own;
    read_fields(reader, own, take);
    for (Count i = 0; i < requests.size(); ++i) {
      const Slot& slot = slots[requests[i].position];
      part.cells[i].add(slot.line == own.number ? std::string_view(slot.cell) : "");
    }
  }
}

ColumnBatch JsonLinesSource::next(std::span<const ColumnRequest> requests) {
  constexpr Count kLeastLinesPerThread = 256;
  if (!holds_unread_lines_) take_lines();
  holds_unread_lines_ = false;
  if (lines_.empty()) return {};
  parts_.resize(part_count(lines_.size(), kLeastLinesPerThread));
  for_each_part(parts_.size(), [&](Count i) {
    read_part(piece(lines_.size(), i, parts_.size()).of(lines_), requests, parts_[i]);
  });
  cells_.assign(requests.size(), {});
  for (Part& part : parts_) {
    if (late_key_.empty()) late_key_ = part.late_key;
    for (Count i = 0; i < requests.size(); ++i)
      std::ranges::copy(part.cells[i].column().cells, std::back_inserter(cells_[i]));
  }
  ColumnBatch batch{lines_.size()};
  for (const auto& cells : cells_) batch.columns.emplace_back(TextColumn{cells});
  return batch;
}

std::string JsonLinesSource::where(Count row) const {
  return fmt::format("{}:{}", name(), lines_[row].number);
}

std::string JsonLinesSource::list_separator(Count position) const {
  return std::string(keys_[position].holds_lists ? kJsonList : "");
}

std::vector<std::string> JsonLinesSource::notices() const {
  if (late_key_.empty()) return {};
  return {late_key_ + " is in none of the first lines, so it is no column"};
}

}  // namespace cubesvd
