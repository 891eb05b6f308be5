#include "cubesvd/reports/text_table.hpp"

#include <algorithm>

#include "cubesvd/data/text.hpp"

namespace cubesvd {

void TextTable::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = printable(cell);
  rows_.push_back(std::move(row));
}

void TextTable::write(const Sink& sink) const {
  std::vector<Count> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (Count i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  for (const auto& row : rows_) {
    std::string line;
    for (Count i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      const bool is_right = alignment_[std::min(i, alignment_.size() - 1)] == 'r';
      line += (is_right ? padding + row[i] : row[i] + padding) + "  ";
    }
    sink(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
  }
}

}  // namespace cubesvd
