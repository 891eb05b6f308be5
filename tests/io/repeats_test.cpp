#include <fmt/format.h>

#include "cubesvd/io/read.hpp"
#include "cubesvd/model/model.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(repeats_test, Files)

BOOST_AUTO_TEST_CASE(a_cell_holds_its_number_of_rows) {
  std::string events = "area,kind,when\nsouth,fraud,2021-03-01 11:00\n";
  for (int minute = 1; minute <= 9; ++minute)
    events += fmt::format("north,theft,2021-03-01 10:0{}\n", minute);
  InputOptions options{
      .columns = {.modes = {"area", "kind", "when"}, .bins = {{"when", TimeUnit::day}}}};
  BOOST_CHECK(each_near(read(events, options).value.values(), {9, 1}, 0));
  BOOST_CHECK(
      each_near(read(events, {.columns = {.modes = {"area", "kind"}}}).value.values(), {9, 1}, 0));
  options.weight = Weight::binary;
  BOOST_CHECK(each_near(read(events, options).value.values(), {1, 1}, 0));
  options.aggregate = Repeats::mean;
  CHECK_FAILS(read(events, options), InvalidArgument, "needs `value`");

  const InputOptions words{.columns = {.modes = {"doc"}, .words = {"text"}}};
  BOOST_CHECK(each_near(read("doc,text\n1,ship\n1,ship\n", words).value.values(), {2}, 0));
  const InputOptions lists{.columns = {.modes = {"item"}, .lists = {{"tags", "|"}}}};
  BOOST_CHECK(each_near(read("item,tags\np,sea|Sea|sea\np,sea\n", lists).value.values(), {2}, 0));
}

BOOST_AUTO_TEST_CASE(taggings_stay_0_or_1) {
  const char* rows = "user,photo,tag,time\nu,p,sea,2024-01-01\nu,p,Sea,2024-01-02\n";
  for (const InputOptions& options :
       {InputOptions{}, InputOptions{.columns = {.modes = {"tag", "photo", "user"}}},
        InputOptions{.columns = {.bins = {{"", TimeUnit::month}}}}})
    BOOST_CHECK(each_near(read(rows, options).value.values(), {1}, 0));
  BOOST_CHECK(
      each_near(read(rows, {.columns = {.modes = {"user", "tag"}}}).value.values(), {2}, 0));
  BOOST_CHECK(each_near(read(rows, {.aggregate = Repeats::sum}).value.values(), {2}, 0));
}

BOOST_AUTO_TEST_CASE(readings_with_gaps_are_averaged) {
  const char* table = "station,day,pm\na,1,8\na,1,10\na,1,12\nb,1,10\nb,1,NA\nb,1,NA\n";
  InputOptions options{.columns = {.modes = {"station", "day"}, .values = {"pm"}},
                       .missing = Missing::ignore};
  BOOST_CHECK(each_near(read(table, options).value.values(), {10, 10}, 0));
  options.aggregate = Repeats::sum;
  BOOST_CHECK(each_near(read(table, options).value.values(), {30, 10}, 0));

  // The mean is of all lines, and not of the files' means.
  const Strings shards{write("a.tns", "1 1 1\n1 1 2\n2 2 5\n"), write("b.tns", "1 1 6\n")};
  BOOST_CHECK(
      each_near(read_dataset(shards, {.missing = Missing::ignore}).value.values(), {3, 5}, 0));
  BOOST_CHECK(
      each_near(read_dataset(shards, {.aggregate = Repeats::mean}).value.values(), {3, 5}, 0));
  BOOST_CHECK(each_near(read_dataset(shards).value.values(), {9, 5}, 0));
}

BOOST_AUTO_TEST_CASE(a_fold_in_merges_as_the_model_did) {
  const auto new_row_over_old = [&](const std::string& rows, const InputOptions& options,
                                    const std::string& more) {
    save_model(decompose(read(rows, options).value, {.ranks = {1}}).value, path("m.npz"));
    const Model model = fold_in(load_model(path("m.npz")), write("more.csv", more)).value;
    return model.factor(0)(1, 0) / model.factor(0)(0, 0);
  };
  BOOST_CHECK(near(
      new_row_over_old("a,b\nx,p\n", {.columns = {.modes = {"a", "b"}}}, "a,b\ny,p\ny,p\ny,p\n"),
      3));
  BOOST_CHECK(near(new_row_over_old("a,b,v\nx,p,1\n",
                                    {.columns = {.modes = {"a", "b"}, .values = {"v"}},
                                     .aggregate = Repeats::mean},
                                    "a,b,v\ny,p,2\ny,p,6\n"),
                   4));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
