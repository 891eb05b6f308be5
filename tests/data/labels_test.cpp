#include "cubesvd/data/dataset_builder.hpp"
#include "cubesvd/data/text.hpp"
#include "support/check.hpp"

namespace cubesvd::test {
namespace {

Vocabulary vocabulary_of(const Strings& labels, bool ignores_case = false) {
  DatasetBuilder builder({{"tag", ignores_case}, {"other"}}, Repeats::sum);
  for (const std::string& label : labels) builder.add({label, "x"});
  return std::move(builder).build().value.modes()[0];
}

}  // namespace

BOOST_AUTO_TEST_SUITE(labels_test)

BOOST_AUTO_TEST_CASE(labels_are_text_with_numbers_first) {
  BOOST_CHECK(vocabulary_of({"null", "1900", "NA", "10", "01900", "nan", "9", "-2.5"}).labels() ==
              (Strings{"-2.5", "9", "10", "01900", "1900", "NA", "nan", "null"}));
}

BOOST_AUTO_TEST_CASE(labels_are_trimmed_and_composed) {
  const Vocabulary labels = vocabulary_of({"cafe\u0301", " caf\u00e9\u00a0", "Caf\u00e9"});
  BOOST_CHECK(labels.labels() == (Strings{"Caf\u00e9", "caf\u00e9"}));
  BOOST_CHECK_EQUAL(labels.at("cafe\u0301 "), 1);
}

BOOST_AUTO_TEST_CASE(without_case_the_usual_spelling_is_shown) {
  const Vocabulary tags = vocabulary_of({"jazz", "Jazz", "Jazz", "ÉTÉ", "été"}, true);
  BOOST_CHECK(tags.labels() == (Strings{"Jazz", "été"}));
  BOOST_CHECK_EQUAL(tags.at("JAZZ"), 0);
}

BOOST_AUTO_TEST_CASE(a_slip_gets_a_suggestion) {
  const Vocabulary tags = vocabulary_of({"sunset", "sunrise", "harbour", "17"});
  CHECK_FAILS(tags.at("Sunest"), DataError, "no tag \"Sunest\" (did you mean \"sunset\"?)");
  BOOST_CHECK_EQUAL(tags.describe_unknown("zebra"), "there is no tag \"zebra\"");
  BOOST_CHECK_EQUAL(tags.describe_unknown("18"), "there is no tag \"18\"");
}

BOOST_AUTO_TEST_CASE(a_mode_goes_by_name_or_number) {
  const Vocabularies modes{{{"user"}, {}}, {{"Tag"}, {}}};
  BOOST_CHECK_EQUAL(find_mode(modes, "tag"), 1);
  BOOST_CHECK_EQUAL(find_mode(modes, "1"), 0);
  CHECK_FAILS(find_mode(modes, "3"), InvalidArgument, "user, Tag");
}

BOOST_AUTO_TEST_CASE(a_table_numbers_many_labels) {
  LabelTable table;
  for (Index i = 0; i < 5000; ++i) BOOST_REQUIRE_EQUAL(table.intern(std::to_string(i)), i);
  BOOST_CHECK_EQUAL(table.intern("4321"), 4321);
  BOOST_CHECK(!table.find("5000"));
}

BOOST_AUTO_TEST_CASE(control_characters_are_escaped) {
  BOOST_CHECK_EQUAL(printable("a\x1b[2J\n\u009b\xff\u00e9"), "a\\x1b[2J\\x0a\\u009b\\xff\u00e9");
  BOOST_CHECK_EQUAL(display_width("日本é"), 5);
}

BOOST_AUTO_TEST_CASE(repeated_rows_keep_their_latest_time) {
  DatasetBuilder builder({{"a"}, {"b"}}, Repeats::count_once);
  builder.add({"y", "x"}, 1, 7);
  builder.add({"x", "x"}, 1, 9);
  builder.add({"x", "x"}, 1, -3);
  CHECK_FAILS(builder.add({"x", " "}, 1, 0), InvalidArgument, "label for each mode");
  const Dataset data = std::move(builder).build().value;
  BOOST_CHECK(each_near(data.values(), {1, 1}));
  BOOST_CHECK(each_near(data.times(), {9, 7}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
