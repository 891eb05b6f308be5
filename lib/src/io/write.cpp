#include "cubesvd/io/write.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/io/csv.hpp"
#include "io/tensors/npy.hpp"

namespace cubesvd {

void write_npy(const Sink& sink, const DenseTensor& x) {
  sink(npy_header(x.shape()));
  sink(bytes_of(x.values()));
}

void write_npy(const Sink& sink, const Matrix& matrix) {
  sink(npy_header(Shape{narrow<Index>(matrix.rows()), narrow<Index>(matrix.columns())}));
  sink(bytes_of(matrix.values()));
}

void write_factor_csv(const Sink& sink, const Vocabulary& labels, const Matrix& factor) {
  if (labels.size() != factor.rows()) throw InvalidArgument("each row of a factor needs a label");
  const bool has_names = !labels.details().names.empty();
  std::string header = csv_field(labels.name()) + (has_names ? ",name" : "");
  for (Count j = 1; j <= factor.columns(); ++j) header += fmt::format(",component{}", j);
  sink(header + '\n');
  for (Index i = 0; i < labels.size(); ++i) {
    sink(fmt::format("{}{},{}\n", csv_field(labels.label(i)),
                     has_names ? ',' + csv_field(labels.shown(i)) : "",
                     fmt::join(factor.row(i), ",")));
  }
}

void write_cells_csv(const Sink& sink, const Vocabularies& modes, const DenseTensor& x) {
  if (shape_of(modes) != x.shape()) throw InvalidArgument("each index needs a label");
  std::string row;
  for (const Vocabulary& mode : modes) row += csv_field(mode.name()) + ',';
  sink(row + "value\n");
  std::vector<Index> cell(x.order(), 0);
  for (const double value : x.values()) {
    row.clear();
    for (Mode mode = 0; mode < x.order(); ++mode)
      row += csv_field(modes[mode].shown(cell[mode])) + ',';
    sink(fmt::format("{}{}\n", row, value));
    next_cell(cell, x.shape());
  }
}

}  // namespace cubesvd
