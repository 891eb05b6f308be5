#include "support/samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/decomp/cp_model.hpp"
#include "cubesvd/linalg/lapack.hpp"

namespace cubesvd::test {

Matrix random_matrix(Count rows, Count columns, Random& random) {
  Matrix matrix(rows, columns);
  random.fill_centred(matrix.values());
  return matrix;
}

Matrix random_orthonormal(Count rows, Count columns, Random& random) {
  const Count count = columns;
  const Count length = rows;
  Matrix vectors = random_matrix(count, length, random);
  orthonormalize_rows(vectors);
  return transpose(vectors);
}

std::vector<Matrix> random_factors(const Shape& shape, const Shape& ranks, Random& random) {
  std::vector<Matrix> factors;
  for (const Index size : shape)
    factors.push_back(random_matrix(size, ranks[factors.size()], random));
  return factors;
}

DenseTensor random_dense(const Shape& shape, Random& random) {
  DenseTensor x(shape);
  random.fill_centred(x.values());
  return x;
}

DenseTensor low_rank(const Shape& shape, Index rank, Random& random) {
  return reconstruct(
      CpModel(std::vector(rank, 1.0), random_factors(shape, Shape(shape.size(), rank), random)),
      Selection(shape.size()));
}

double noise(Random& random) { return random.centred() + random.centred() + random.centred(); }

SparseTensor random_sparse(const Shape& shape, Count draws, Random& random) {
  Entries entries(shape.size());
  Shape cell(shape.size());
  for (Count i = 0; i < draws; ++i) {
    std::ranges::transform(shape, cell.begin(), [&](Index size) {
      return static_cast<Index>(random.uniform() * random.uniform() * size);
    });
    entries.add(cell, random.centred());
  }
  return {shape, std::move(entries)};
}

void for_each_sample(const std::function<void(const SparseTensor&, Random&)>& check) {
  std::vector<std::pair<Shape, Count>> samples{{{70, 45, 60}, 150'000}, {{150, 3, 4, 12}, 4000}};
  Random random(7);
  for (Mode order = 2; order <= 5; ++order) {
    for (const double density : {0.02, 0.3, 1.0, 5.0}) {
      Shape shape(order);
      for (Index& size : shape)
        size = 1 + static_cast<Index>(random.below(90 / (order * order) + 4));
      samples.emplace_back(
          shape, 1 + static_cast<Count>(density * static_cast<double>(cell_count(shape))));
    }
  }
  for (const auto& [shape, draws] : samples) {
    BOOST_TEST_INFO_SCOPE(fmt::format("shape {}, {} draws", fmt::join(shape, "x"), draws));
    SparseTensor x = random_sparse(shape, draws, random);
    check(x, random);
    check(std::move(x).pattern(), random);
  }
}

SparseTensor tensor_of(const std::vector<std::vector<double>>& rows) {
  Shape shape(rows[0].size() - 1, 0);
  Entries entries(shape.size());
  Shape cell(shape.size());
  for (const auto& row : rows) {
    for (Mode mode = 0; mode < shape.size(); ++mode) {
      cell[mode] = static_cast<Index>(row[mode]) - 1;
      shape[mode] = std::max(shape[mode], cell[mode] + 1);
    }
    entries.add(cell, row.back());
  }
  return {shape, std::move(entries)};
}

SparseTensor diagonal(Index size, const std::function<double(Index)>& value) {
  Entries entries(3);
  for (Index i = 0; i < size; ++i) entries.add(Shape{i, i, i}, value(i + 1));
  return {{size, size, size}, std::move(entries)};
}

DenseTensor thesis_tensor() {
  return {{3, 2, 3}, {1, 8, 5, 5, 7, 5, 5, -7, 7, 9, 0, 3, 9, 2, 7, 0, 1, 3}};
}

SparseTensor one_cell_absent() {
  return tensor_of({{1, 1, 1, 1},
                    {1, 1, 2, 2},
                    {1, 2, 1, 2},
                    {1, 2, 2, 4},
                    {2, 1, 1, 2},
                    {2, 1, 2, 4},
                    {2, 2, 1, 4}});
}

}  // namespace cubesvd::test
