#include <cmath>
#include <numeric>

#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/tensor/products.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// Calls `check` with the sparse and the dense operator of `x`, on one thread and on three.
void for_each_operator(const SparseTensor& x,
                       const std::function<void(const TensorOperator&, const Context&)>& check) {
  const DenseTensor dense = to_dense(x);
  for (const int threads : {1, 3}) {
    check(*make_operator(x), {.threads = threads});
    check(*make_operator(dense), {.threads = threads});
  }
}

Shape random_ranks(Mode order, Random& random) {
  Shape ranks(order);
  for (Index& rank : ranks) rank = 1 + static_cast<Index>(random.below(order > 3 ? 4 : 19));
  return ranks;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernels_test)

BOOST_AUTO_TEST_CASE(norm_and_inner_product) {
  for_each_sample([](const SparseTensor& x, Random& random) {
    const SparseTensor y = random_sparse(x.shape(), x.size(), random);
    const DenseTensor a = to_dense(x);
    const DenseTensor b = to_dense(y);
    const auto naive_dot = [](auto u, auto v) {
      return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
    };
    BOOST_CHECK(near(inner_product(x, y), naive_dot(a.values(), b.values()), 1e-9));
    BOOST_CHECK(near(inner_product(a, b), naive_dot(a.values(), b.values()), 1e-9));
    BOOST_CHECK(near(norm(x), std::sqrt(naive_dot(a.values(), a.values())), 1e-12));
    BOOST_CHECK(near(norm(a), norm(x), 1e-12));
  });
}

BOOST_AUTO_TEST_CASE(mode_products) {
  for_each_sample([](const SparseTensor& x, Random& random) {
    const DenseTensor dense = to_dense(x);
    for (Mode mode = 0; mode < x.order(); ++mode) {
      const Matrix m = random_matrix(1 + random.below(5), x.shape()[mode], random);
      const DenseTensor expected = naive::times_matrix(dense, mode, m);
      BOOST_CHECK(times_matrix(dense, mode, m).shape() == expected.shape());
      BOOST_CHECK(near(times_matrix(dense, mode, m).values(), expected.values()));
      BOOST_CHECK(near(to_dense(times_matrix(x, mode, m)).values(), expected.values()));
      BOOST_CHECK(
          near(make_operator(x)->project_mode(mode, transpose(m), {}).values(), expected.values()));

      const Matrix v = random_matrix(1, x.shape()[mode], random);
      const DenseTensor contracted = naive::times_matrix(dense, mode, v);
      BOOST_CHECK(near(times_vector(dense, mode, v.values()).values(), contracted.values()));
      BOOST_CHECK(near(to_dense(times_vector(x, mode, v.values())).values(), contracted.values()));
    }
  });
}

BOOST_AUTO_TEST_CASE(gram_operators) {
  for_each_sample([](const SparseTensor& x, Random& random) {
    for (Mode mode = 0; mode < x.order(); ++mode) {
      Matrix a = naive::unfold(to_dense(x), mode);
      scale(a.values(), 1 / largest_magnitude(a.values()));
      const Matrix expected = naive::multiply(a, transpose(a));
      const Matrix v = random_matrix(a.rows(), 1, random);
      for_each_operator(x, [&](const TensorOperator& tensor, const Context& context) {
        const auto gram = tensor.gram(mode, context);
        Matrix product(a.rows(), 1);
        gram->apply(v.values(), product.values());
        BOOST_CHECK(near(product, naive::multiply(expected, v)));
        BOOST_CHECK(near(gram->matrix(), expected));
        BOOST_CHECK(near(gram->properties().trace, dot(a.values(), a.values()), 1e-12));
      });
    }
  });
}

BOOST_AUTO_TEST_CASE(cores) {
  for_each_sample([](const SparseTensor& x, Random& random) {
    const auto factors = random_factors(x.shape(), random_ranks(x.order(), random), random);
    const DenseTensor expected = naive::project(to_dense(x), factors);
    for_each_operator(x, [&](const TensorOperator& tensor, const Context& context) {
      const DenseTensor core = tensor.project(factors, context);
      BOOST_CHECK(core.shape() == expected.shape());
      BOOST_CHECK(near(core.values(), expected.values(), 1e-11));
    });
  });
}

BOOST_AUTO_TEST_CASE(sizes_must_agree) {
  const DenseTensor x = thesis_tensor();
  CHECK_FAILS(times_matrix(x, 1, Matrix(2, 3)), InvalidArgument, "size 2");
  CHECK_FAILS(times_vector(x, 3, Values{1}), InvalidArgument, "no mode");
  CHECK_FAILS(inner_product(x, DenseTensor({3, 3, 2})), InvalidArgument, "equal shapes");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
