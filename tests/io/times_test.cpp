#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct TimeFiles : Files {
  [[nodiscard]] Values times(const Strings& cells, const std::string& format = "") const {
    std::string text = "user;item;tag;timestamp\n";
    for (Count i = 0; i < cells.size(); ++i) text += std::to_string(i) + ";p;t;" + cells[i] + "\n";
    const Dataset data =
        read(text, {.columns = {.time_format = format, .are_taggings = true}}).value;
    return {data.times().begin(), data.times().end()};
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(times_test, TimeFiles)

BOOST_AUTO_TEST_CASE(one_moment_in_every_form) {
  for (const char* text :
       {"1709251200", "1709251200000", "1.7092512e9", "1709251200000000000", "2024-03-01",
        "2024-03", "2024/3/1", "2024-03-01T00:00", "2024-03-01 00:00:00.000",
        "2024-03-01T00:00:00Z", "2024-03-01 00:00:00 UTC", "2024-03-01T05:30:00+05:30",
        "2024-02-29 16:00:00-08", "20240229T230000-0100", "2024-02-29T24:00:00"}) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK(each_near(times({text}), {1'709'251'200}, 1e-15));
  }
  BOOST_CHECK(each_near(times({"1969-12-31T23:59:59.25Z"}), {-0.75}));
  BOOST_CHECK(each_near(times({"01/03/2024 01:00"}, "%d/%m/%Y %H:%M"), {1'709'254'800}, 0));
}

BOOST_AUTO_TEST_CASE(the_whole_column_decides_the_unit) {
  BOOST_CHECK(each_near(times({"-86400000", "1238536800000"}), {-86'400, 1'238'536'800}));
  BOOST_CHECK(each_near(times({"-86400", "5"}), {-86'400, 5}));
  BOOST_CHECK(each_near(times({"5000"}, "milliseconds"), {5}));
  CHECK_FAILS(times({"1238536800000", "1238536800"}), DataError, "in.csv:3:", "`time-format");
}

BOOST_AUTO_TEST_CASE(doubtful_and_wrong_times_are_refused) {
  CHECK_FAILS(times({"01/02/2024"}), DataError, "in.csv:2:", "day-first or month-first",
              "`time-format=%d/%m/%Y`");
  for (const char* text : {"2023-02-29", "2024-03-01T25:00", "2024-03-01 noon", "", "nan"})
    CHECK_FAILS(times({text}), DataError, "in.csv:2:");
  CHECK_FAILS(times({"31/02/2024"}, "%d/%m/%Y"), DataError, "does not fit");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
