#include "io/columns/list_cell.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

using Items = std::vector<std::string>;

void add_item(std::string_view item, Items& items) {
  if (!trim(item).empty()) items.emplace_back(trim(item));
}

std::string_view take_item(std::string_view& rest, std::string_view separator) {
  const std::string_view item = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(item.size() + separator.size(), rest.size()));
  return item;
}

std::optional<Items> json_items(std::string_view cell) {
  Items items;
  if (cell.empty() || cell == "null") return items;
  const nlohmann::json list = nlohmann::json::parse(cell, nullptr, false);
  if (!list.is_array()) return std::nullopt;
  for (const nlohmann::json& item : list) {
    if (item.is_structured()) return std::nullopt;
    if (!item.is_null()) add_item(item.is_string() ? item.get<std::string>() : item.dump(), items);
  }
  return items;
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

// Takes an item in quotes, in which a backslash escapes, if `rest` starts with one.
std::optional<std::string> take_quoted_item(std::string_view& rest, std::string_view separator) {
  const std::string_view text = trim(rest);
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  std::string item;
  Count end = 1;
  for (; end < text.size() && text[end] != text[0]; ++end)
    item += text[text[end] == '\\' && end + 1 < text.size() ? ++end : end];
  if (end >= text.size()) return std::nullopt;
  std::string_view after = text.substr(end + 1);
  if (!trim(take_item(after, separator)).empty()) return std::nullopt;
  rest = after;
  // JSON has escapes of its own, too.
  const nlohmann::json json = item.size() + 1 < end
                                  ? nlohmann::json::parse(text.substr(0, end + 1), nullptr, false)
                                  : nlohmann::json();
  return json.is_string() ? json.get<std::string>() : item;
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
  if (separator == kJsonList) return json_items(cell);
  if (const auto brackets = brackets_around(cell); !brackets.empty()) {
    Bracketed list = split_inside(cell.substr(1, cell.size() - 2), separator, brackets);
    if (list.is_whole) return list.is_nested ? std::nullopt : std::optional(std::move(list.items));
  }
  Items items;
  while (!cell.empty()) add_item(take_item(cell, separator), items);
  return items;
}

std::string evident_separator(const std::vector<std::string>& cells) {
  const auto are_all = [&](const auto& is_list) {
    return std::ranges::all_of(
        cells, [&](std::string_view cell) { return cell.empty() || is_list(cell); });
  };
  const auto is_quoted_list = [](std::string_view cell) {
    return brackets_around(cell) == "[]" && (cell[1] == '"' || cell[1] == '\'') &&
           cell[cell.size() - 2] == cell[1];
  };
  if (std::ranges::any_of(cells, is_quoted_list) && are_all([](std::string_view cell) {
        return brackets_around(cell) == "[]" &&
               std::string_view("\"']").find(cell[1]) != std::string_view::npos;
      })) {
    return ",";
  }
  const bool has_pair = std::ranges::any_of(
      cells, [](std::string_view cell) { return cell.find("><") != std::string_view::npos; });
  return has_pair && are_all([](std::string_view cell) {
           return brackets_around(cell) == "<>" && cell.find("</") == std::string_view::npos;
         })
             ? "><"
             : "";
}

}  // namespace cubesvd
