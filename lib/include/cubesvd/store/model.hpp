#pragma once

#include <map>
#include <string>
#include <variant>

#include "cubesvd/data/dataset.hpp"
#include "cubesvd/decomp/hosvd.hpp"

namespace cubesvd {

/// The options with which a model was made, by their names on the command line.
using Settings =
    std::map<std::string, std::variant<bool, std::uint64_t, double, std::string, Shape>>;

/// All that a model file holds.
struct Model {
  std::string method;
  Settings options;
  Vocabularies modes;
  /// Of the data that it was made from.
  Count entries = 0;
  double norm = 0;
  Hosvd decomposition;
};

/// The HO-SVD of labelled data. It throws what `hosvd` throws.
[[nodiscard]] Result<Model> decompose(const Dataset& data, const HosvdOptions& options = {},
                                      const Context& context = {});

}  // namespace cubesvd
