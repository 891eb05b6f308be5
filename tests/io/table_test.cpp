#include <fmt/format.h>

#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/csv.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

constexpr const char* kClean = "user,item,tag\nada,p1,café\nbob,p2,old town\nbob,p1,1900\n";

InputOptions valued() { return {.columns = {.modes = {"a", "b"}, .values = {"v"}}}; }

}  // namespace

BOOST_FIXTURE_TEST_SUITE(table_test, Files)

BOOST_AUTO_TEST_CASE(saved_forms_give_the_clean_data) {
  const Dataset clean = read(kClean).value;
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long texts are wrapped.
  for (const char* text : {
           "user;item;tag\nada;p1;café\nbob;p2;old town\nbob;p1;1900",
           "user\titem\ttag\r\nada\tp1\tcafé\r\nbob\tp2\told town\r\nbob\tp1\t1900\r\n",
           "user|item|tag\rada|p1|café\rbob|p2|old town\rbob|p1|1900\r",
           "user::item::tag\nada::p1::café\nbob::p2::old town\nbob::p1::1900\n",
           "user  item tag\n ada p1 café \nbob p2 \"old town\"\nbob p1 1900\n",
           "\xEF\xBB\xBF\"user\",\"item\",\"tag\"\n\"ada\",\"p1\",\"café\"\n\"bob\", \"p2\" ,\"old "
           "town\"\nbob,p1,1900\n",
           "sep=;\nuser;item;tag\nada;p1;café\nbob;p2;old town\nbob;p1;1900\n",
           "Tags by user and tag\n\"Export, 2024,,\n,,\nuser,item,tag\nada,p1,café\nbob,p2,old "
           "town\nbob,p1,1900\n",
           "\nuser,item,tag\n\nada,p1,café\n,,\n \nbob,p2,old town\nbob,p1,1900\n,,\n\n",
           "user,item,tag,\nada,p1,café,\nbob,p2,old town\nbob,p1,1900,,\n",
           " user , item , tag \n ada , p1 , cafe\u0301\u00a0\nbob,\tp2,old town\nbob,p1,1900\n",
           ",tag,time,item,user\n0,1900,5,p1,bob\n1,café,6,p1,ada\n2,old town,7,p2,bob\n",
           "user,item,tag\nada,p1,café\nuser,item,tag\nbob,p2,old town\nbob,p1,1900\nbob,p1,1900\n",
       }) {
    BOOST_CHECK_MESSAGE(read(text).value == clean, text);
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
  BOOST_CHECK(read(kClean, {}, "in.csv.gz").value == clean);
}

BOOST_AUTO_TEST_CASE(columns_go_by_name_in_any_case_or_by_number) {
  const auto clean = read(kClean).value.tensor();
  const std::string rows = "x,café,p1,ada\ny,old town,p2,bob\n,1900,p1,bob\n";
  const std::string titled = "Report,2024,,\nNote,TAG,Item,User\n" + rows;
  BOOST_CHECK(read(titled, {.columns = {.modes = {"user", "ITEM", "tag"}}}).value.tensor() ==
              clean);
  InputOptions numbered{.columns = {.modes = {"4", "3", "2"}}};
  CHECK_FAILS(read(rows, numbered), InvalidArgument, "`header` or `no-header`");
  numbered.table.has_header = true;
  BOOST_CHECK(read(titled, numbered).value.tensor() == clean);
  numbered.table.has_header = false;
  BOOST_CHECK(read(rows, numbered).value.tensor() == clean);
  CHECK_FAILS(read("a,b,c\n1,2,3\n"), DataError, "\"a\", \"b\", \"c\"", "`columns");
  CHECK_FAILS(read(titled, {.columns = {.modes = {"user", "colour"}}}), InvalidArgument,
              "no column \"colour\"", "\"Note\"");
  CHECK_FAILS(read("a,a,b\n1,2,3\n", {.columns = {.modes = {"a", "b"}}}), InvalidArgument,
              "more than one");
}

BOOST_AUTO_TEST_CASE(quotes) {
  const auto tags = [&](const std::string& rows, const InputOptions& options = {}) {
    return read("user,item,tag\n" + rows, options).value.modes()[2].labels();
  };
  BOOST_CHECK(tags("u,i,\"a,b\"\nu,i,\"c\r\nd\"\nu,i,\"e \"\"f\"\"\"\n") ==
              (Strings{"a,b", "c\nd", "e \"f\""}));
  BOOST_CHECK(tags("u,i,12\" single\nu,i,\"Weird Al\" Yankovic\n") ==
              (Strings{"\"Weird Al\" Yankovic", "12\" single"}));
  CHECK_FAILS(tags("u,i,\"a\nb\"\nu,i,\"open\nu,i,c\n"), DataError, "in.csv:4:", "never closed");
  BOOST_CHECK(tags("u,i,\"open\nu,i,c\n", {.table = {.has_quoting = false}}) ==
              (Strings{"\"open", "c"}));
  BOOST_CHECK(tags(R"(u,i,"12\" single"
u,i,"7\""
u,i,"C:\dir\"
"u",i,"\"a\", b"
)") == (Strings{"\"a\", b", "12\" single", "7\"", "C:\\dir\\"}));
}

