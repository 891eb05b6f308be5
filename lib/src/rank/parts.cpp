#include "rank/parts.hpp"

#include "cubesvd/base/error.hpp"

namespace cubesvd {

const DenseTensor& matrix_part(const Parts& parts, std::string_view name) {
  const auto found = parts.find(std::string(name));
  if (found == parts.end() || found->second.values.order() != 2)
    throw InvalidArgument("the model lacks the matrix " + std::string(name));
  return found->second.values;
}

const DenseTensor& part_to_grow(const Parts& parts, std::string_view name, const Matrix& grown) {
  const DenseTensor& part = matrix_part(parts, name);
  if (part.shape()[0] == 0 || part.shape()[0] > grown.rows() || part.shape()[1] != grown.columns())
    throw InvalidArgument("the part " + std::string(name) + " does not match the rows");
  return part;
}

void keep_label_rows(Parts& parts, Mode mode, Index labels, std::span<const Index> kept) {
  for (auto& [name, part] : parts) {
    if (part.label_mode != mode) continue;
    const DenseTensor& old = matrix_part(parts, name);
    if (old.shape()[0] < labels) throw InvalidArgument(name + " needs a row for each label");
    // Any rows after those of the labels stay.
    std::vector<Index> rows(kept.begin(), kept.end());
    for (Index row = labels; row < old.shape()[0]; ++row) rows.push_back(row);
    Buffer<double> values;
    values.reserve(rows.size() * old.shape()[1]);
    for (const Index row : rows)
      values.insert(values.end(), row_of(old, row).begin(), row_of(old, row).end());
    part.values = DenseTensor({narrow<Index>(rows.size()), old.shape()[1]}, std::move(values));
  }
}

}  // namespace cubesvd
