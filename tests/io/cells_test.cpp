#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cubesvd/io/read.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct CellFiles : Files {
  [[nodiscard]] Strings tags_of(const std::string& cell, const std::string& separator) const {
    return read("user\titem\ttag\nu\tp\t" + cell + '\n',
                {.columns = {.lists = {{"tag", separator}}}})
        .value.modes()[2]
        .labels();
  }
  [[nodiscard]] Strings words_of(const std::string& text, const WordRules& rules = {}) const {
    return read("doc\ttext\n1\t" + text + '\n',
                {.columns = {.modes = {"doc"}, .words = {"text"}, .word_rules = rules}})
        .value.modes()[1]
        .labels();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(cells_test, CellFiles)

BOOST_AUTO_TEST_CASE(brackets_around_a_list_are_no_part_of_a_label) {
  const Strings clean{"hip hop", "sql"};
  for (const auto& [cell, separator] :
       std::vector<std::pair<std::string, std::string>>{{"<sql><hip hop>", "><"},
                                                        {R"(["sql", "hip hop"])", "json"},
                                                        {R"(["sql", "hip\u0020hop", null])", ","},
                                                        {"['sql', 'hip hop']", ","},
                                                        {"['sql' 'hip hop']", " "},
                                                        {"('sql', 'hip hop')", ","},
                                                        {R"({sql,"hip hop",NULL})", ","},
                                                        {"[sql|hip hop]", "|"},
                                                        {"['sql' 'hip\\x20hop']", "json"},
                                                        {R"(c("sql", "hip hop"))", ","}}) {
    BOOST_TEST_INFO(cell);
    BOOST_CHECK(tags_of(cell, separator) == clean);
  }
  BOOST_CHECK(tags_of(R"({"a,b","c\"d"})", ",") == (Strings{"a,b", "c\"d"}));
  BOOST_CHECK(tags_of("[a]|[b]", "|") == (Strings{"[a]", "[b]"}));
  BOOST_CHECK(tags_of("[REC]", "|") == Strings{"[REC]"});
  CHECK_FAILS(tags_of(R"([{"id": 1, "name": "a"}])", ","), DataError, "flat list");
  BOOST_CHECK(tags_of("(untitled)", "|") == Strings{"(untitled)"});
  BOOST_CHECK(tags_of("[rock 'n roll, 'tis]", ",") == (Strings{"'tis", "rock 'n roll"}));
  CHECK_FAILS(tags_of("sql, joins", "json"), DataError, "in.csv:2:", "JSON array");
  CHECK_FAILS(tags_of("{{a,b},{c,d}}", ","), DataError, "in.csv:2:", "flat list");
}

BOOST_AUTO_TEST_CASE(cells_that_can_only_be_lists_need_no_option) {
  const Dataset clean = read("user,item,tags\nu,p,sql\nu,p,joins\nv,p,sql\n").value;
  for (const char* rows : {"u;p;<sql><joins>\nv;p;<sql>\n",
                           "u;p;[\"sql\", \"joins\"]\nv;p;[\"sql\"]\nw;p;[]\nx;p;null\n",
                           "u;p;['sql', 'joins']\nv;p;['sql']\n"}) {
    const auto [data, report] = read(std::string("user;item;tags\n") + rows);
    BOOST_CHECK_MESSAGE(data == clean && mentions(report.notices, {"holds lists"}), rows);
  }
  const Strings files{write("a.csv", "user,item,tags\nu,p,<sql>\n"),
                      write("b.csv", "user,item,tags\nu,p,<sql><joins>\n")};
  CHECK_FAILS(read_dataset(files), DataError, "b.csv", "`list`");
  BOOST_CHECK(read("user;item;tags\nu;p;[unknown]\nv;p;<3>\n").value.modes()[2].labels() ==
              (Strings{"<3>", "[unknown]"}));
}

BOOST_AUTO_TEST_CASE(a_language_goes_by_name_or_code) {
  for (const char* name : {"en", "eng", "English", "en-GB", "en_US"})
    BOOST_CHECK(words_of("the ship", {name}) == Strings{"ship"});
  for (const char* name : {"de", "deu", "ger", "German"})
    BOOST_CHECK(words_of("das Schiff", {name}) == Strings{"Schiff"});
  CHECK_FAILS(words_of("le bateau", {"fr"}), InvalidArgument, "french", "`stop-words");
  CHECK_FAILS(words_of("x", {"zz"}), InvalidArgument, "no language");
  BOOST_CHECK_EQUAL(words_of("bateau bateaux", {"fr", true}).size(), 1);
}

BOOST_AUTO_TEST_CASE(words_of_any_script) {
  BOOST_CHECK(words_of("C++ and C# and C; page#top, 1+2") ==
              (Strings{"1", "2", "C", "C#", "C++", "page", "top"}));
  BOOST_CHECK(mentions(fmt::format("|{}|", fmt::join(words_of("我喜欢音乐和电影"), "|")),
                       {"|喜欢|", "|音乐|", "|电影|"}));
  BOOST_CHECK_GT(words_of("私は映画が好きです").size(), 3);
  BOOST_CHECK_GT(words_of("ฉันชอบดนตรี").size(), 1);
  BOOST_CHECK_EQUAL(words_of("किताब पुस्तकालय").size(), 2);
  BOOST_CHECK_EQUAL(words_of("\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645").size(), 1);
}

BOOST_AUTO_TEST_CASE(endless_accents_are_refused) {
  std::string label = "e";
  for (int i = 0; i < 2000; ++i) label += "\u0301\u0316";
  CHECK_FAILS(tags_of(label, "|"), LimitExceeded, "1000 accents");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
