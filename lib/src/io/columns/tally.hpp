#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "cubesvd/data/text.hpp"

namespace cubesvd {

/// Counts the rows of some kind, for one notice that says how many there are and where they start.
class Tally {
 public:
  /// @param row anything with a `where()`, which is called for the first row only.
  template <class Place>
  void count(const Place& row) {
    if (rows_ == 0) first_ = row.where();
    ++rows_;
  }

  [[nodiscard]] Count rows() const { return rows_; }
  [[nodiscard]] const std::string& first() const { return first_; }

  /// `message` has a `{}` for the count, as in "skipped {} with an empty label".
  void report(std::vector<std::string>& notices, fmt::format_string<std::string> message) const {
    if (rows_ == 0) return;
    notices.push_back(fmt::format("{}{}: {}", first_, rows_ > 1 ? " and later" : "",
                                  fmt::format(message, counted(rows_, "row"))));
  }

 private:
  Count rows_ = 0;
  std::string first_;
};

}  // namespace cubesvd
