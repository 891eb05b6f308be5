#include "rank/query_context.hpp"

#include "cubesvd/base/error.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

bool is_inside(const Query& query, const Shape& shape) {
  if (query.mode >= shape.size() || query.labels.size() != shape.size()) return false;
  for (Mode mode = 0; mode < shape.size(); ++mode) {
    if (mode != query.mode && query.labels[mode].value_or(0) >= shape[mode]) return false;
  }
  const Index answers = shape[query.mode];
  return (query.allowed.empty() || query.allowed.size() == answers) &&
         std::ranges::all_of(query.chosen, [&](Index label) { return label < answers; });
}

}  // namespace

QueryContext::QueryContext(const TableIndex& table_index, const DerivedIndexes& derived_indexes,
                           const Query& asked)
    : index(table_index), derived(derived_indexes), query(asked), present(asked.chosen) {
  if (!is_inside(query, index.shape()))
    throw InvalidArgument("the question is outside the training data");
  other_modes = cubesvd::other_modes(index.order(), query.mode);
  const auto is_given = [&](Mode mode) { return query.labels[mode].has_value(); };
  if (std::ranges::all_of(other_modes, is_given)) {
    cell.emplace(index.order(), 0);
    for (const Mode mode : other_modes) (*cell)[mode] = query.labels[mode].value_or(0);
    known = index.fiber(query.mode, *cell);
  }
  present.insert(present.end(), known.begin(), known.end());
  std::ranges::sort(present);
  present.erase(std::ranges::unique(present).begin(), present.end());
}

bool QueryContext::has_any_label() const {
  return std::ranges::any_of(other_modes,
                             [&](Mode mode) { return query.labels[mode].has_value(); });
}

}  // namespace cubesvd
