#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct OrdinaryFiles : Files {
  [[nodiscard]] std::string amounts(const Strings& cells) const {
    std::string text = "a\tb\tv\n";
    for (Count row = 0; row < cells.size(); ++row)
      text += fmt::format("x\t{}\t{}\n", row, cells[row]);
    return fmt::format(
        "{}", read(text, {.columns = {.modes = {"a", "b"}, .values = {"v"}}}).value.values());
  }
  [[nodiscard]] std::string binned(const std::string& rows, TimeUnit unit,
                                   const std::string& zone = "") const {
    return cells_of("a,t\n" + rows,
                    {.columns = {.modes = {"a"}, .bins = {{"t", unit}}, .time_zone = zone}});
  }
};

InputOptions two_modes() { return {.columns = {.modes = {"a", "b"}}}; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ordinary_files_test, OrdinaryFiles)

BOOST_AUTO_TEST_CASE(money_is_a_number) {
  for (const Strings& cells :
       {Strings{"$1,200.50 ", " $-   ", " $(45.00)"}, Strings{"1.200,50 €", "0 €", "-45,- €"},
        Strings{"CHF 1'200.50", "CHF 0", "CHF -45"}, Strings{"£1200.5", "0", "-£45"}})
    BOOST_CHECK_EQUAL(amounts(cells), "[1200.5, 0, -45]");
  CHECK_FAILS(amounts({"$3", "4 €"}), DataError, "in.csv:3:", "one currency");
  CHECK_FAILS(amounts({"US$3", "CA$4"}), DataError, "one currency");
  for (const char* other : {"3 kg", "$3M", "$3-$5"})
    CHECK_FAILS(amounts({other}), DataError, other);
}

BOOST_AUTO_TEST_CASE(a_star_takes_the_columns_of_numbers) {
  const auto wide = [](Strings modes, const std::string& pattern) {
    return InputOptions{.columns = {.modes = std::move(modes), .values = {pattern}}};
  };
  const std::string text = "id,note,t_a,t_b,rain\n7,fine,1,2,3\n8,wet,4,5,6\n";
  BOOST_CHECK_EQUAL(cells_of(text, wide({"id"}, "*")),
                    "7,rain,3 7,t_a,1 7,t_b,2 8,rain,6 8,t_a,4 8,t_b,5");
  BOOST_CHECK_EQUAL(cells_of(text, wide({}, "t_*")), "1,t_a,1 1,t_b,2 2,t_a,4 2,t_b,5");
  // pandas writes its index as a first column without a name.
  BOOST_CHECK_EQUAL(cells_of(",x,y\n0,1,2\n1,3,4\n", wide({}, "*")), "1,x,1 1,y,2 2,x,3 2,y,4");
  CHECK_FAILS(read(text), DataError, "`value=*`");
  CHECK_FAILS(read(text, wide({"id"}, "wind*")), InvalidArgument, "wind*");
  CHECK_FAILS(read("1,2\n3,4\n", wide({}, "*")), DataError, "`no-header`");
  // A slip in one cell must not drop its whole column.
  CHECK_FAILS(read("id,x,y\na,1,2\nb,3,4\nc,5,6\nd,7,8o\n", wide({"id"}, "*")), DataError,
              "in.csv:5:", "8o");
}

BOOST_AUTO_TEST_CASE(rows_of_totals_are_no_data) {
  const std::string north = "shop,x,y\na,1,2\nb,3,4.5\n";
  const std::string south = "c,5,6\nd,7,8\n";
  for (const Strings& modes : {Strings{"shop"}, Strings{}}) {
    const InputOptions options{.columns = {.modes = modes, .values = {"*"}}};
    const auto [data, report] =
        read(fmt::format("{}North total,4,6.5\n{}South total,12,14\nGrand Total,16,20.5\n", north,
                         south),
             options);
    BOOST_CHECK(std::ranges::equal(data.values(), read(north + south, options).value.values()));
    BOOST_CHECK(data.shape() == (Shape{4, 2}) && mentions(report.notices, {"3 rows of totals"}));
    // Both the word and the sums must show it.
    BOOST_CHECK_EQUAL(read(north + "e,4,6.5\nTotal,1,1\n", options).value.shape()[0], 4);
  }
  BOOST_CHECK_EQUAL(
      read(north + "Total,4,3.25\n", {.columns = {.values = {"x", "y"}}}).value.shape()[0], 2);
}

