#include <fmt/format.h>

#include "cubesvd/store/model_file.hpp"
#include "cubesvd/tasks/reconstruct.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct TimeFiles : Files {
  [[nodiscard]] Values times(const Strings& cells, const std::string& format = "",
                             const std::string& zone = "") const {
    std::string text = "user;item;tag;timestamp\n";
    for (Count i = 0; i < cells.size(); ++i) text += std::to_string(i) + ";p;t;" + cells[i] + "\n";
    const Dataset data =
        read(text, {.columns = {.time_format = format, .are_taggings = true, .time_zone = zone}})
            .value;
    return {data.times().begin(), data.times().end()};
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(times_test, TimeFiles)

BOOST_AUTO_TEST_CASE(one_moment_in_every_form) {
  for (const char* text : {"1709251200",
                           "1709251200000",
                           "1.7092512e9",
                           "1709251200000000000",
                           "2024-03-01",
                           "2024-03",
                           "2024/3/1",
                           "2024-03-01T00:00",
                           "2024-03-01 00:00:00.000",
                           "2024-03-01T00:00:00Z",
                           "2024-03-01 00:00:00 UTC",
                           "2024-03-01T05:30:00+05:30",
                           "2024-02-29 16:00:00-08",
                           "20240229T230000-0100",
                           "2024-02-29T24:00:00",
                           "1709251200000000",
                           "2024-03-01t00:00:00z",
                           "2024-W09-5",
                           "2024W095T00",
                           "2024-061",
                           "2024-061T01:00+01",
                           "2024-03-01 09:18:59+09:18:59"}) {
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
  for (const char* text : {"2023-02-29", "2024-03-01T25:00", "2024-03-01 noon", "2023-366",
                           "2024-W53-1", "2024-W09-8", "2024-03-01T24:30", "", "nan"})
    CHECK_FAILS(times({text}), DataError, "in.csv:2:");
  CHECK_FAILS(times({"31/02/2024"}, "%d/%m/%Y"), DataError, "does not fit");
}

BOOST_AUTO_TEST_CASE(each_specifier_counts) {
  constexpr double kMarch1 = 1'709'251'200;
  for (const auto& [text, format, seconds] :
       std::vector<std::tuple<std::string, std::string, double>>{
           {"2024-W09-5", "%G-W%V-%u", 0},
           {"2024-W09", "%G-W%V", -4 * 86'400},
           {"2024 09 5", "%Y %W %w", 0},
           {"2024 08 Fri", "%Y %U %a", 0},
           {"2024061", "%Y%j", 0},
           {"March 2024", "%B %Y", 0},
           {"1.3.24", "%-d.%-m.%y", 0},
           {"20240301000007", "%Y%m%d%H%M%S", 7},
           {"03/01/2024 02:00:00 PM", "%m/%d/%Y %H:%M:%S %p", 14 * 3600},
           {"03/01/2024 12:10 am", "%m/%d/%Y %I:%M %p", 600},
           {"2024-03-01 00:00:01.25", "%F %T.%f", 1.25},
           {"2024-03-01 00:00:01,25", "%F %T,%f", 1.25},
           {"2024-03-01 05:30 +05:30", "%F %R %z", 0},
           {"2024-03-01 01:00 +0100", "%F %R %z", 0},
           {"2024-03-01T00:00Z", "%FT%R%z", 0},
           {"Fri, 01 Mar 2024 00:00:00 GMT", "%a, %d %b %Y %T %Z", 0},
           {"2024-03-01 09:00 Asia/Tokyo", "%F %R %Z", 0}}) {
    BOOST_TEST_INFO(format);
    BOOST_CHECK(each_near(times({text}, format), {kMarch1 + seconds}, 1e-15));
  }
  CHECK_FAILS(times({"2024-02-29 19:00 EST"}, "%F %R %Z"), DataError, "\"EST\"", "`time-zone");
  BOOST_CHECK(
      each_near(times({"2024-02-29 19:00 EST"}, "%F %R %Z", "America/New_York"), {kMarch1}, 0));
  CHECK_FAILS(times({"01/03/24"}, "%d/%m/%Y"), DataError, "does not fit");
  for (const char* format :
       {"%Y-%M-%d", "%Y-W%V", "%G", "%F %I:%M", "%F %H:%m", "%F %Q", "%Y %a", "%F %"})
    CHECK_FAILS(times({"2024"}, format), InvalidArgument, "the time format");
}

BOOST_AUTO_TEST_CASE(dates_that_leave_no_doubt_need_no_format) {
  const Values clean = times({"2021-03-02 14:00", "2021-03-14 14:00"});
  for (const Strings& cells : {Strings{"03/02/2021 02:00:00 PM", "03/14/2021 02:00:00 PM"},
                               Strings{"2.3.2021 14:00", "14.3.2021 14:00"},
                               Strings{"2 Mar 2021 14:00", "14 March 2021 14:00"}})
    BOOST_CHECK(times(cells) == clean);
  const InputOptions daily{.columns = {.modes = {"a"}, .bins = {{"time", TimeUnit::day}}}};
  const Model model = decompose(read("a,time\nx,14/03/2024\n", daily).value).value;
  BOOST_CHECK_EQUAL(
      fold_in(model, write("more.csv", "a,time\nx,01/04/2024\n")).value.modes[1].label(1),
      "2024-04-01");
  CHECK_FAILS(times({"14/03/2021", "03/15/2021"}), DataError, "in.csv:3:", "not written like");
}

BOOST_AUTO_TEST_CASE(the_advice_fits_the_time) {
  for (const auto& [text, format] : {std::pair{"03/04/2021 02:00:00 PM", "%m/%d/%Y %I:%M:%S %p"},
                                     {"14.03.21 14:00", "%d.%m.%y %H:%M"}}) {
    const Strings cells{text};
    CHECK_FAILS(times(cells), DataError, fmt::format("`time-format={}`", format));
    BOOST_CHECK_EQUAL(times(cells, format).size(), 1);
  }
}

BOOST_AUTO_TEST_CASE(bins_are_in_the_given_zone) {
  const auto period = [&](const std::string& time, TimeUnit unit, const std::string& zone) {
    return read("a,time\nx," + time + '\n',
                {.columns = {.modes = {"a"}, .bins = {{"", unit}}, .time_zone = zone}})
        .value.modes()[1]
        .label(0);
  };
  BOOST_CHECK_EQUAL(period("2024-06-30T22:30Z", TimeUnit::month, "Europe/Berlin"), "2024-07");
  BOOST_CHECK_EQUAL(period("2024-06-30 22:30", TimeUnit::hour, "Europe/Berlin"), "2024-06-30T22");
  BOOST_CHECK_EQUAL(period("2050-07-01T12:00Z", TimeUnit::hour_of_day, "Europe/Berlin"), "14");
  BOOST_CHECK_EQUAL(period("1850-01-01", TimeUnit::day, "Europe/Berlin"), "1850-01-01");
  // Kathmandu is 5:45 ahead, so its hour turns at a quarter past.
  BOOST_CHECK_EQUAL(period("1709252099", TimeUnit::hour_of_day, "Asia/Kathmandu"), "5");
  BOOST_CHECK_EQUAL(period("1709252100000", TimeUnit::hour_of_day, "+05:45"), "6");
  BOOST_CHECK_EQUAL(period("2021-01-03", TimeUnit::week, ""), "2020-W53");
  for (const char* zone : {"Mars/Olympus", "/etc/localtime", "Europe/../UTC"})
    CHECK_FAILS(period("2024-01-01", TimeUnit::day, zone), InvalidArgument, "no time zone");
  for (const char* numbers : {"2024032", "20240301\nx,0", "20240301\nx,99991231",
                              "2024-03-01\nx,20240302", "240301", "202403011030", "20240301103000"})
    CHECK_FAILS(period(numbers, TimeUnit::day, ""), DataError, "%Y%j");
  CHECK_FAILS(period("2024-03", TimeUnit::weekday, ""), DataError, "has no day");
  CHECK_FAILS(period("2024-03-01", TimeUnit::hour_of_day, ""), DataError, "has no hour");
  BOOST_CHECK_EQUAL(period("NA\nx,2024-03-01", TimeUnit::year, ""), "2024");
  BOOST_CHECK(times({"2024-03-01T23:30:00Z"}, "%FT%TZ", "Asia/Tokyo") ==
              times({"2024-03-01T23:30:00Z"}));
  CHECK_FAILS(
      read("a,time\nx,10:30\n",
           {.columns = {.modes = {"a"}, .time_format = "%H:%M", .bins = {{"", TimeUnit::day}}}}),
      InvalidArgument, "no year");
}

BOOST_AUTO_TEST_CASE(several_units_give_modes_in_calendar_order) {
  const InputOptions options{.columns = {.modes = {"when", "shop"},
                                         .bins = {{"when", TimeUnit::weekday},
                                                  {"when", TimeUnit::hour_of_day},
                                                  {"when", TimeUnit::month_of_year}},
                                         .time_zone = "Asia/Tokyo"}};
  const Dataset data =
      read("shop,when\na,2024-04-05 10:00\na,2024-01-01 09:00\nb,2024-02-04 09:30\n", options)
          .value;
  BOOST_CHECK(names_of(data.modes()) ==
              (Strings{"weekday", "hour-of-day", "month-of-year", "shop"}));
  BOOST_CHECK(data.modes()[0].labels() == (Strings{"Monday", "Friday", "Sunday"}));
  BOOST_CHECK(data.modes()[1].labels() == (Strings{"9", "10"}));
  BOOST_CHECK(data.modes()[2].labels() == (Strings{"January", "February", "April"}));

  save_model(decompose(data, {.ranks = {3}}).value, path("m.npz"));
  const Model model =
      fold_in(load_model(path("m.npz")), write("more.csv", "when,shop\n2024-01-08T00:15Z,c\n"))
          .value;
  // The new shop has one of the two sales of shop a, so it gets half of that shop's row.
  BOOST_CHECK(
      near(reconstruct(model, {"monday", "09", "2024-01-31", "c"}).value.values.values()[0], 0.5));
  BOOST_CHECK(near(reconstruct_batch(model, write("cells.csv", "shop,when\nc,2024-01-15 09:10\n"))
                       .value.cells.values[0],
                   0.5));
  CHECK_FAILS(fold_in(model, path("more.csv"), {.columns = {.time_zone = "UTC"}}), InvalidArgument,
              "Asia/Tokyo");
  CHECK_FAILS(reconstruct(model, {"4", "9", "January", "c"}), DataError, "no weekday");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
