#include "io/columns/list_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cubesvd/data/text.hpp"
#include "io/columns/value_parser.hpp"

namespace cubesvd {
namespace {

using Items = std::vector<std::string>;

void add_item(std::string_view item, Items& items) {
  if (!is_missing_label(item)) items.emplace_back(trim(item));
}

std::string_view take_item(std::string_view& rest, std::string_view separator) {
  const std::string_view item = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(item.size() + separator.size(), rest.size()));
  return item;
}

// Round ones count only around Python's quoted tuples, since "(untitled)" is a label.
std::string_view brackets_around(std::string_view cell) {
  for (const std::string_view pair : {"[]", "{}", "<>", "()"}) {
    if (cell.size() >= 2 && cell.front() == pair[0] && cell.back() == pair[1] &&
        (pair != "()" || cell[1] == '\'' || cell[1] == '"'))
      return pair;
  }
  return {};
}

// A text in either kind of quotes, as JSON would spell it. Python also has \' and \xa0.
std::string as_json_string(std::string_view inner) {
  std::string json = "\"";
  for (Count i = 0; i < inner.size(); ++i) {
    const char c = inner[i];
    const char escaped = c == '\\' && i + 1 < inner.size() ? inner[++i] : '\0';
    if (escaped == '\0') {
      json += c == '"' || (c >= 0 && c < ' ') ? fmt::format("\\u{:04x}", static_cast<int>(c))
                                              : std::string(1, c);
    } else {
      json += escaped == '\'' ? "'" : escaped == 'x' ? "\\u00" : std::string{c, escaped};
    }
  }
  return json + '"';
}

bool is_quote(char c) { return c == '"' || c == '\''; }

// Takes an item in quotes, if `rest` starts with one. NumPy puts only a space between two.
std::optional<std::string> take_quoted_item(std::string_view& rest, std::string_view separator) {
  const std::string_view text = trim(rest);
  if (text.empty() || !is_quote(text[0])) return std::nullopt;
  Count end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) return std::nullopt;
  std::string_view after = trim(text.substr(end + 1));
  if (after.starts_with(separator)) {
    after.remove_prefix(separator.size());
  } else if (!after.empty() && !is_quote(after[0]) && !trim(separator).empty()) {
    return std::nullopt;
  }
  rest = after;
  const std::string_view inner = text.substr(1, end - 1);
  if (inner.find('\\') == std::string_view::npos) return std::string(inner);
  const nlohmann::json json = nlohmann::json::parse(as_json_string(inner), nullptr, false);
  return json.is_string() ? json.get<std::string>() : std::string(inner);
}

struct Bracketed {
  Items items;
  /// False for "[a]|[b]", whose first and last brackets are no pair.
  bool is_whole = true;
  bool is_nested = false;
};

Bracketed split_inside(std::string_view rest, std::string_view separator,
                       std::string_view brackets) {
  Bracketed list;
  for (std::ptrdiff_t depth = 0; !rest.empty() && list.is_whole;
       list.is_nested = list.is_nested || depth > 0) {
    if (const auto quoted = take_quoted_item(rest, separator)) {
      add_item(*quoted, list.items);
      continue;
    }
    const std::string_view item = trim(take_item(rest, separator));
    list.is_nested = list.is_nested || item.starts_with("{\"") || item.starts_with("{'");
    for (const char c : item) {
      depth += c == brackets[0] ? 1 : c == brackets[1] ? -1 : 0;
      list.is_whole = list.is_whole && (depth >= 0 || separator == "><");
    }
    const bool is_null =
        brackets == "{}" ? item == "NULL" : brackets != "<>" && (item == "null" || item == "None");
    if (!is_null) add_item(item, list.items);
  }
  return list;
}

}  // namespace

std::optional<Items> split_list(std::string_view cell, std::string_view separator) {
  const bool must_be_array = separator == kJsonList;
  if (must_be_array && is_missing_value(cell)) return Items{};
  if (must_be_array) separator = ",";
  // R's c("a", "b")
  if (cell.starts_with("c(\"") && cell.ends_with(')')) cell.remove_prefix(1);
  if (const auto brackets = brackets_around(cell); !brackets.empty()) {
    const std::string_view inner = cell.substr(1, cell.size() - 2);
    // Under a separator that no program puts inside brackets, "[REC]" is a label.
    const bool is_one_label = separator != "," && separator != "><" && !trim(separator).empty() &&
                              !inner.empty() && !is_quote(inner[0]) &&
                              inner.find(separator) == std::string_view::npos;
    Bracketed list = split_inside(inner, separator, brackets);
    if (list.is_whole && !is_one_label)
      return list.is_nested ? std::nullopt : std::optional(std::move(list.items));
  }
  if (must_be_array) return std::nullopt;
  Items items;
  while (!cell.empty()) add_item(take_item(cell, separator), items);
  return items;
}

void JsonList::add(std::string_view item) {
  items_ += items_.empty() ? "\"" : ",\"";
  for (const char c : item) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
      items_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      items_ += c;
    }
  }
  items_ += '"';
}

std::string evident_separator(const BatchSource& source, Count position, const Column& column,
                              Count rows) {
  constexpr Count kCellsToSee = 200;
  if (std::string declared = source.list_separator(position); !declared.empty()) return declared;
  std::vector<std::string> cells;
  std::string scratch;
  for (Count row = 0; row < rows && cells.size() < kCellsToSee; ++row) {
    const std::string_view cell = cell_text(column, row, scratch);
    if (!cell.empty()) cells.emplace_back(cell);
  }
  const auto are_all = [&](const auto& is_list) {
    return std::ranges::any_of(cells, is_list) &&
           std::ranges::all_of(cells, [&](std::string_view cell) {
             return is_list(cell) || is_missing_value(cell);
           });
  };
  if (are_all([](std::string_view cell) {
        return brackets_around(cell) == "[]" && (cell.size() == 2 || is_quote(cell[1]));
      }))
    return std::string(kJsonList);
  const bool has_pair = std::ranges::any_of(
      cells, [](std::string_view cell) { return cell.find("><") != std::string_view::npos; });
  return has_pair && are_all([](std::string_view cell) {
           return brackets_around(cell) == "<>" && cell.find("</") == std::string_view::npos;
         })
             ? "><"
             : "";
}

}  // namespace cubesvd