BOOST_AUTO_TEST_CASE(a_column_of_totals_is_read_only_by_its_name) {
  const std::string pivot = "shop,x,y,All\na,1,2,3\nb,3,4,7\nAll,4,6,10\n";
  BOOST_CHECK_EQUAL(cells_of(pivot, {.columns = {.modes = {"shop"}, .values = {"*"}}}),
                    "a,x,1 a,y,2 b,x,3 b,y,4");
  BOOST_CHECK(read(pivot, {.columns = {.modes = {"shop"}, .values = {"*", "All"}}}).value.shape() ==
              (Shape{2, 3}));
}

BOOST_AUTO_TEST_CASE(a_row_may_leave_out_empty_fields_at_its_end) {
  BOOST_CHECK_EQUAL(cells_of("day;north;south;closed\nmon;3;4;\ntue;5;6\n",
                             {.columns = {.modes = {"day"}, .values = {"north", "south"}}}),
                    "mon,north,3 mon,south,4 tue,north,5 tue,south,6");
  CHECK_FAILS(read("a,b,note\nx,1500,\ny,12", two_modes()), DataError,
              "in.csv:3:", "complete the row");
}

BOOST_AUTO_TEST_CASE(a_null_of_a_dump_is_no_label) {
  const auto [data, report] = read("a\tb\nx\t\\N\ny\tz\n", two_modes());
  BOOST_CHECK(data.modes()[1].labels() == Strings{"z"});
  BOOST_CHECK(mentions(report.notices, {"skipped 1 row"}));
}

BOOST_AUTO_TEST_CASE(stray_quotes_cannot_swallow_rows) {
  std::string text = "a,b\n";
  for (int row = 0; row < 4; ++row) text += fmt::format("u{},\"two\nlines\"\n", row);
  text += "u,\"start\n";
  for (int row = 0; row < 1000; ++row) text += fmt::format("u{0},t{0}\n", row);
  CHECK_FAILS(read(text + "v,end\"\n", two_modes()), DataError, "in.csv:10:", "quote");
}

BOOST_AUTO_TEST_CASE(a_quoted_field_reads_the_same_across_the_end_of_a_block) {
  constexpr Count kBlock = Count{4} << 20U;
  const std::string row = "p,q,r,\"C:\\\"\"\nred,green,blue,x\"\n";
  const InputOptions options{.table = {.has_quoting = true}, .columns = {.modes = {"a", "d"}}};
  const std::string filler = fmt::format("f,f,{},f\n", std::string(1000, 'f'));
  const std::string wanted = cells_of("a,b,c,d\n" + filler + row, options);
  for (Count inside = 8; inside < row.size(); inside += 2) {
    std::string text = "a,b,c,d\n";
    while (text.size() + 2 * filler.size() < kBlock) text += filler;
    text += fmt::format("f,f,{},f\n", std::string(kBlock - inside - text.size() - 7, 'f'));
    const std::string cells = cells_of(text + row, options);
    BOOST_CHECK_EQUAL(cells.substr(cells.find(' ')), wanted.substr(wanted.find(' ')));
  }
}

BOOST_AUTO_TEST_CASE(a_scientific_format_is_named) {
  CHECK_FAILS(read(std::string("CDF\1\0\0\0\0\0\0\0\n", 12), {}, "in.nc"), DataError, "NetCDF");
}

BOOST_AUTO_TEST_CASE(a_time_falls_in_the_period_that_its_text_shows) {
  CHECK_FAILS(binned("x,2024030114\n", TimeUnit::year), DataError, "`time-format");
  CHECK_FAILS(binned("x,2024030101\nx,2024030124\n", TimeUnit::day), DataError, "`time-format");
  BOOST_CHECK_EQUAL(binned("x,2024-12-31T23:59:59.9999999\n", TimeUnit::year), "x,2024,1");
  const std::string winter = "x,2024-03-01T00:30+01:00\n";
  BOOST_CHECK_EQUAL(binned(winter, TimeUnit::month), "x,2024-03,1");
  BOOST_CHECK_EQUAL(binned(winter, TimeUnit::month, "UTC"), "x,2024-02,1");
  BOOST_CHECK_EQUAL(binned(winter + "x,2024-07-01T00:30+02:00\n", TimeUnit::month),
                    "x,2024-03,1 x,2024-07,1");
  // No one clock shows both of these.
  BOOST_CHECK_EQUAL(binned(winter + "x,2024-03-01T00:30+09:00\n", TimeUnit::month), "x,2024-02,2");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
