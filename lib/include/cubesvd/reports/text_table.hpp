#pragma once

#include <string>
#include <vector>

#include "cubesvd/io/output_file.hpp"

namespace cubesvd {

/// Rows printed in aligned columns.
class TextTable {
 public:
  /// One letter per column: 'l' aligns it left, and 'r' right. The last letter repeats.
  explicit TextTable(std::string alignment) : alignment_(std::move(alignment)) {}

  /// Control characters are escaped.
  void add(std::vector<std::string> row);
  void write(const Sink& sink) const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace cubesvd
