#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/linalg/blas.hpp"
#include "cubesvd/linalg/lapack.hpp"
#include "cubesvd/linalg/vector.hpp"
#include "cubesvd/spectral/leading_vectors.hpp"
#include "cubesvd/tensor/tensor_operator.hpp"
#include "support/check.hpp"
#include "support/samples.hpp"

namespace cubesvd::test {
namespace {

Matrix with_spectrum(Count size, const std::function<double(Count)>& value, Random& random) {
  Matrix right = transpose(random_orthonormal(size + 5, size, random));
  for (Count i = 0; i < size; ++i) scale(right.row(i), value(i));
  return multiply(random_orthonormal(size, size, random), right);
}

Matrix repeated(Count size, Random& random) {
  const Count copies = 2 + random.below(12);
  const Count distinct = random.below(3);
  return with_spectrum(
      size,
      [&](Count i) { return 1.0 / static_cast<double>(i < distinct ? i + 1 : 4 + i / copies); },
      random);
}

Matrix rank_deficient(Count size, Random& random) {
  const Count rank = random.below(6);
  return with_spectrum(
      size, [&](Count i) { return i < rank ? 1.0 + static_cast<double>(random.below(2)) : 0.0; },
      random);
}

// Copies of a few 0/1 blocks down the diagonal, like users who share nothing.
Matrix disconnected(Count size, Random& random) {
  const Count block = 1 + random.below(5);
  const std::uint64_t seed = random.next();
  Matrix a(size, size);
  for (Count first = 0; first + block <= size; first += block) {
    Random pattern(seed, random.below(3));
    for (Count i = 0; i < block * block; ++i)
      a(first + i / block, first + i % block) = pattern.below(3) > 0 ? 1 : 0;
  }
  return a;
}

Matrix steep(Count size, Random& random) {
  const double ratio = std::pow(10.0, -3 * random.uniform());
  return with_spectrum(
      size, [&](Count i) { return std::pow(ratio, i / 2); }, random);
}

Matrix clustered(Count size, Random& random) {
  const double gap = std::pow(10.0, -2 - 8 * random.uniform());
  return with_spectrum(
      size,
      [&](Count i) { return i < 15 ? 1 - gap * static_cast<double>(i) : 0.5 * random.uniform(); },
      random);
}

// The values must be LAPACK's, and each vector must hold as much of the matrix as its value says.
void check_against_lapack(const Matrix& a, Index rank, Solver solver, std::uint64_t seed) {
  DenseGram gram(a);
  const LeadingVectors found =
      leading_left_vectors(gram, {.rank = rank, .solver = solver, .seed = seed});
  Values expected = thin_svd(a).values;
  expected.resize(rank);
  const Matrix held = multiply(transposed(found.vectors), a);
  BOOST_REQUIRE_EQUAL(found.singular_values.size(), rank);
  BOOST_CHECK(has_orthonormal_columns(found.vectors));
  for (Index i = 0; i < rank; ++i) {
    const double allowed = 2e-7 * expected[i] + 2e-11 * expected[0];
    BOOST_CHECK_LE(std::abs(found.singular_values[i] - expected[i]), allowed);
    BOOST_CHECK_LE(std::abs(norm(held.row(i)) - expected[i]), allowed);
  }
}

void check_family(Matrix (*make)(Count, Random&)) {
  const char* wanted = std::getenv("CUBESVD_TRIALS");
  const std::uint64_t trials = wanted == nullptr ? 60 : std::stoul(wanted);
  for (std::uint64_t seed = 0; seed < trials; ++seed) {
    Random random(seed);
    Matrix a = make(20 + random.below(70), random);
    const double factor = std::array{1.0, 1e-8, 1e150, 1e-150}[seed % 4];
    scale(a.values(), factor);
    const auto rank =
        static_cast<Index>(seed % 10 == 0 ? a.rows() - seed % 3 : 1 + random.below(14));
    BOOST_TEST_INFO_SCOPE(fmt::format("seed {}, size {}, rank {}", seed, a.rows(), rank));
    check_against_lapack(a, rank, Solver::lanczos, seed);
    check_against_lapack(a, rank, Solver::automatic, seed);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(solver_test)

BOOST_AUTO_TEST_CASE(repeated_values) { check_family(repeated); }
BOOST_AUTO_TEST_CASE(rank_deficient_operators) { check_family(rank_deficient); }
BOOST_AUTO_TEST_CASE(disconnected_blocks) { check_family(disconnected); }
BOOST_AUTO_TEST_CASE(values_over_many_orders_of_magnitude) { check_family(steep); }
BOOST_AUTO_TEST_CASE(nearly_equal_values) { check_family(clustered); }

BOOST_AUTO_TEST_CASE(energy_takes_the_fewest_vectors_that_hold_it) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Matrix a = repeated(120, random);
    const double energy = 0.05 + 0.9 * random.uniform();
    const Values values = thin_svd(a).values;
    Count expected = 0;
    for (double short_by = energy * dot(values, values); short_by > 0; ++expected) {
      short_by -= values[expected] * values[expected];
    }
    DenseGram gram(a);
    const auto found =
        leading_left_vectors(gram, {.rank = 120, .energy = energy, .solver = Solver::lanczos});
    BOOST_CHECK(near(found.singular_values, std::span(values).first(expected), 1e-7));
  }
}

BOOST_AUTO_TEST_CASE(options_out_of_range) {
  DenseGram gram(Matrix(3, 3));
  CHECK_FAILS(leading_left_vectors(gram, {.rank = 4}), InvalidArgument, "from 1 to 3");
  CHECK_FAILS(leading_left_vectors(gram, {.rank = 2, .energy = 1.5}), InvalidArgument, "energy");
}

BOOST_AUTO_TEST_CASE(long_modes_with_cheap_products_are_filtered_and_still_right) {
  // Falling like 1 / i: plainly, with five copies of each value, and with a far larger first one.
  const std::vector<std::function<double(Index)>> spectra{
      [](Index i) { return 1 / std::sqrt(i); }, [](Index i) { return 1 / std::sqrt((i + 4) / 5); },
      [](Index i) { return i == 1 ? 30 : 1 / std::sqrt(i); }};
  for (const auto& value : spectra) {
    const SparseTensor x = diagonal(6000, value);
    for (const Index rank : {3, 22, 60}) {
      Values expected(rank);
      for (Index i = 0; i < rank; ++i) expected[i] = value(i + 1);
      const LeadingVectors found =
          leading_left_vectors(*make_operator(x)->gram(0, {}), {.rank = rank, .seed = rank});
      BOOST_CHECK(each_near(found.singular_values, expected, 1e-8));
      BOOST_CHECK(has_orthonormal_columns(found.vectors));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