BOOST_AUTO_TEST_CASE(stray_quotes_swallow_no_rows) {
  const char* text =
      "user\titem\ttag\nu\ti\t\"heroes\nv\ti\trock\n\nw\tj\tvinyl 12\"\nx\tj\t\"folk\"\n";
  CHECK_FAILS(read(text), DataError, "in.csv:2:", "`no-quoting`", "`quoting`");
  BOOST_CHECK_EQUAL(read(text, {.table = {.has_quoting = false}}).value.values().size(), 4);
  BOOST_CHECK_EQUAL(read(text, {.table = {.has_quoting = true}}).value.values().size(), 2);
  // It takes many other fields over several lines to show that the quotes are meant.
  std::string texts = "user,item,tag\nu,i,\"a\nb,c,d\"\nv,i,\"e\nf\"\n";
  CHECK_FAILS(read(texts), DataError, "in.csv:2:", "`quoting`");
  for (const char* user : {"w", "x", "y"}) texts += fmt::format("{},i,\"e\nf\"\n", user);
  BOOST_CHECK(mentions(read(texts).report.notices, {"in.csv:2", "look like rows"}));
}

BOOST_AUTO_TEST_CASE(row_names_of_r_are_no_column) {
  const Dataset clean = read(kClean).value;
  for (const char mark : {' ', '\t', ','}) {
    std::string text =
        "\"user\"|\"item\"|\"tag\"\n\"1\"|\"ada\"|\"p1\"|\"café\"\n\"7\"|\"bob\"|\"p2\"|\"old "
        "town\"\n\"3\"|\"bob\"|\"p1\"|\"1900\"\n";
    std::ranges::replace(text, '|', mark);
    BOOST_CHECK(read(text).value == clean);
    BOOST_CHECK(
        read(text, {.table = {.has_header = true}, .columns = {.modes = {"2", "3", "4"}}}).value ==
        clean);
  }
  BOOST_CHECK(
      read("user\titem\ttag\n1\tada\tp1\tcafé\n2\tbob\tp2\told town\n3\tbob\tp1\t1900\n").value ==
      clean);
  BOOST_CHECK_EQUAL(read("\"user\" \"item\" \"tag\"\n\"1\" \"u\" \"i\" \"12\\\" single\"\n")
                        .value.modes()[2]
                        .label(0),
                    "12\" single");
  CHECK_FAILS(read("\"a\",\"b\",\"v\"\n\"x\",\"y\",3,5\n", valued()), DataError, "4 fields");
  CHECK_FAILS(read("\"a\",\"b\",\"v\"\n1,Smith, John,3\n", valued()), DataError, "4 fields");
  CHECK_FAILS(read("a,b,v\n1,y,1,5\n2,z,2,5\n", valued()), DataError, "in.csv:2:", "4 fields");
}

BOOST_AUTO_TEST_CASE(further_columns_of_taggings_are_passed_over_unless_in_doubt) {
  for (const auto& [header, item] : {std::pair{"item,colour", "x"},
                                     {"gene,remarks", "x"},
                                     {"id,picture", "y"},
                                     {"title,movieId", "y"},
                                     {"rating,thing", "y"}}) {
    const auto [data, report] = read(fmt::format("user,{},tag\nu,x,y,t\n", header));
    BOOST_CHECK_MESSAGE(data.modes()[1].label(0) == item && mentions(report.notices, {"not used"}),
                        header);
  }
  for (const char* header :
       {"artist,album", "id,colour", "remarks,notes", "id,comment_id", "id,comment"})
    CHECK_FAILS(read(fmt::format("user,{},tag\nu,x,y,t\n", header)), DataError, "`columns");
}

BOOST_AUTO_TEST_CASE(many_files_get_one_total) {
  Strings days;
  for (int day = 0; day < 30; ++day)
    days.push_back(write(fmt::format("{}.csv", day),
                         fmt::format("A title\nuser,item,tag\nu,{},t\n,p,t\n", day)));
  const Strings notices = read_dataset(days).report.notices;
  BOOST_CHECK(mentions(notices, {"0.csv:4 and later", "30 rows with an empty label"}));
  BOOST_CHECK(mentions(notices, {"30 files"}));
  BOOST_CHECK_EQUAL(notices.size(), 5);
}

