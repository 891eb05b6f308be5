#include "cubesvd/base/error.hpp"
#include "cubesvd/data/filters.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/read.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

struct Formats : Files {
  [[nodiscard]] Dataset tensor(const std::string& text) const {
    return as_sparse(read(text, {}, "in.tns").value);
  }
  [[nodiscard]] Dataset market(const std::string& text) const {
    return as_sparse(read("%%MatrixMarket matrix " + text, {}, "in.mtx").value);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tensor_formats_test, Formats)

BOOST_AUTO_TEST_CASE(sptensor_under_any_name) {
  BOOST_CHECK(tensor("sptensor\r\n3\r\n2 2 2\r\n2\r\n1 1 1 5\r\n2 2 2 1.5e0\r\n") ==
              tensor("1 1 1 5\n2 2 2 1.5\n"));
  CHECK_FAILS(tensor("sptensor\n2\n2 2\n9000000000000\n1 1 5\n"), DataError, "ends after 1 entry");
  CHECK_FAILS(tensor("sptensor\n2\n2 2\n1\n1 3 5\n"), DataError, "in.tns:5:", "outside");
  CHECK_FAILS(tensor("sptensor\n13\n"), DataError, "13 modes");
}

BOOST_AUTO_TEST_CASE(each_kind_of_matrix_market) {
  const Dataset symmetric = tensor("1 1 3\n1 2 4\n2 1 4\n");
  BOOST_CHECK(market("coordinate real general\n% note\n\n2 2 3\n1 1 3\n1 2 4\n2 1 4\n") ==
              symmetric);
  BOOST_CHECK(market("Coordinate Integer Symmetric\n2 2 2\n1 1 3\n2 1 4\n") == symmetric);
  BOOST_CHECK(market("array real symmetric\n2 2\n3\n4\n0\n") == symmetric);
  BOOST_CHECK(market("coordinate pattern symmetric\n2 2 2\n1 1\n2 1") ==
              tensor("1 1 1\n1 2 1\n2 1 1\n"));
  BOOST_CHECK(market("coordinate real skew-symmetric\n2 2 1\n2 1 4\n") ==
              tensor("1 2 -4\n2 1 4\n"));
  BOOST_CHECK(market("array real general\n2 2\n1\n2\n3\n4\n") ==
              tensor("1 1 1\n2 1 2\n1 2 3\n2 2 4\n"));
  CHECK_FAILS(market("coordinate complex general\n1 1 1\n1 1 1 1\n"), DataError, "complex");
  CHECK_FAILS(market("coordinate real general\n2 2 2\n1 1 1\n"), DataError, "header gives 2");
  CHECK_FAILS(market("array real general\n1000 1000\n1\n"), DataError, "1 of 1000000");
}

BOOST_AUTO_TEST_CASE(convert_comes_back_with_its_labels) {
  const std::string table = write("in.csv", "a,b,v\nx,p,0.1\ny,\"q,r\",-2\n");
  const Dataset clean =
      read_dataset(table, {.columns = {.modes = {"a", "b"}, .values = {"v"}}}).value;
  for (const char* name : {"out.tns", "out.tns.gz", "out.sptensor", "out.mtx", "out.npy"}) {
    BOOST_TEST_INFO_SCOPE(name);
    cli_text({"convert", table, "--columns", "a,b", "--value", "v", "-o", path(name)});
    const Dataset back =
        as_sparse(read_dataset(path(name), {.names = {{"2", path(name) + ".mode2.csv"}}}).value);
    BOOST_CHECK(back.tensor() == clean.tensor());
    BOOST_CHECK(back.modes()[1].all_shown() == clean.modes()[1].labels());
  }
  BOOST_CHECK_EQUAL(cli_text({"convert", path("out.mtx"), "--to", "csv", "-o", "-"}),
                    "mode1,mode2,value\n1,1,0.1\n2,2,-2\n");
  BOOST_CHECK(cli_fails({"convert", path("out.tns"), "-o", path("out.tns")}, 2, {"would be lost"}));
}

BOOST_AUTO_TEST_CASE(export_writes_arrays) {
  cli_text(
      {"decompose", write("in.tns", "1 1 3\n2 2 4\n3 2 0\n"), "--rank", "2", "-o", path("m.npz")});
  cli_text({"export", path("m.npz"), "--to", "npy", "-o", path("parts")});
  cli_text({"export", path("m.npz"), "--mode", "1", "-o", path("one.npy")});
  BOOST_CHECK(near(read_dataset(path("one.npy")).value.values(), Values{0, 1, 1, 0, 0, 0}));
  BOOST_CHECK(read_whole_file(path("parts/factor0.npy")) == read_whole_file(path("one.npy")));
  BOOST_CHECK(near(read_dataset(path("parts/core.npy")).value.values(), Values{4, 0, 0, 3}));
  BOOST_CHECK(cli_fails({"export", path("m.npz"), "-o", path("all.npy")}, 2, {"--mode"}));
}

BOOST_AUTO_TEST_CASE(a_header_gives_the_shape) {
  const Dataset clean =
      read("%%MatrixMarket matrix coordinate real general\n5 5 3\n1 1 1.0D+00\n3 4 2\n4 3 3\n", {},
           "in.mtx")
          .value;
  BOOST_CHECK(clean.shape() == (Shape{5, 5}));
  for (const char* header : {"sptensor\n2\n5 5\n3\n", "2\n5 5\n", "2 3\n5 5\n"}) {
    for (const char* name : {"in.tns", "piped"})
      BOOST_CHECK(read(std::string(header) + "1 1 1\n3 4 2\n4 3 3\n", {}, name).value == clean);
  }
  BOOST_CHECK(read("2\n5 5\n0 0 1\n2 3 2\n3 2 3\n", {}, "in.tns").value.tensor() == clean.tensor());
  for (const Format format :
       {Format::tns, Format::sptensor, Format::matrix_market, Format::npy, Format::table}) {
    std::string text;
    write_dataset([&](std::string_view piece) { text += piece; }, clean, format);
    InputOptions options{.format = format};
    if (format == Format::table)
      options.columns = {.modes = {"mode1", "mode2"}, .values = {"value"}};
    BOOST_CHECK(read(text, options).value.shape() == clean.shape());
  }
  CHECK_FAILS(read("2\n5 5\n0 1 1\n5 1 1\n", {}, "in.tns"), DataError, "one too many");
  CHECK_FAILS(read("2 2\n5 5\n1 1 1\n", {}, "in.tns"), DataError, "header gives 2");
  CHECK_FAILS(read("2\n5 2000000000\n1 1 1\n", {}, "in.tns"), LimitExceeded, "slices empty");
}

BOOST_AUTO_TEST_CASE(a_dense_toolbox_file_has_its_first_index_fastest) {
  const Dataset data = read("tensor\n2\n2 3\n1\n2\n3\n4\n5\n6\n", {}, "dense.tensor").value;
  BOOST_CHECK(data.shape() == (Shape{2, 3}));
  BOOST_CHECK(each_near(data.values(), {1, 3, 5, 2, 4, 6}, 0));
  CHECK_FAILS(read("tensor\n2\n2 3\n1\n2\n", {}, "dense.tensor"), DataError, "2 of 6 values");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
