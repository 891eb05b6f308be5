#include <fmt/format.h>

#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(json_lines_test, Files)

BOOST_AUTO_TEST_CASE(saved_forms_give_the_same_table) {
  const std::string ada = R"({"user":"ada","item":7,"tag":"café"})";
  const std::string bob = R"({"user":"bob","item":8,"tag":"sea"})";
  for (const std::string& text :
       {fmt::format("{}\n{}", ada, bob), fmt::format("\xEF\xBB\xBF{}\r\n\r\n{}\r\n", ada, bob),
        R"( { "tag": "caf\u00e9", "item": "7", "user": " ada" })"
        "\n" +
            bob,
        fmt::format("{}\n{}", ada, bob) + "\n"
                                          R"({"user":"c\"NaN","item":NaN,"tag":null})"}) {
    for (const char* name : {"in.jsonl", "in.ndjson.gz", "in.txt"})
      BOOST_CHECK_EQUAL(cells_of(text, {}, name), "ada,7,café,1 bob,8,sea,1");
  }
}

BOOST_AUTO_TEST_CASE(nested_keys_lists_and_numbers_are_columns) {
  const std::string text =
      R"({"who":{"id":9007199254740993},"tags":["a,b","c"],"n":1.5e1,"at":"2024-03-01T10:00:00Z"})"
      "\n"
      R"({"who":{"id":2},"tags":[],"n":2,"at":"2024-04-01T10:00:00Z","unused":[{"x":1}]})";
  BOOST_CHECK_EQUAL(cells_of(text, {.columns = {.modes = {"who.id", "tags"}, .values = {"n"}}}),
                    R"(9007199254740993,"a,b",15 9007199254740993,c,15)");
  BOOST_CHECK_EQUAL(
      cells_of(text, {.columns = {.modes = {"n"}, .bins = {{"at", TimeUnit::month}}}}),
      "2,2024-04,1 15,2024-03,1");
}

BOOST_AUTO_TEST_CASE(an_id_of_any_length_keeps_its_digits) {
  BOOST_CHECK_EQUAL(
      cells_of(R"({"user":123456789012345678901234,"item":18446744073709551615,"tag":"NaN"})"),
      "123456789012345678901234,18446744073709551615,NaN,1");
}

BOOST_AUTO_TEST_CASE(a_number_has_a_decimal_point_whatever_texts_have) {
  const std::string text = R"({"s":"a","p":"1,50 €","w":1.234,"x":-2.5e-7,"unused":Infinity})";
  for (const auto mark : {std::optional<char>(), std::optional(',')})
    BOOST_CHECK_EQUAL(
        cells_of(text,
                 {.columns = {.modes = {"s"}, .values = {"p", "w", "x"}, .decimal_mark = mark}}),
        "a,p,1.5 a,w,1.234 a,x,-2.5e-07");
}

BOOST_AUTO_TEST_CASE(the_words_of_a_list_are_those_of_its_items) {
  BOOST_CHECK_EQUAL(cells_of(R"({"u":"a","t":["sea\nsky","\"ship\""]})",
                             {.columns = {.modes = {"u"}, .words = {"t"}}}),
                    "a,sea,1 a,ship,1 a,sky,1");
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_named) {
  const std::string good = R"({"user":"ada","item":"p","tag":"sea"})"
                           "\n";
  for (const char* bad : {R"({"user":"bob","item":"p","tag":"se)", "bob,p,sea", "[1, 2]",
                          R"({"user":"bob","item":"p","tag":"a"}{"user":"cy"})",
                          R"({"user":"bob","item":"p","tag":"a","tag":"b"})"})
    CHECK_FAILS(read(good + bad, {}, "in.jsonl"), DataError, "in.jsonl:2:");
  CHECK_FAILS(read("# exported\n" + good, {}, "in.jsonl"), DataError, "in.jsonl:1:", "JSON Lines");
  CHECK_FAILS(read("[\n" + good + "]", {}, "in.json"), DataError, "JSON Lines");
}

BOOST_AUTO_TEST_CASE(a_long_file_keeps_each_row) {
  std::string text;
  for (int row = 0; row < 120'000; ++row)
    text += fmt::format(R"({{"user":"user {}","item":{},"tag":"tag {}"}})"
                        "\n",
                        row % 97, row, row % 13);
  BOOST_CHECK(read(text, {}, "in.jsonl").value.shape() == (Shape{97, 120'000, 13}));
  CHECK_FAILS(read(text + "{", {}, "in.jsonl"), DataError, "in.jsonl:120001:");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
