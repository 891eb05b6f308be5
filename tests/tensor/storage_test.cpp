#include <cmath>
#include <map>

#include "cubesvd/tensor/unfolding.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

Matrix without_empty_columns(const Matrix& a) {
  const Matrix columns = transpose(a);
  Buffer<double> kept;
  for (Count j = 0; j < columns.rows(); ++j) {
    const auto column = columns.row(j);
    if (std::ranges::count(column, 0.0) < std::ssize(column))
      kept.insert(kept.end(), column.begin(), column.end());
  }
  return transpose(Matrix(kept.size() / a.rows(), a.rows(), kept));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(storage_test)

BOOST_AUTO_TEST_CASE(the_thesis_unfoldings) {
  const DenseTensor x = thesis_tensor();
  BOOST_CHECK(unfold(x, 0) ==
              (Matrix{{1, 8, 5, 5, 7, 5}, {5, -7, 7, 9, 0, 3}, {9, 2, 7, 0, 1, 3}}));
  BOOST_CHECK(unfold(x, 1) == (Matrix{{1, 5, 9, 8, -7, 2, 5, 7, 7}, {5, 9, 0, 7, 0, 1, 5, 3, 3}}));
  BOOST_CHECK(unfold(x, 2) ==
              (Matrix{{1, 5, 5, 9, 9, 0}, {8, 7, -7, 0, 2, 1}, {5, 5, 7, 3, 7, 3}}));
}

BOOST_AUTO_TEST_CASE(the_lecture_unfoldings) {
  // 1 to 8, with the first index running fastest.
  const DenseTensor x({2, 2, 2}, {1, 5, 3, 7, 2, 6, 4, 8});
  BOOST_CHECK(unfold(x, 0, ColumnOrder::first_fastest) == (Matrix{{1, 3, 5, 7}, {2, 4, 6, 8}}));
  BOOST_CHECK(unfold(x, 1, ColumnOrder::first_fastest) == (Matrix{{1, 2, 5, 6}, {3, 4, 7, 8}}));
  BOOST_CHECK(unfold(x, 2, ColumnOrder::first_fastest) == (Matrix{{1, 2, 3, 4}, {5, 6, 7, 8}}));
}

BOOST_AUTO_TEST_CASE(sparse_and_dense_unfoldings_agree_and_fold_back) {
  for_each_sample([](const SparseTensor& x, Random&) {
    const DenseTensor dense = to_dense(x);
    BOOST_CHECK(to_sparse(dense) == x);
    for (Mode mode = 0; mode < x.order(); ++mode) {
      for (const ColumnOrder columns : {ColumnOrder::cyclic, ColumnOrder::first_fastest}) {
        const Matrix whole = unfold(dense, mode, columns);
        const SparseUnfolding sparse = unfold(x, mode, columns);
        BOOST_CHECK(to_dense(sparse.matrix) == without_empty_columns(whole));
        BOOST_CHECK(fold(whole, x.shape(), mode, columns) == dense);
        BOOST_CHECK(fold(sparse) == x);
      }
    }
  });
}

BOOST_AUTO_TEST_CASE(an_unfolding_may_have_more_columns_than_64_bits_count) {
  Random random(1);
  Shape shape(12, 4'000'000'000U);
  shape[5] = 3;
  const SparseTensor x = random_sparse(shape, 50, random);
  const SparseUnfolding unfolding = unfold(x, 5);
  BOOST_CHECK_EQUAL(unfolding.matrix.columns(), 50);
  BOOST_CHECK(fold(unfolding) == x);
}

BOOST_AUTO_TEST_CASE(repeats_sum_alike_in_any_order) {
  const SparseTensor x =
      tensor_of({{1, 1, 1e16}, {1, 1, 1}, {2, 1, 5}, {1, 1, -1e16}, {1, 1, 0.25}});
  BOOST_CHECK_EQUAL(x.size(), 2);
  BOOST_CHECK(x == tensor_of({{1, 1, -1e16}, {1, 1, 1e16}, {1, 1, 0.25}, {1, 1, 1}, {2, 1, 5}}));
}

BOOST_AUTO_TEST_CASE(many_entries_are_sorted_however_they_are_spread) {
  Random random(1);
  // The indices take few bits, nearly all 64 of a key, or more than a key has.
  for (const Shape& shape :
       {Shape{3, 2, 2}, {900, 5000, 70'000}, Shape(3, 1U << 21U), Shape(4, 1U << 30U)}) {
    // Evenly, with a heavy head, or nearly all in one cell.
    for (const double skew : {1, 6, 300}) {
      Entries entries(shape.size());
      std::map<Shape, double> expected;
      for (Count i = 0; i < 60'000; ++i) {
        Shape cell = shape;
        for (Index& index : cell)
          index = static_cast<Index>(index * std::pow(random.uniform(), skew));
        const auto value = static_cast<double>(1 + random.below(9));
        entries.add(cell, value);
        expected[cell] += value;
      }
      const SparseTensor x(shape, std::move(entries));
      std::vector<std::pair<const Shape, double>> found;
      for (Count entry = 0; entry < x.size(); ++entry) {
        Shape cell = shape;
        x.entries().read_cell(entry, cell);
        found.emplace_back(cell, x.values()[entry]);
      }
      BOOST_CHECK(std::ranges::equal(found, expected));
    }
  }
}

BOOST_AUTO_TEST_CASE(bad_entries_are_refused) {
  Entries entries(2);
  entries.add(Shape{0, 2}, 1);
  CHECK_FAILS(SparseTensor({2, 2}, entries), InvalidArgument, "outside");
  CHECK_FAILS(SparseTensor(Shape(13, 1), Entries(13)), InvalidArgument, "2 to 12");
  CHECK_FAILS(tensor_of({{1, 1, NAN}}), DataError, "finite");
  CHECK_FAILS(tensor_of({{1, 1, 1e308}, {1, 1, 1e308}}), DataError, "add up");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
