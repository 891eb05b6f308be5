#include <cmath>

#include "cubesvd/cubesvd.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

// Hands out the same batch twice, whatever the columns are wanted for.
class TypedTable final : public BatchSource {
 public:
  [[nodiscard]] std::string name() const override { return "frame"; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return names_; }
  [[nodiscard]] std::string where(Count row) const override {
    return "row " + std::to_string(row + 1);
  }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    if (++batches_ > 2) return {};
    const std::vector<Column> all{CategoryColumn{shops_, codes}, NumberColumn{ids_},
                                  TimeColumn{times_}, NumberColumn{units}, TextColumn{notes_}};
    ColumnBatch batch{4};
    for (const ColumnRequest& request : requests) batch.columns.push_back(all[request.position]);
    return batch;
  }

  std::vector<std::int32_t> codes{2, 0, -1, 2};
  Values units{1.234, 2, 3, 4};

 private:
  Strings names_{"shop", "id", "when", "units", "note"};
  std::vector<std::string_view> shops_{" north", "never used", "south|east"};
  Values ids_{7, 1e6, 99, 2.5};
  // The first days of 1970, which as bare numbers would be in doubt.
  Values times_{0, 90'000.5, 0, 86'400};
  std::vector<std::string_view> notes_{"1,5", " 2 ", "3", "4"};
  int batches_ = 0;
};

constexpr const char* kSameRows =
    "south|east,7,1970-01-01,1.234,\"1,5\"\nnorth,1000000,1970-01-02T01:00:00.500000,2,2\n"
    ",99,1970-01-01,3,3\nsouth|east,2.5,1970-01-02,4,4\n";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(batches_test, Files)

BOOST_AUTO_TEST_CASE(typed_columns_give_what_their_text_gives) {
  const std::string text = std::string("shop,id,when,units,note\n") + kSameRows + kSameRows;
  for (const ColumnOptions& columns :
       std::vector<ColumnOptions>{{.modes = {"shop", "id", "when"}, .values = {"units"}},
                                  {.modes = {"id"},
                                  .values = {"note"},
                                  .lists = {{"shop", "|"}},
                                  .bins = {{"when", TimeUnit::hour}}},
                                  {.modes = {"shop", "note"}, .time = "when"}}) {
    TypedTable table;
    const auto [data, report] = read_dataset(table, {.columns = columns});
    BOOST_CHECK(data == read(text, {.columns = columns}).value);
    BOOST_CHECK(mentions(report.notices, {"row 3", "skipped 2 rows"}));
    BOOST_CHECK(!data.modes()[0].find("never used") && !data.modes()[1].find("99"));
  }
}

BOOST_AUTO_TEST_CASE(a_number_is_never_guessed_at_again) {
  TypedTable table;
  const Dataset data =
      read_dataset(table,
                   {.columns = {.modes = {"shop", "id"}, .values = {"units"}, .decimal_mark = ','}})
          .value;
  BOOST_CHECK(near(data.values(), Values{4, 8, 2.468}));
}

BOOST_AUTO_TEST_CASE(bad_cells_and_bad_batches_are_errors) {
  const InputOptions options{.columns = {.modes = {"shop", "id"}, .values = {"units"}}};
  const auto read_with = [&](const Values& units, std::int32_t code) {
    TypedTable table;
    table.units = units;
    table.codes[0] = code;
    return read_dataset(table, options);
  };
  CHECK_FAILS(read_with({1, NAN, 3, 4}, 0), DataError, "row 2", "`missing=ignore`");
  CHECK_FAILS(read_with({1, 2, 3, INFINITY}, 0), DataError, "row 4", "not a finite number");
  CHECK_FAILS(read_with({1, 2, 3}, 0), InvalidArgument, "a cell per row");
  CHECK_FAILS(read_with({1, 2, 3, 4}, 3), InvalidArgument, "dictionary");
}

BOOST_AUTO_TEST_CASE(tasks_take_a_source_and_modes_by_name) {
  const Model model = decompose(read("id,shop,units\n7,north,2\n2.5,north,4\n",
                                     {.columns = {.modes = {"id", "shop"}, .values = {"units"}}})
                                    .value)
                          .value;
  TypedTable more;
  const Model grown = fold_in(model, more).value;
  BOOST_CHECK(grown.labels("Shop").labels() == (Strings{"north", "south|east"}));
  BOOST_CHECK_EQUAL(similar(grown, "shop", "north").results.at(0).label, "south|east");
  TypedTable cells;
  BOOST_CHECK(near(reconstruct_batch(grown, cells).value.cells.values[1], 4));
  BOOST_CHECK(mentions(json_of(reconstruct(grown, {"2.5", ":"}).value), {R"("modes":["shop"])"}));
}

BOOST_AUTO_TEST_CASE(a_place_is_right_past_the_first_batch) {
  std::string text = "a,b,v\n";
  for (int row = 0; row < 5000; ++row) text += "x,\"two\nlines\",1\n";
  CHECK_FAILS(read(text + "x,y,bad\n", {.columns = {.modes = {"a", "b"}, .values = {"v"}}}),
              DataError, "in.csv:10002:");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
