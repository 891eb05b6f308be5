#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(folders_test, Files)

BOOST_AUTO_TEST_CASE(part_files_are_one_table) {
  write("out/part-0.csv", "user,item,tag\nada,p,sea\n");
  write("out/part-1.csv.gz", "tag,user,item\nsky,bob,q\n");
  write("out/part-2.csv", "user,item,tag\n");
  write("out/part-3.csv", "");
  write("out/part-4.csv.gz", "");
  write("out/_SUCCESS", "");
  write("out/.part-0.csv.crc", "crc");
  write("out/_temporary/part-9.csv", "user,item,tag\nhalf,done,row\n");
  BOOST_CHECK_EQUAL(cells_in("out"), "ada,p,sea,1 bob,q,sky,1");
  write("plain/part-00000", "user\titem\ttag\nada\tp\tsea\n");
  write("plain/part-00001", R"({"user":"bob","item":"q","tag":"sky"})");
  BOOST_CHECK_EQUAL(cells_in("plain"), "ada,p,sea,1 bob,q,sky,1");
}

BOOST_AUTO_TEST_CASE(parts_must_write_their_ids_alike) {
  write("out/part-0.csv", "user,item,tag\n7,p,sea\n8,p,sea\n");
  write("out/part-1.csv", "user,item,tag\n7.0,q,sky\n,q,sky\n");
  CHECK_FAILS(cells_in("out"), DataError, "such as 7 in", "such as 7.0 in");
}

BOOST_AUTO_TEST_CASE(the_keys_of_folders_are_columns) {
  write("out/day=2024-01-31/shop=a%2Fb/part-0.csv", "sku,n\nx,1\n");
  write("out/day=2024-02-01/shop=c/part-0.csv", "sku,n\nx,2\n");
  write("out/day=2024-02-02/shop=__HIVE_DEFAULT_PARTITION__/part-0.csv", "sku,n\nx,4\n");
  BOOST_CHECK_EQUAL(cells_in("out", {.columns = {.modes = {"shop", "sku"},
                                                 .values = {"n"},
                                                 .bins = {{"day", TimeUnit::month}}}}),
                    "a/b,x,2024-01,1 c,x,2024-02,2");
}

BOOST_AUTO_TEST_CASE(a_folder_of_tables_is_never_read_as_documents) {
  write("sales/a.csv", "shop,sku\nnorth,tea\n");
  CHECK_FAILS(cells_in("sales"), DataError, "a.csv", "`columns=");
  write("sales/notes.txt", "Tea sold well this year.");
  CHECK_FAILS(cells_in("sales"), DataError, "notes.txt", "`format=documents`");
  BOOST_CHECK(mentions(cells_in("sales", {.format = Format::documents}), {"notes.txt"}));
  write("job/part-00000", "u1\ti1\tsea\nu2\ti2\tsky\n");
  write("job/part-00001", "u3\ti3\tsun\n");
  CHECK_FAILS(cells_in("job"), DataError, "part-00000", "`no-header`");
  write("lake/part-0.csv", "user,item,tag\nada,p,sea\n");
  write("lake/_delta_log/0.json", "{}");
  CHECK_FAILS(cells_in("lake"), DataError, "Delta");
}

BOOST_AUTO_TEST_CASE(line_n_of_a_list_names_label_n) {
  write("cells/matrix.mtx.gz",
        "%%MatrixMarket matrix coordinate integer general\n3 2 3\n1 1 5\n2 1 1\n3 2 7\n");
  const std::string features =
      write("cells/features.tsv.gz",
            "G1\talpha\tGene Expression\nG2\tbeta\tGene Expression\nG3\tgamma\tGene Expression\n");
  write("cells/barcodes.tsv.gz", "AAAC-1\nGGTT-1\n");
  BOOST_CHECK(read_dataset(path("cells")).value.shape() == (Shape{3, 2}));
  BOOST_CHECK_EQUAL(cells_in("cells"), "alpha,AAAC-1,5 beta,AAAC-1,1 gamma,GGTT-1,7");
  BOOST_CHECK_EQUAL(cells_in("cells/matrix.mtx.gz", {.names = {{"1", features}}}),
                    "alpha,1,5 beta,1,1 gamma,2,7");
  BOOST_CHECK_EQUAL(cells_in("cells", {.names = {{"2", write("cells.txt", "one\ntwo\n")}}}),
                    "alpha,one,5 beta,one,1 gamma,two,7");
  BOOST_CHECK_EQUAL(
      cells_in("cells/matrix.mtx.gz", {.names = {{"1", write("doses.txt", "1 mM\n2 mM\n5 mM\n")}}}),
      "1 mM,1,5 2 mM,1,1 5 mM,2,7");
  CHECK_FAILS(cells_in("cells/matrix.mtx.gz", {.names = {{"2", features}}}), DataError,
              "features.tsv");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
