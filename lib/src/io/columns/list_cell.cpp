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

// The pair of brackets that encloses `cell`, if any. Parentheses count only around a Python tuple
// of quoted items, since "(untitled)" is a label.
std::string_view brackets_around(std::string_view cell) {
  for (const std::string_view pair : {"[]", "{}", "<>", "()"}) {
    if (cell.size() >= 2 && cell.front() == pair[0] && cell.back() == pair[1] &&
        (pair != "()" || cell[1] == '\'' || cell[1] == '"'))
      return pair;
  }
  return {};
}

// Rewrites the inside of a quoted item as a JSON string, so that the JSON parser can decode its
// escapes. Python has two escapes that JSON lacks: \' and \xa0.
std::string as_json_string(std::string_view inner) {
  std::string json = "\"";
  for (Count i = 0; i < inner.size(); ++i) {
    const char c = inner[i];
    char escaped = '\0';
    if (c == '\\' && i + 1 < inner.size()) {
      ++i;
      escaped = inner[i];
    }
    if (escaped == '\'') {
      json += '\'';
    } else if (escaped == 'x') {
      json += "\\u00";
    } else if (escaped != '\0') {
      json += {c, escaped};
    } else if (c == '"' || (c >= 0 && c < ' ')) {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + '"';
}

bool is_quote(char c) { return c == '"' || c == '\''; }

// Takes a quoted item, if `rest` starts with one. NumPy separates such items by a space alone.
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

// PostgreSQL writes NULL in braces. JSON and Python write null and None.
bool is_null_item(std::string_view item, std::string_view brackets) {
  if (brackets == "{}") return item == "NULL";
  return brackets != "<>" && (item == "null" || item == "None");
}

// Splits the text between a cell's outer brackets.
Bracketed split_inside(std::string_view rest, std::string_view separator,
                       std::string_view brackets) {
  Bracketed list;
  std::ptrdiff_t depth = 0;
  while (!rest.empty() && list.is_whole) {
    if (const auto quoted = take_quoted_item(rest, separator)) {
      add_item(*quoted, list.items);
      continue;
    }
    const std::string_view item = trim(take_item(rest, separator));
    for (const char c : item) {
      if (c == brackets[0]) ++depth;
      if (c == brackets[1]) --depth;
      list.is_whole = list.is_whole && (depth >= 0 || separator == "><");
    }
    const bool starts_object = item.starts_with("{\"") || item.starts_with("{'");
    list.is_nested = list.is_nested || starts_object || depth > 0;
    if (!is_null_item(item, brackets)) add_item(item, list.items);
  }
  return list;
}

}  // namespace

std::optional<Items> split_list(std::string_view cell, std::string_view separator) {
  const bool must_be_array = separator == kJsonList;
  if (must_be_array && is_missing_value(cell)) return Items{};
  if (must_be_array) separator = ",";
  // R writes a list as c("a", "b").
  if (cell.starts_with("c(\"") && cell.ends_with(')')) cell.remove_prefix(1);
  if (const auto brackets = brackets_around(cell); !brackets.empty()) {
    const std::string_view inner = cell.substr(1, cell.size() - 2);
    // "[REC]" is a single label, if the separator is one that no program uses inside brackets.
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
  const auto is_json_array = [](std::string_view cell) {
    return brackets_around(cell) == "[]" && (cell.size() == 2 || is_quote(cell[1]));
  };
  if (are_all(is_json_array)) return std::string(kJsonList);
  // A closing tag shows that a cell is HTML or XML, and not a list such as <a><b>.
  const auto is_angle_list = [](std::string_view cell) {
    return brackets_around(cell) == "<>" && cell.find("</") == std::string_view::npos;
  };
  const bool has_pair = std::ranges::any_of(
      cells, [](std::string_view cell) { return cell.find("><") != std::string_view::npos; });
  return has_pair && are_all(is_angle_list) ? "><" : "";
}

}  // namespace cubesvd