BOOST_AUTO_TEST_CASE(the_guard_of_a_formula_is_taken_off_again) {
  const Dataset data = read("user,item,tag\n@ada,=1,+1 fav\n@ada,'=1,-ish\nbob,''=1,'tis\n").value;
  BOOST_CHECK(data.modes()[1].labels() == (Strings{"''=1", "'=1", "=1"}));
  std::string text;
  write_dataset([&](std::string_view piece) { text += piece; }, data, Format::table);
  BOOST_CHECK(mentions(text, {"\"'@ada\",\"'=1\",\"'+1 fav\"", "\"''=1\""}));
  BOOST_CHECK(read(text).value == data);
  BOOST_CHECK_EQUAL(
      read("\"user\",\"item\",\"tag\"\n\"u\",\"=1\",\"t\"\n\"u\",\"'=1\",\"t\"\n").value.shape()[1],
      2);
}

BOOST_AUTO_TEST_CASE(no_row_is_lost_in_silence) {
  const auto [data, report] = read("A title\nuser,item,tag\nu,i,a\nu,,b\n,i,c\n");
  BOOST_CHECK_EQUAL(data.values().size(), 1);
  BOOST_CHECK(mentions(report.notices, {"in.csv:4", "2 rows with an empty label"}));
  BOOST_CHECK(mentions(report.notices, {"1 line above the header"}));
  CHECK_FAILS(read("user,item,tag\nu,i,a\nu,i,b,c\n"), DataError, "in.csv:3:", "4 fields",
              "quotes");
  CHECK_FAILS(read("user,item,tag,time\nu,i,a,1\nu,b,2\n"), DataError, "in.csv:3:", "3 fields");
  CHECK_FAILS(read("user,item,tag\n"), DataError, "no row");
  CHECK_FAILS(read(""), DataError, "empty");
  const InputOptions numbered{.table = {.has_header = false}, .columns = {.modes = {"1", "2"}}};
  CHECK_FAILS(read("a;b,c\nd;e,f\n", numbered), DataError, "`delimiter");
}

