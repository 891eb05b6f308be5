#include "io/files/foreign_formats.hpp"

#include <fmt/format.h>

#include "cubesvd/base/error.hpp"

namespace cubesvd {

void refuse_foreign_format(const InputFile& file) {
  using namespace std::string_view_literals;
  struct Foreign {
    std::string_view start;
    std::string_view what;
    std::string_view remedy = "save it as CSV";
    /// Text that must also occur in the file's head, to tell apart formats that start alike.
    std::string_view within;
  };
  constexpr std::string_view kSheet = "save the sheet as CSV";
  constexpr std::string_view kArray = "save the array as .npy";
  constexpr std::string_view kArrow =
      "give it by its path to a build with Apache Arrow, or save it as CSV";
  constexpr std::string_view kUnpack = "unpack it";
  constexpr std::string_view kText = "save it as plain text";
  const std::string_view head = file.head();
  for (const auto& [start, what, remedy, within] : std::initializer_list<Foreign>{
           {"PAR1\x15", "a Parquet file", kArrow},
           {"ARROW1\0"sv, "an Arrow or Feather file", kArrow},
           {"Obj\1", "an Avro file"},
           {"SQLite format 3\0"sv, "an SQLite database", "export the table as CSV"},
           {"X\n\0\0\0"sv, "an R data file"},
           {"RDX3\n", "an R data file"},
           {"\x80\x04\x95", "a Python pickle"},
           {"\x80\x05\x95", "a Python pickle"},
           {"\x89HDF\r\n", "an HDF5 or NetCDF file", kArray},
           {"CDF\1", "a NetCDF file", kArray},
           {"CDF\2", "a NetCDF file", kArray},
           {"CDF\5", "a NetCDF file", kArray},
           {"PGDMP\1", "a PostgreSQL archive", "restore it, and give the database's URL"},
           {"<stata_dta>", "a Stata file"},
           {"$FL2@(#)", "an SPSS file"},
           {"MATLAB 5.0 MAT", "a MATLAB file", kArray},
           {"MATLAB 7.3 MAT", "a MATLAB file", kArray},
           {"%PDF-1.", "a PDF document", kText},
           {"\xD0\xCF\x11\xE0", "an Excel 97 workbook (.xls) or another Office file", kSheet},
           {"PK\3\4", "an OpenDocument workbook (.ods)", kSheet, "opendocument.spreadsheet"},
           {"PK\3\4", "a Word document", kText, "word/"},
           {"PK\3\4", "an Excel workbook (.xlsx)", kSheet, "xl/"},
           {"PK\3\4", "an Excel workbook (.xlsx) or another Office file", kSheet,
            "[Content_Types].xml"},
           {"PK\3\4", "a zip archive, such as a model or a workbook",
            "unpack it, or save the sheet as CSV"},
           {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
           {"\x04\x22\x4D\x18", "an LZ4 file", kUnpack},
           {"", "a tar archive", kUnpack, "\0ustar"sv}}) {
    if (head.starts_with(start) && head.find(within) != std::string_view::npos)
      throw DataError(
          fmt::format("{}: this is {}, which cannot be read; {}", file.name(), what, remedy));
  }
}

}  // namespace cubesvd
