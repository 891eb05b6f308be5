#include "io/tensors/tns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/parallel.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tensors/coordinate_lines.hpp"
#include "io/tensors/header_lines.hpp"

namespace cubesvd {
namespace {

std::vector<std::string_view> first_words(std::string_view text) {
  while (!text.empty()) {
    if (auto words = words_of(take_line(text)); !words.empty()) return words;
  }
  return {};
}

bool is_sptensor(const std::vector<std::string_view>& words) {
  return words.size() == 1 && words[0] == "sptensor";
}

LineFormat read_sptensor_header(HeaderLines& header) {
  header.skip();
  const Mode order = header.numbers(1, "the number of modes")[0];
  if (order < kMinOrder || order > kMaxOrder)
    header.fail(fmt::format("the tensor has {}, and {} to {} are allowed", counted(order, "mode"),
                            kMinOrder, kMaxOrder));
  LineFormat format{.order = order};
  std::ranges::copy(header.numbers(order, "the size of each mode"), format.largest.begin());
  format.declared_lines = header.numbers(1, "the number of entries")[0];
  return format;
}

LineFormat read_format(const TextStream& text, HeaderLines& header, Missing missing) {
  const std::vector<std::string_view> first = header.peek();
  if (first.empty()) throw DataError(fmt::format("{}: the input has no entries", text.name()));
  LineFormat format =
      is_sptensor(first) ? read_sptensor_header(header) : LineFormat{.order = first.size() - 1};
  if (format.order < kMinOrder || format.order > kMaxOrder) {
    header.fail(
        fmt::format("the line has {}, where {} to {} indices and a value are expected, with spaces "
                    "between them",
                    counted(format.order + 1, "field"), kMinOrder, kMaxOrder));
  }
  format.missing = missing;
  return format;
}

// Where the first line starts that lies wholly in or after this share of the bytes.
Count start_of_share(const std::string& path, Count number, Count count) {
  const Count size = std::filesystem::file_size(path);
  Count place = piece(size, number, count).begin;
  InputFile file(path, place, size);
  for (char byte = 0; number > 0 && !is_line_end(byte) && file.read({&byte, 1}) == 1;) ++place;
  return place;
}

}  // namespace

Result<Dataset> read_tns(TextStream& text, Missing missing, const Context& context) {
  HeaderLines header(text);
  const LineFormat format = read_format(text, header, missing);
  return read_coordinate_lines(text, header.line(), format, context);
}

IndexedEntries read_tns_share(const std::string& path, Share share, const InputOptions& options,
                              const Context& context) {
  TextStream whole(std::make_unique<InputFile>(path), options.encoding, context);
  HeaderLines header(whole);
  if (header.peek().empty()) return {Entries(), {}};
  LineFormat format = read_format(whole, header, options.missing);
  if (share.count > 1 && whole.is_seekable() && !format.declared_lines) {
    try {
      TextStream own(
          std::make_unique<InputFile>(path, start_of_share(path, share.number, share.count),
                                      start_of_share(path, share.number + 1, share.count)),
          {}, context);
      return read_indexed_lines(own, 1, format, context);
    } catch (const DataError&) {
      // Only a reading from the start knows the number of the line.
      format.share = {1, 1};
      std::ignore = read_indexed_lines(whole, header.line(), format, context);
      throw;
    }
  }
  format.share = share;
  return read_indexed_lines(whole, header.line(), format, context);
}

bool looks_like_tns(std::string_view text) {
  const auto words = first_words(text);
  return words.size() > kMinOrder &&
         std::ranges::all_of(words, [](auto word) { return to_number(word).has_value(); });
}

bool looks_like_sptensor(std::string_view text) { return is_sptensor(first_words(text)); }

}  // namespace cubesvd
