#include "cubesvd/base/checked.hpp"
#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/csr_matrix.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/unfolding.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
BOOST_AUTO_TEST_SUITE(matrices_test)

BOOST_AUTO_TEST_CASE(kronecker_and_khatri_rao) {
  const Matrix a{{1, 2}, {3, 4}};
  const Matrix b{{0, 5}, {6, 7}};
  BOOST_CHECK(kronecker(a, b) ==
              (Matrix{{0, 5, 0, 10}, {6, 7, 12, 14}, {0, 15, 0, 20}, {18, 21, 24, 28}}));
  BOOST_CHECK(khatri_rao(a, b) == (Matrix{{0, 10}, {6, 14}, {0, 20}, {18, 28}}));
  CHECK_FAILS(khatri_rao(a, Matrix(2, 3)), InvalidArgument, "column counts");
}

BOOST_AUTO_TEST_CASE(blas_products_match_loops) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Matrix a = random_matrix(1 + random.below(70), 1 + random.below(70), random);
    const Matrix b = random_matrix(a.columns(), 1 + random.below(70), random);
    const Matrix expected = naive::multiply(a, b);
    BOOST_CHECK(near(multiply(a, b), expected));
    BOOST_CHECK(near(multiply(transposed(transpose(a)), transposed(transpose(b))), expected));
    BOOST_CHECK(near(gram(a), naive::multiply(a, transpose(a))));
  }
  CHECK_FAILS(multiply(Matrix(2, 3), Matrix(2, 3)), InvalidArgument, "2 x 3");
}

BOOST_AUTO_TEST_CASE(sparse_products_match_loops) {
  Random random(2);
  const CsrMatrix a = unfold(random_sparse({30, 40}, 300, random), 0).matrix;
  const Matrix dense = to_dense(a);
  BOOST_CHECK(to_dense(transpose(a)) == transpose(dense));
  BOOST_CHECK(near(to_dense(multiply(a, transpose(a))), naive::multiply(dense, transpose(dense))));
  BOOST_CHECK(near(multiply(a, transpose(dense)), naive::multiply(dense, transpose(dense))));
  CHECK_FAILS(CsrMatrix(2, {0, 2}, {1, 0}, {1, 1}), InvalidArgument, "ascend");
}

BOOST_AUTO_TEST_CASE(thin_svd_restores_its_matrix) {
  Random random(3);
  for (const Matrix& a : {random_matrix(9, 4, random), random_matrix(4, 9, random)}) {
    Svd svd = thin_svd(a);
    BOOST_CHECK(has_orthonormal_columns(svd.u));
    BOOST_CHECK(has_orthonormal_columns(svd.v));
    Matrix scaled = transpose(svd.v);
    for (Count i = 0; i < scaled.rows(); ++i) scale(scaled.row(i), svd.values[i]);
    BOOST_CHECK(near(naive::multiply(svd.u, scaled), a));
  }
}

BOOST_AUTO_TEST_CASE(norm_neither_overflows_nor_underflows) {
  for (const double unit : {1e-200, 1.0, 1e200})
    BOOST_CHECK(near(norm(Values{3 * unit, -4 * unit}), 5 * unit, 1e-15));
}

BOOST_AUTO_TEST_CASE(sizes_that_overflow_are_refused) {
  CHECK_FAILS(Matrix(Count{1} << 40U, Count{1} << 40U), LimitExceeded, "too large");
  CHECK_FAILS(narrow<int>(Count{1} << 31U), LimitExceeded, "2147483648");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
