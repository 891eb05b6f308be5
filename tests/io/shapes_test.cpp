#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cubesvd/base/error.hpp"
#include "cubesvd/io/read.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

InputOptions long_form(const Strings& modes) {
  return {.columns = {.modes = modes, .values = {"v"}}};
}

InputOptions text_form(const WordRules& rules = {}) {
  return {.columns = {.modes = {"doc", "text"}, .words = {"text"}, .word_rules = rules}};
}

Verdict is_same(const Dataset& actual, const Dataset& clean) {
  for (Mode mode = 0; mode < clean.modes().size(); ++mode) {
    if (actual.modes().at(mode).labels() != clean.modes()[mode].labels())
      return mentions(fmt::format("{}", fmt::join(actual.modes()[mode].labels(), "|")),
                      {"the clean labels"});
  }
  return actual.tensor() == clean.tensor();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(shapes_test, Files)

BOOST_AUTO_TEST_CASE(a_wide_table_is_its_long_form) {
  const char* wide = "step,mote,heat,light\n1,a,20,\n1,b,21,5\n";
  const std::string given = "step,mote,measure,v\n1,a,heat,20\n1,b,heat,21\n1,b,light,5\n";
  InputOptions options{.columns = {.modes = {"step", "mote"}, .values = {"heat", "light"}}};
  const InputOptions clean = long_form({"step", "mote", "measure"});
  CHECK_FAILS(read(wide, options), DataError, "in.csv:2:", "\"light\"", "`missing");
  options.missing = Missing::zero;
  BOOST_CHECK(is_same(read(wide, options).value, read(given + "1,a,light,0\n", clean).value));
  options.missing = Missing::ignore;
  BOOST_CHECK(is_same(read(wide, options).value, read(given, clean).value));
  BOOST_CHECK(read(wide, options).value.is_partial());
}

BOOST_AUTO_TEST_CASE(a_list_is_one_row_per_label) {
  BOOST_CHECK(
      read("user,item,tag\nu,i, a | b||a\nv,i,b\n", {.columns = {.lists = {{"tag", "|"}}}}).value ==
      read("user,item,tag\nu,i,a\nu,i,b\nv,i,b\n").value);
}

BOOST_AUTO_TEST_CASE(text_is_its_counted_words) {
  const auto clean = [&](const std::string& rows) {
    return read("doc,text,v\n" + rows, long_form({"doc", "text"})).value;
  };
  BOOST_CHECK(is_same(
      read("doc,text\n1,\"The camera's lens, and a camera!\"\n2,Isn’t lens\n", text_form()).value,
      clean("1,camera,2\n1,lens,1\n2,lens,1\n")));
  BOOST_CHECK(
      is_same(read("doc,text\n1,camera cameras Camera camera\n", text_form({.stems = true})).value,
              clean("1,camera,4\n")));
  BOOST_CHECK(is_same(
      read("doc,text\n1,Das Haus und die Häuser für ein Haus\n", text_form({"german", true})).value,
      clean("1,Haus,3\n")));
  CHECK_FAILS(read("doc,text\n1,a\n", text_form({"elvish", true})), InvalidArgument, "elvish",
              "german");
  BOOST_CHECK(mentions(read("doc,text\n1,lens\n2,the\n", text_form()).report.notices,
                       {"in.csv:3", "stop words"}));
}

BOOST_AUTO_TEST_CASE(a_folder_is_terms_by_documents) {
  write("docs/a.txt", "lens camera\r\ncamera");
  write("docs/more/b.txt", "\xEF\xBB\xBFlens");
  write("docs/.hidden", "\xFF");
  BOOST_CHECK(is_same(
      read_dataset(path("docs")).value,
      read("t,d,v\ncamera,a.txt,2\nlens,a.txt,1\nlens,more/b.txt,1\n", long_form({"t", "d"}))
          .value));
  write("docs/c.txt", "fine\ncaf\xE9");
  CHECK_FAILS(read_dataset(path("docs")), DataError, "c.txt:2:", "`encoding");
}

BOOST_AUTO_TEST_CASE(several_files_are_their_rows) {
  const Strings tables{write("a.csv", "user,item,tag\nu,i,a\n"),
                       write("b.csv.gz", "tag;item;user\nb;i;v\na;i;u\n")};
  BOOST_CHECK(read_dataset(tables).value == read("user,item,tag\nu,i,a\nv,i,b\n").value);
  const Strings shards{write("a.tns", "1 5 2\n"), write("b.tns", "3 5 1\n1 5 2\n")};
  BOOST_CHECK(read_dataset(shards).value == read("1 5 4\n3 5 1\n", {}, "c.tns").value);
  CHECK_FAILS(read_dataset(Strings{tables[0], shards[0]}), InvalidArgument, "one input");
  CHECK_FAILS(read_dataset(Strings{tables[0], write("c.csv", "user,film,tag\nu,i,a\n")}), DataError,
              "c.csv", "film");
}

BOOST_AUTO_TEST_CASE(times_become_periods) {
  const auto periods = [&](const std::string& rows, TimeUnit unit) {
    return read("a,time\n" + rows, {.columns = {.modes = {"a"}, .bins = {{"time", unit}}}})
        .value.modes()[1]
        .labels();
  };
  for (const char* rows :
       {"x,1262303999\nx,1262304000\nx,-1\n", "x,1262303999999\nx,1262304000000\nx,-1\n",
        "x,2009-12-31T23:59:59.9999999Z\nx,2010-01-01\nx,1969-12-31 23:30\n"}) {
    BOOST_TEST_INFO_SCOPE(rows);
    BOOST_CHECK(periods(rows, TimeUnit::hour) ==
                (Strings{"1969-12-31T23", "2009-12-31T23", "2010-01-01T00"}));
    BOOST_CHECK(periods(rows, TimeUnit::day) ==
                (Strings{"1969-12-31", "2009-12-31", "2010-01-01"}));
    BOOST_CHECK(periods(rows, TimeUnit::month) == (Strings{"1969-12", "2009-12", "2010-01"}));
    BOOST_CHECK(periods(rows, TimeUnit::year) == (Strings{"1969", "2009", "2010"}));
  }
  CHECK_FAILS(periods("x,01/02/2024\n", TimeUnit::day), DataError, "in.csv:2:", "`time-format");
  CHECK_FAILS(periods("x,20240102\n", TimeUnit::day), DataError, "`time-format");
  CHECK_FAILS(periods("x,45293.5\n", TimeUnit::day), DataError, "in.csv:2:", "spreadsheet");
}

BOOST_AUTO_TEST_CASE(names_show_and_lead_back) {
  const std::string names =
      write("names.dat", "id\tname\n1\tcaf\xE9\n2\tTwin\n3\tTwin\n9\tunused\n");
  const char* rows = "user,item,tag\nu,i,1\nu,i,2\nu,i,3\nu,i,4\n";
  const auto [data, report] = read(rows, {.names = {{"tag", names, "latin1"}}});
  const Vocabulary& tags = data.modes()[2];
  BOOST_CHECK(tags.all_shown() == (Strings{"café", "Twin (2)", "Twin (3)", "4"}));
  for (Index i = 0; i < tags.size(); ++i)
    BOOST_CHECK(tags.at(tags.shown(i)) == i && tags.at(tags.label(i)) == i);
  BOOST_CHECK(mentions(report.notices, {"no name for 1 label"}));
  CHECK_FAILS(read(rows, {.names = {{"tag", names}}}), DataError, "names.dat:2:", "`encoding=tag=");
  CHECK_FAILS(read(rows, {.names = {{"tag", write("n.csv", "1,a\n1,b\n")}}}), DataError, "n.csv:2",
              "both");
}

BOOST_AUTO_TEST_CASE(weights_and_standardising) {
  const char* rows = "doc,term,v\n1,a,3\n1,b,1\n2,a,-1\n";
  InputOptions options = long_form({"doc", "term"});
  const auto values = [&](Weight weight) {
    options.weight = weight;
    const Dataset data = read(rows, options).value;
    return Values(data.values().begin(), data.values().end());
  };
  BOOST_CHECK(near(values(Weight::binary), Values{1, 1, 1}));
  BOOST_CHECK(near(values(Weight::log), Values{std::log(4), std::log(2), -std::log(2)}));
  BOOST_CHECK(near(values(Weight::tfidf), Values{0, std::log(2), 0}));
  options.weight.reset();
  options.standardize = "term";
  BOOST_CHECK(near(read(rows, options).value.values(), Values{1, 1, -1, -1}));
  options.missing = Missing::ignore;
  BOOST_CHECK(near(read(rows, options).value.values(), Values{1, 0, -1}));
}

BOOST_AUTO_TEST_CASE(a_row_that_expands_too_far_is_refused) {
  std::string list;
  for (int i = 0; i < 300; ++i) list += fmt::format("{}|", i);
  CHECK_FAILS(read(fmt::format("user,item,tag\n{0},{0},{0}\n", list),
                   {.columns = {.lists = {{"user", "|"}, {"item", "|"}, {"tag", "|"}}}}),
              LimitExceeded, "in.csv:2:", "10000000");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
