#include "support/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/linalg/vector.hpp"
#include "support/naive.hpp"

namespace cubesvd::test {
namespace {

Verdict failure(const std::string& message) {
  Verdict verdict(false);
  verdict.message() << message;
  return verdict;
}

Verdict compare(std::span<const double> actual, std::span<const double> expected,
                const std::function<double(double)>& allowed) {
  if (actual.size() != expected.size()) {
    return failure(fmt::format("{} values, not {}", actual.size(), expected.size()));
  }
  for (Count i = 0; i < actual.size(); ++i) {
    if (std::abs(actual[i] - expected[i]) <= allowed(expected[i])) continue;
    return failure(fmt::format("value {} is {}, not {}", i, actual[i], expected[i]));
  }
  return true;
}

}  // namespace

Verdict near(std::span<const double> actual, std::span<const double> expected, double tolerance) {
  const double allowed = tolerance * largest_magnitude(expected);
  return compare(actual, expected, [&](double) { return allowed; });
}

Verdict near(const Matrix& actual, const Matrix& expected, double tolerance) {
  if (actual.rows() != expected.rows()) return failure("the row counts differ");
  return near(actual.values(), expected.values(), tolerance);
}

Verdict each_near(std::span<const double> actual, const Values& expected, double tolerance) {
  return compare(actual, expected, [&](double value) { return tolerance * std::abs(value); });
}

Verdict near(double actual, double expected, double tolerance) {
  return each_near({&actual, 1}, {expected}, tolerance);
}

Verdict has_orthonormal_columns(const Matrix& matrix) {
  Matrix identity(matrix.columns(), matrix.columns());
  for (Count i = 0; i < identity.rows(); ++i) identity(i, i) = 1;
  return near(naive::multiply(transpose(matrix), matrix), identity, 1e-10);
}

Verdict mentions(const std::string& text, const Strings& parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos)
      return failure(fmt::format("[{}] lacks [{}]", text, part));
  }
  return true;
}

Verdict mentions(const Strings& notices, const Strings& parts) {
  if (std::ranges::any_of(
          notices, [&](const auto& text) { return static_cast<bool>(mentions(text, parts)); }))
    return true;
  return failure(
      fmt::format("none of [{}] has [{}]", fmt::join(notices, "] ["), fmt::join(parts, "] [")));
}

}  // namespace cubesvd::test
