#include "io/formats.hpp"

#include <algorithm>
#include <filesystem>

#include "cubesvd/data/text.hpp"
#include "cubesvd/io/read.hpp"
#include "io/tensors/matrix_market.hpp"
#include "io/tensors/npy.hpp"
#include "io/tensors/tns.hpp"

namespace cubesvd {

std::span<const TensorFormat> tensor_formats() {
  static const std::vector<TensorFormat> table{
      {Format::tns, {".tns"}, nullptr, read_tns},
      {Format::sptensor, {".sptensor"}, looks_like_toolbox_file, read_tns},
      {Format::matrix_market,
       {".mtx", ".mm"},
       [](std::string_view start) { return trim(start).starts_with(kMatrixMarketBanner); },
       read_matrix_market},
      {Format::npy,
       {".npy"},
       [](std::string_view start) { return start.starts_with(kNpyMagic); },
       nullptr,
       read_npy},
  };
  return table;
}

Format format_by_name(const std::string& path) {
  std::filesystem::path name = fold_case(printable(path));
  if (names_compression(name.extension().string())) name = name.stem();
  const std::string extension = name.extension();
  if (extension.empty()) return Format::automatic;
  for (const TensorFormat& known : tensor_formats()) {
    if (std::ranges::count(known.extensions, extension) > 0) return known.format;
  }
  return Format::table;
}

}  // namespace cubesvd
