#pragma once

#include <boost/test/unit_test.hpp>
#include <chrono>
#include <functional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "cubesvd/base/error.hpp"
#include "cubesvd/linalg/matrix.hpp"

namespace cubesvd::test {

using Verdict = boost::test_tools::predicate_result;
using Strings = std::vector<std::string>;
using Values = std::vector<double>;

/// Equally many values, each within `tolerance` times the largest expected magnitude.
Verdict near(std::span<const double> actual, std::span<const double> expected,
             double tolerance = 1e-12);
Verdict near(const Matrix& actual, const Matrix& expected, double tolerance = 1e-12);
/// Each value is within `tolerance` of its expected one, relative to that one.
Verdict each_near(std::span<const double> actual, const Values& expected, double tolerance = 1e-6);
Verdict near(double actual, double expected, double tolerance = 1e-6);

Verdict has_orthonormal_columns(const Matrix& matrix);

/// `text` holds each of `parts`.
Verdict mentions(const std::string& text, const Strings& parts);
/// One of `notices` holds each of `parts`.
Verdict mentions(const Strings& notices, const Strings& parts);

/// Waits up to half a minute for what happens in the background.
template <class Condition>
bool soon(const Condition& holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

/// `action` throws an `Expected` whose message holds each of `parts`.
template <class Expected, class Action>
Verdict fails(const Action& action, const Strings& parts = {}) {
  try {
    action();
  } catch (const Expected& error) {
    return mentions(error.what(), parts);
  }
  return mentions("nothing was thrown", {"an exception"});
}

}  // namespace cubesvd::test

/// Checks that `expression` throws a `Type` whose message holds each of the remaining arguments.
#define CHECK_FAILS(expression, Type, ...) \
  BOOST_CHECK(::cubesvd::test::fails<Type>([&] { static_cast<void>(expression); }, {__VA_ARGS__}))
