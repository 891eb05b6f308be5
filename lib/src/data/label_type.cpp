#include "cubesvd/data/label_type.hpp"

#include <algorithm>

namespace cubesvd {
namespace {

// "007" and "+7" do not count: converted to a number and back, they would no longer match the
// label.
bool is_spelled_as_integer(std::string_view label) {
  if (label == "0") return true;
  if (label.starts_with('-')) label.remove_prefix(1);
  return !label.empty() && label[0] != '0' &&
         label.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

LabelType type_of_labels(const Vocabulary& labels, LabelType recorded) {
  using enum LabelType::Kind;
  if (recorded.kind == unknown || recorded.kind == integer)
    recorded.kind = std::ranges::all_of(labels.labels(), is_spelled_as_integer) ? integer : text;
  return recorded;
}

}  // namespace cubesvd
