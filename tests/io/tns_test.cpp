#include <fmt/format.h>

#include <cmath>

#include "cubesvd/decomp/hosvd.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct TnsFiles : Files {
  [[nodiscard]] Result<Dataset> tns(std::string_view text, const InputOptions& options = {}) const {
    return read(text, options, "in.tns");
  }
};

std::string many_lines(Count count, std::string_view end) {
  std::string text;
  for (Count i = 0; i < count; ++i)
    text += fmt::format("{} {} {} {}{}", i % 977, i / 977, i % 5, i % 3 + 1, end);
  return text;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tns_test, TnsFiles)

BOOST_AUTO_TEST_CASE(forms_that_mean_the_same) {
  const Dataset clean = tns("1 2 3 4\n5 6 7 -0.5\n").value;
  for (const char* text :
       {"1 2 3 4\n5 6 7 -0.5", "1 2 3 4\r\n5 6 7 -.5\r\n", "1 2 3 4\r5 6 7 -5e-1\r",
        "\xEF\xBB\xBF# about\n\n  1\t2   3 +4 \n5 6 7 -0.5 # why\n\n",
        "5.0 6.000e+00 07 -0.5\n1 2 3 4.0\n"}) {
    BOOST_CHECK_MESSAGE(tns(text).value == clean, text);
  }
  BOOST_CHECK(read("1 2 3 4\n5 6 7 -0.5\n", {}, "in.tns.gz").value == clean);
  BOOST_CHECK(read("1 2 3 4\n5 6 7 -0.5\n", {}, "no-extension").value == clean);
}

BOOST_AUTO_TEST_CASE(huge_indices_cost_nothing) {
  const std::string path =
      write("in.tns", "1 1 1 1 1 3\n4000000000 100000 100000 100000 18446744073709551615 4\n");
  const Context little{.memory_limit = 4 << 20};
  const Dataset data = read_dataset(path, {}, little).value;
  BOOST_CHECK(data.modes()[0].labels() == (Strings{"1", "4000000000"}));
  BOOST_CHECK_EQUAL(data.modes()[4].label(1), "18446744073709551615");
  BOOST_CHECK(each_near(
      hosvd(*make_operator(data), {.ranks = {2}}, little).value.singular_values()[0], {4, 3}));
}

BOOST_AUTO_TEST_CASE(duplicates_are_summed_with_a_notice) {
  const auto [data, report] = tns("1 1 1 1\n1 1 1 1\n2 2 2 1\n");
  BOOST_CHECK_EQUAL(data.values().size(), 2);
  BOOST_CHECK(near(make_operator(data)->norm(), std::sqrt(5)));
  BOOST_CHECK(mentions(report.notices, {"merged 1 repeated entry"}));
}

BOOST_AUTO_TEST_CASE(no_mode_is_shifted_by_a_zero_index) {
  const Dataset data = tns("0 1 0 1\n1 2 1 2\n").value;
  BOOST_CHECK(data.modes()[0].labels() == (Strings{"0", "1"}));
  BOOST_CHECK(data.modes()[1].labels() == (Strings{"1", "2"}));
  BOOST_CHECK(data.tensor() == tns("1 1 1 1\n2 2 2 2\n").value.tensor());
}

BOOST_AUTO_TEST_CASE(faults_name_their_line) {
  CHECK_FAILS(tns("1 1 1 1\n2 2 2 nan\n"), DataError, "in.tns:2:", "`missing");
  CHECK_FAILS(tns("1 1 1 1\n2 2 2 inf\n", {.missing = Missing::zero}), DataError,
              "in.tns:2:", "finite");
  CHECK_FAILS(tns("# a\r\n1 1 1 1\r\n\r\n2 2 2\r\n"), DataError, "in.tns:4:", "3 fields");
  CHECK_FAILS(tns("1 -1 1 1\n"), DataError, "in.tns:1:", "\"-1\"");
  CHECK_FAILS(tns("1 1.5 1 1\n"), DataError, "in.tns:1:", "\"1.5\"");
  CHECK_FAILS(tns("1 1\n"), DataError, "in.tns:1:", "2 to 12");
  CHECK_FAILS(tns("# nothing\n"), DataError, "no entries");
  BOOST_CHECK(
      each_near(tns("1 1 1 1\n2 2 2 nan\n", {.missing = Missing::zero}).value.values(), {1, 0}));
}

BOOST_AUTO_TEST_CASE(lines_are_counted_across_windows_and_threads) {
  constexpr Count kLines = 400'000;
  const std::string text = many_lines(kLines, "\r\n");
  const Dataset data = tns(text).value;
  BOOST_CHECK_EQUAL(data.values().size(), kLines);
  BOOST_CHECK(read_dataset(write("lf.tns", many_lines(kLines, "\n")), {}, {.threads = 5}).value ==
              data);
  CHECK_FAILS(tns(text + "1 2 x 4\r\n"), DataError, "in.tns:400001:");
  CHECK_FAILS(read_dataset(path("lf.tns"), {}, {.memory_limit = 1 << 20}), LimitExceeded,
              "`memory");
}

BOOST_AUTO_TEST_CASE(truncated_gzip_is_an_error) {
  const std::string whole = read_whole_file(write("whole.tns.gz", many_lines(5000, "\n")));
  for (const Count lost : {Count{3}, whole.size() / 2}) {
    CHECK_FAILS(tns(whole.substr(0, whole.size() - lost)), DataError, "truncated");
  }
  CHECK_FAILS(read_dataset(path("absent.tns")), IoError, "absent.tns", "No such file");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
