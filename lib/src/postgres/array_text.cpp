#include "postgres/array_text.hpp"

#include <algorithm>

#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

// Takes an element in double quotes. Inside them, a backslash escapes the next character.
std::string take_quoted_element(std::string_view& rest) {
  std::string element;
  Count end = 1;
  for (; end < rest.size() && rest[end] != '"'; ++end) {
    if (rest[end] == '\\' && end + 1 < rest.size()) ++end;
    element += rest[end];
  }
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return element;
}

}  // namespace

std::string array_as_json_list(std::string_view array, char delimiter) {
  const std::string marks{'{', '}', delimiter};
  JsonList list;
  // Skip any explicit bounds, as in [0:1]={a,b}.
  array.remove_prefix(std::min(array.find('{'), array.size()));
  while (!array.empty()) {
    if (marks.find(array[0]) != std::string::npos) {
      array.remove_prefix(1);
    } else if (array[0] == '"') {
      list.add(take_quoted_element(array));
    } else {
      const std::string_view element = array.substr(0, array.find_first_of(marks));
      if (element != "NULL") list.add(element);
      array.remove_prefix(element.size());
    }
  }
  return list.text();
}

}  // namespace cubesvd