BOOST_AUTO_TEST_CASE(odd_labels_are_text) {
  const Dataset data = read(
                           "user,item,tag\nu,p,null\nu,p,NA\nu,p,nan\nu,p,1900\nu,p,01900\nu,p,\"a,"
                           "b\"\nu,p,=1+1\nu,p,<b>x</b>\n")
                           .value;
  BOOST_CHECK_EQUAL(data.shape()[2], 8);
  BOOST_CHECK_EQUAL(csv_field("=1+1"), "\"'=1+1\"");
  BOOST_CHECK_EQUAL(csv_field("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
  BOOST_CHECK_EQUAL(csv_field("-1+1"), "\"'-1+1\"");
  BOOST_CHECK_EQUAL(csv_field("-1.5"), "-1.5");
}

BOOST_AUTO_TEST_CASE(only_tags_lose_their_case) {
  const char* text = "user,item,tag\nAda,P,Jazz\nada,p,jazz\n";
  BOOST_CHECK(read(text).value.shape() == (Shape{2, 2, 1}));
  BOOST_CHECK(read(text, {.columns = {.keep_case = true}}).value.shape() == (Shape{2, 2, 2}));
}

BOOST_AUTO_TEST_CASE(values_in_each_notation) {
  for (const char* text :
       {"a,b,v\nx,y,1234.5\nx,z,1.125\n", "a;b;v\nx;y;1234,5\nx;z;1,125\n",
        "a;b;v\nx;y;1.234,50\nx;z;1,125\n", "a;b;v\nx;y;1234.5\nx;z;1.125\n",
        "a,b,v\nx,y,\"1,234.5\"\nx,z,1125e-3\n", "a\tb\tv\nx\ty\t1234,5\nx\tz\t1,125\n",
        "a,b,v\nx,y,1000\nx,z,+1.125\nx,y,234.5\n"}) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK(each_near(read(text, valued()).value.values(), {1234.5, 1.125}, 0));
  }
}

BOOST_AUTO_TEST_CASE(typeset_values_are_their_numbers) {
  for (const char* text : {"\u22121234.5", "(1,234.5)", "1234.5-", "-1\u00a0234,5", "-1 234.5",
                           "-1'234.5", "\uff0d\uff11\uff12\uff13\uff14\uff0e\uff15"}) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK(each_near(read(fmt::format("a\tb\tv\nx\ty\t{}\n", text), valued()).value.values(),
                          {-1234.5}, 0));
  }
  BOOST_CHECK(each_near(read("a\tb\tv\nx\ty\t1,234.5\nx\tz\t12,000\n", valued()).value.values(),
                        {1234.5, 12'000}, 0));
  for (const char* text : {"10\u00b2", "1 2", "(-3)", "-", "3-4"})
    CHECK_FAILS(read(fmt::format("a\tb\tv\nx\ty\t{}\n", text), valued()), DataError,
                "not a finite number");
}

BOOST_AUTO_TEST_CASE(doubtful_values_are_errors) {
  for (const char* text :
       {"a;b;v\nx;y;1.234\n", "a,b,v\nx,y,\"1,234\"\n", "a;b;v\nx;y;1.234\nx;z;0,5\n"}) {
    CHECK_FAILS(read(text, valued()), DataError, "in.csv:2:", "`decimal");
  }
  InputOptions options = valued();
  CHECK_FAILS(read("a,b,v\nx,y,1\nx,z,\n", options), DataError, "in.csv:3:", "column \"v\"",
              "`missing");
  options.columns.decimal_mark = ',';
  options.missing = Missing::zero;
  BOOST_CHECK(each_near(read("a;b;v\nx;y;1.234\nx;z;NA\n", options).value.values(), {1234, 0}));
  CHECK_FAILS(read("a;b;v\nx;y;12 kg\n", options), DataError, "in.csv:2:", "\"12 kg\"");
  CHECK_FAILS(read("a;b;v\nx;y;1.5\n", options), DataError, "in.csv:2:", "\"1.5\"");
}

BOOST_AUTO_TEST_CASE(encodings) {
  const Dataset clean = read("user,item,tag\nu,i,é\n").value;
  const std::string latin = "user,item,tag\nu,i,\xE9\n";
  CHECK_FAILS(read(latin), DataError, "in.csv:2:", "`encoding");
  CHECK_FAILS(read(latin, {.encoding = "ascii"}), DataError, "in.csv:2:", "not ascii");
  CHECK_FAILS(read(latin, {.encoding = "runes"}), InvalidArgument, "runes");
  BOOST_CHECK(read(latin, {.encoding = "latin1"}).value == clean);
  std::string wide;
  for (const char c : latin) wide += {c, '\0'};
  BOOST_CHECK(read("\xFF\xFE" + wide).value == clean);
  CHECK_FAILS(read(wide), DataError, "in.csv:1:", "`encoding");
}

BOOST_AUTO_TEST_CASE(a_quoted_field_stays_whole_where_the_threads_parts_meet) {
  std::string plain;
  for (Count row = 0; row < 10'000; ++row) plain += "ada,p1,sea\n";
  const std::string first_line = "bob,p2,\"" + std::string(20'000, 'x') + "\\\"\"\n";
  const std::string file =
      write("in.csv", "user,item,tag\n" + plain + first_line + "cy,p3,sky\"\n" + plain);
  for (int threads = 1; threads <= 8; ++threads)
    BOOST_CHECK_EQUAL(
        read_dataset(file, {.table = {.has_quoting = true}}, {.threads = threads}).value.shape()[0],
        2);
}

BOOST_AUTO_TEST_CASE(threads_read_odd_rows_among_plain_ones_as_one_thread_does) {
  const auto with_odd_rows = [](std::string_view odd) {
    std::string text = "user,item,tag\n";
    for (Count row = 0; row < 40'000; ++row) {
      text += fmt::format("user-{},item-{},tag-{}\n", row % 97, row % 1009, row % 13);
      if (row % 9973 == 9972) text += odd;
    }
    return text;
  };
  for (const auto& [odd, more_users] :
       std::vector<std::pair<std::string, Count>>{{"\n,,\n", 0},
                                                  {"user,item,tag\n", 0},
                                                  {"\"say \"\"hi\"\"\",b,c\r\n", 1},
                                                  {"x,y,z,\n", 1},
                                                  {"x,\"two\nlines\",z\n", 1}}) {
    const std::string file = write("in.csv", with_odd_rows(odd));
    const Dataset alone = read_dataset(file, {}, {.threads = 1}).value;
    BOOST_CHECK_EQUAL(alone.modes()[0].size(), 97 + more_users);
    for (const int threads : {2, 7})
      BOOST_CHECK_MESSAGE(read_dataset(file, {}, {.threads = threads}).value == alone, odd);
  }
  const std::string faulty = write("in.csv", with_odd_rows("a,b,c,d\n"));
  CHECK_FAILS(read_dataset(faulty, {}, {.threads = 7}), DataError, "in.csv:9975");
}

BOOST_AUTO_TEST_CASE(rows_may_cross_windows) {
  std::string text = "user,item,tag\r\n";
  for (int i = 0; i < 50'000; ++i) text += fmt::format("{:50},\"a\r\nb\",\"{:>50}\"\r\n", i, i % 7);
  BOOST_CHECK(read(text).value.shape() == (Shape{50'000, 1, 7}));
  CHECK_FAILS(read(text + "short\r\n"), DataError, "in.csv:100002:");
  CHECK_FAILS(read("user,item,tag\nu,i,\"" + std::string(21 << 20, 'x')), LimitExceeded,
              "in.csv:2:", "16 MiB");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
