#include "io/tensors/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cubesvd/base/checked.hpp"
#include "cubesvd/data/text.hpp"
#include "io/tensors/coordinate_lines.hpp"
#include "io/tensors/header_lines.hpp"

namespace cubesvd {
namespace {

struct Banner {
  bool is_array = false;
  bool is_pattern = false;
  /// The transposed cell as a multiple of the given one: 1 if symmetric, -1 if skew-symmetric, and
  /// 0 if there is no symmetry.
  double mirror = 0;
};

Banner read_banner(const TextStream& text) {
  std::string_view window = text.window();
  const std::string_view line = trim(take_line(window));
  text.require_text(line, 1);
  const std::string folded =
      fold_case(line.substr(std::min(line.find_first_not_of('%'), line.size())));
  const std::vector<std::string_view> words = words_of(folded);
  if (words.size() != 5 || words[0] != "matrixmarket" || words[1] != "matrix")
    text.fail(1,
              "a Matrix Market file starts like \"%%MatrixMarket matrix coordinate real general\"");
  const auto require_one_of = [&](std::string_view word,
                                  std::initializer_list<std::string_view> known) {
    if (std::ranges::count(known, word) == 0)
      text.fail(1, fmt::format("matrices of the kind {} cannot be read", in_quotes(word)));
  };
  const std::string_view layout = words[2];
  const std::string_view field = words[3];
  const std::string_view symmetry = words[4];
  Banner banner{.is_array = layout == "array", .is_pattern = field == "pattern"};
  if (symmetry != "general") banner.mirror = symmetry == "skew-symmetric" ? -1 : 1;
  // A pattern has no values, so it cannot be an array.
  require_one_of(layout, {"coordinate", banner.is_pattern ? "coordinate" : "array"});
  require_one_of(field, {"real", "double", "integer", "pattern"});
  require_one_of(symmetry, {"general", "symmetric", "skew-symmetric", "hermitian"});
  return banner;
}

// The values come column by column. A symmetric matrix lists only its lower triangle, and a
// skew-symmetric matrix also leaves out the diagonal.
DenseTensor read_array(HeaderLines& lines, const Shape& shape, double mirror, Missing missing,
                       const Context& context) {
  const Count side = shape[0];
  const Index skipped_diagonal = mirror < 0 ? 1 : 0;
  context.require_memory(3 * dense_bytes(shape), "reading the array");
  const Count count =
      mirror == 0 ? cell_count(shape) : side * (side + 1) / 2 - skipped_diagonal * side;
  const Buffer<double> values = lines.values(count, missing);
  DenseTensor array(shape);
  auto next = values.begin();
  for (Index j = 0; j < shape[1] && next != values.end(); ++j) {
    for (Index i = mirror == 0 ? 0 : j + skipped_diagonal; i < shape[0]; ++i, ++next) {
      array.values()[Count{i} * shape[1] + j] = *next;
      if (mirror != 0) array.values()[j * side + i] = mirror * *next;
    }
  }
  return array;
}

}  // namespace

RawTensor read_matrix_market(TextStream& text, const InputOptions& options,
                             const Context& context) {
  const Banner banner = read_banner(text);
  HeaderLines header(text);
  const auto sizes = banner.is_array ? header.numbers(2, "the rows and the columns")
                                     : header.numbers(3, "the rows, the columns and the entries");
  if (banner.mirror != 0 && sizes[0] != sizes[1])
    text.fail(header.line() - 1, "a symmetric matrix must be square");
  if (banner.is_array) {
    const Shape shape{narrow<Index>(sizes[0]), narrow<Index>(sizes[1])};
    return read_array(header, shape, banner.mirror, options.missing, context);
  }
  const LineFormat format{.order = 2,
                          .missing = options.missing,
                          .needs_counts = options.needs_counts,
                          .has_value = !banner.is_pattern,
                          .mirror = banner.mirror,
                          .least = 1,
                          .largest = {sizes[0], sizes[1]},
                          .declared_lines = sizes[2],
                          .has_sizes = true};
  return read_indexed_lines(text, header.line(), format, context);
}

}  // namespace cubesvd
