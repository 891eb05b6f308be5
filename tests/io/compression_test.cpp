#include <fmt/format.h>

#include "cubesvd/io/output_file.hpp"
#include "cubesvd/io/read.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(compression_test, Files)

BOOST_AUTO_TEST_CASE(each_compression_is_read_whole_or_refused) {
  std::string first = "user,item,tag\n";
  for (int i = 0; i < 40'000; ++i)
    first += fmt::format("u{},p{},t{}\n", i % 97, i * 7919 % 10'007, i % 13);
  const std::string second = "zed,p1,last\n";
  const Dataset clean = read(first + second).value;
  for (const auto& [tool, name] : {std::pair{"gzip", "in.csv.gz"},
                                   {"bzip2", "in.csv.bz2"},
                                   {"xz", "in.csv.xz"},
                                   {"zstd", "in.csv.zst"}}) {
    BOOST_TEST_INFO_SCOPE(tool);
    const auto packed = [&, program = tool](const std::string& text) {
      return app::Process({program, "-c"}, {}, write("plain", text)).wait().out;
    };
    const auto read_packed = [&, file = name](const std::string& bytes) {
      std::filesystem::rename(write("packed", bytes), path(file));
      return read_dataset(path(file)).value;
    };
    const std::string start = packed(first);
    const std::string end = packed(second);
    BOOST_CHECK(read_packed(start + end) == clean);
    BOOST_CHECK(read_packed(start + end + std::string(512, '\0')) == clean);
    CHECK_FAILS(read_packed(start + second), DataError, tool, "followed by something else");
    for (const Count kept : {Count{1}, Count{5}, end.size() - 1})
      CHECK_FAILS(read_packed(start + end.substr(0, kept)), DataError, tool, "truncated");
    std::string wrong_checksum = start;
    wrong_checksum[start.size() - 3] ^= 0x10;
    CHECK_FAILS(read_packed(wrong_checksum), DataError, tool);
  }
  CHECK_FAILS(require_writable(path("out.csv.xz")), InvalidArgument, "only .gz");
}

BOOST_AUTO_TEST_CASE(a_format_that_cannot_be_read_is_named) {
  using namespace std::string_literals;
  for (const auto& format : std::vector<std::pair<std::string, std::string>>{
           {"PAR1\x15\x04\0"s, "Parquet"},
           {"ARROW1\0\0"s, "Arrow"},
           {"PK\3\4\0\0[Content_Types].xml"s, "workbook"},
           {"\xD0\xCF\x11\xE0\0"s, "workbook"},
           {"SQLite format 3\0"s, "SQLite"},
           {"name\0\0\0ustar\0"s, "tar"}}) {
    CHECK_FAILS(read(format.first), DataError, "in.csv: this is", format.second);
    CHECK_FAILS(read(format.first, {.encoding = "latin1"}, "in.gz"), DataError, format.second);
  }
  BOOST_CHECK_EQUAL(
      read("PAR1,BZh9\na,b\n", {.columns = {.modes = {"PAR1", "BZh9"}}}).value.values().size(), 1);
}

BOOST_AUTO_TEST_CASE(a_decoder_gives_up_its_last_letter) {
  BOOST_CHECK_EQUAL(
      read("user,item,tag\nu,p,\xF9\xEC\xE5\xED", {.encoding = "cp1255"}).value.modes()[2].label(0),
      "\u05e9\u05dc\u05d5\u05dd");
  BOOST_CHECK_EQUAL(
      read("user,item,tag\nu,p,viet", {.encoding = "cp1258"}).value.modes()[2].label(0), "viet");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
