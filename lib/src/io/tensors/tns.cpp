#include "io/tensors/tns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/parallel.hpp"
#include "cubesvd/base/checked.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tensors/coordinate_lines.hpp"
#include "io/tensors/header_lines.hpp"
#include "tensor/shape.hpp"

namespace cubesvd {
namespace {

using LineWords = std::vector<std::string_view>;

// Consumes the next line that is neither blank nor a comment, and returns its words.
LineWords take_words(std::string_view& text) {
  while (!text.empty()) {
    if (auto words = words_of(take_line(text)); !words.empty()) return words;
  }
  return {};
}

bool is_keyword(const LineWords& words, std::string_view keyword) {
  return words.size() == 1 && words[0] == keyword;
}

// Whether a line is a header with the order, and perhaps the number of entries. An entry cannot be
// mistaken for one, since it has at least three fields.
bool starts_with_order(const LineWords& words) {
  if (words.empty() || words.size() > 2) return false;
  const std::uint64_t order = to_index(words[0]).value_or(0);
  return order >= kMinOrder && order <= kMaxOrder;
}

LineFormat read_sizes(HeaderLines& header, Mode order) {
  if (order < kMinOrder || order > kMaxOrder)
    header.fail(fmt::format("the tensor has {}, and {} to {} are allowed", counted(order, "mode"),
                            kMinOrder, kMaxOrder));
  LineFormat format{.order = order, .has_sizes = true};
  std::ranges::copy(header.numbers(order, "the size of each mode"), format.largest.begin());
  return format;
}

LineFormat read_toolbox_sizes(HeaderLines& header) {
  header.skip();
  return read_sizes(header, header.numbers(1, "the number of modes")[0]);
}

LineFormat read_format(const TextStream& text, HeaderLines& header, const InputOptions& options) {
  const LineWords first = header.peek();
  if (first.empty()) throw DataError(fmt::format("{}: the input has no entries", text.name()));
  LineFormat format{.order = first.size() - 1};
  if (is_keyword(first, "sptensor")) {
    format = read_toolbox_sizes(header);
    format.declared_lines = header.numbers(1, "the number of entries")[0];
  } else if (starts_with_order(first)) {
    const auto numbers =
        header.numbers(first.size(), "the number of modes, and perhaps that of entries");
    format = read_sizes(header, numbers[0]);
    if (numbers.size() == 2) format.declared_lines = numbers[1];
  } else if (format.order < kMinOrder || format.order > kMaxOrder) {
    header.fail(
        fmt::format("the line has {}, where {} to {} indices and a value are expected, with spaces "
                    "between them",
                    counted(format.order + 1, "field"), kMinOrder, kMaxOrder));
  }
  format.missing = options.missing;
  format.needs_counts = options.needs_counts;
  return format;
}

DenseTensor read_toolbox_array(HeaderLines& header, Missing missing, const Context& context) {
  const LineFormat format = read_toolbox_sizes(header);
  // The first index runs fastest, which is C order with the modes reversed.
  Shape reversed;
  for (Mode mode = format.order; mode-- > 0;)
    reversed.push_back(narrow<Index>(format.largest[mode]));
  context.require_memory(3 * dense_bytes(reversed), "reading the array");
  std::vector<Mode> modes = all_modes(format.order);
  std::ranges::reverse(modes);
  return permute_modes(DenseTensor(reversed, header.values(cell_count(reversed), missing)), modes);
}

// The offset at which share `number` of `count` starts. The file is cut into equal byte ranges, and
// each cut is moved to just after the next line end.
Count start_of_share(const std::string& path, Count number, Count count) {
  const Count size = std::filesystem::file_size(path);
  Count place = piece(size, number, count).begin;
  InputFile file(path, place, size);
  if (number == 0) return place;
  char byte = 0;
  while (file.read({&byte, 1}) == 1) {
    ++place;
    if (is_line_end(byte)) break;
  }
  return place;
}

}  // namespace

RawTensor read_tns(TextStream& text, const InputOptions& options, const Context& context) {
  HeaderLines header(text);
  if (is_keyword(header.peek(), "tensor"))
    return read_toolbox_array(header, options.missing, context);
  const LineFormat format = read_format(text, header, options);
  return read_indexed_lines(text, header.line(), format, context);
}

IndexedEntries read_tns_share(const std::string& path, Share share, const InputOptions& options,
                              const Context& context) {
  TextStream whole(std::make_unique<InputFile>(path), options.encoding, context);
  HeaderLines header(whole);
  if (header.peek().empty()) return {Entries(), {}};
  LineFormat format = read_format(whole, header, options);
  if (share.count > 1 && whole.is_seekable() && !format.has_sizes) {
    try {
      TextStream own(
          std::make_unique<InputFile>(path, start_of_share(path, share.number, share.count),
                                      start_of_share(path, share.number + 1, share.count)),
          {}, context);
      return read_indexed_lines(own, 1, format, context);
    } catch (const DataError&) {
      // Only a read from the start of the file knows the line number. Repeat the read with an empty
      // share, so that it throws the same error with the right line.
      format.share = {1, 1};
      std::ignore = read_indexed_lines(whole, header.line(), format, context);
      throw;
    }
  }
  format.share = share;
  return read_indexed_lines(whole, header.line(), format, context);
}

bool looks_like_tns(std::string_view text) {
  const LineWords first = take_words(text);
  // `to_value` accepts Fortran exponents, and `to_number` accepts a literal "nan".
  const auto are_numbers = [](const LineWords& words) {
    return std::ranges::all_of(words, [](std::string_view word) {
      return !std::isnan(to_value(word)) || to_number(word);
    });
  };
  if (!starts_with_order(first)) return first.size() > kMinOrder && are_numbers(first);
  const Count sizes = take_words(text).size();
  const LineWords entry = take_words(text);
  return sizes == to_index(first[0]) && entry.size() == sizes + 1 && are_numbers(entry);
}

bool looks_like_toolbox_file(std::string_view text) {
  const LineWords first = take_words(text);
  return is_keyword(first, "sptensor") ||
         (is_keyword(first, "tensor") && starts_with_order(take_words(text)));
}

}  // namespace cubesvd
