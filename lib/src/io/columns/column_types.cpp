#include "io/columns/column_types.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd {
namespace {

std::string_view content_of(LabelType::Kind kind) {
  using enum LabelType::Kind;
  if (kind == integer || kind == real || kind == decimal) return "numbers";
  if (kind == date || kind == time) return "times";
  if (kind == boolean) return "booleans";
  return kind == unknown ? "" : "text";
}

}  // namespace

ColumnContent::ColumnContent(const BatchSource& source, Count position)
    : source_(source.name()),
      column_(source.columns()[position]),
      holds_(source.list_separator(position).empty() ? content_of(source.type(position).kind)
                                                     : "lists") {}

void ColumnContent::require_same(const ColumnContent& later) const {
  if (holds_.empty() || later.holds_.empty() || holds_ == later.holds_) return;
  throw DataError(fmt::format("the column {} holds {} in {}, but holds {} in {}; give it one type",
                              in_quotes(column_), holds_, source_, later.holds_, later.source_));
}

}  // namespace cubesvd
