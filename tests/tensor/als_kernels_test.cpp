#include <numeric>

#include "cubesvd/base/error.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "support/check.hpp"
#include "support/naive.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

// Calls `check` with the sparse and the dense operator of each sample, on 1 and on 3 threads.
template <class Check>
void for_each_operator(const Check& check) {
  for_each_sample([&](const SparseTensor& x, Random& random) {
    const DenseTensor dense = to_dense(x);
    check(x, *make_operator(x), Context{.threads = 3}, random);
    check(x, *make_operator(dense), Context{.threads = 1}, random);
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(als_kernels_test)

BOOST_AUTO_TEST_CASE(mttkrp_is_its_definition) {
  for_each_operator([](const SparseTensor& x, const TensorOperator& tensor, const Context& context,
                       Random& random) {
    const auto factors = random_factors(
        x.shape(), Shape(x.order(), static_cast<Index>(1 + random.below(20))), random);
    const auto kernel = tensor.cp_kernel(context);
    for (Mode mode = 0; mode < x.order(); ++mode) {
      Matrix result = factors[mode];
      kernel->mttkrp(mode, factors, result.values());
      BOOST_CHECK(near(result, naive::mttkrp(x, mode, factors)));
    }
    CHECK_FAILS(kernel->mttkrp(0, factors, {}), InvalidArgument, "as large");
  });
}

BOOST_AUTO_TEST_CASE(the_tucker_product_is_its_definition) {
  for_each_operator([](const SparseTensor& x, const TensorOperator& tensor, const Context& context,
                       Random& random) {
    Shape ranks(x.order());
    for (Index& rank : ranks) rank = static_cast<Index>(1 + random.below(3));
    const auto factors = random_factors(x.shape(), ranks, random);
    const DenseTensor core = random_dense(ranks, random);
    const auto kernel = tensor.tucker_kernel(context);
    BOOST_CHECK(
        near(kernel->project(factors).values(), naive::project(to_dense(x), factors).values()));
    for (Mode mode = 0; mode < x.order(); ++mode) {
      DenseTensor rest = to_dense(x);
      for (Mode other = 0; other < x.order(); ++other) {
        if (other != mode) rest = naive::times_matrix(rest, other, transpose(factors[other]));
      }
      BOOST_CHECK(
          near(kernel->product(mode, factors, core),
               naive::multiply(naive::unfold(rest, mode), transpose(naive::unfold(core, mode)))));
    }
  });
}

BOOST_AUTO_TEST_CASE(normal_equations_sum_over_the_known_cells) {
  for_each_sample([](const SparseTensor& x, Random& random) {
    const Mode mode = random.below(x.order());
    const Index first = x.shape()[mode] / 3;
    const auto design = [](auto cell, auto z) { std::iota(z.begin(), z.end(), 1.0 + cell[0]); };
    const auto kernel = make_operator(x)->observed_kernel({.threads = 3});
    for (const Count width : {2, 4, 5, 8, 9, 12, 13}) {
      Matrix expected(x.shape()[mode] - first, width * width);
      std::vector<double> z(width);
      for (Count entry = 0; entry < x.size(); ++entry) {
        design(Shape{x.coordinates(0)[entry]}, std::span(z));
        z.back() = x.values()[entry] / 2;
        for (Count i = 0; i < width * width && x.coordinates(mode)[entry] >= first; ++i)
          expected(x.coordinates(mode)[entry] - first, i) += z[i / width] * z[i % width];
      }
      BOOST_CHECK(near(
          kernel->normal_equations({mode, first, x.shape()[mode] - first}, width - 1, design, 2),
          expected));
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
