#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cubesvd/base/types.hpp"

// A page is one self-contained HTML file: it runs no script and loads nothing.
namespace cubesvd {

/// Text that is safe inside an element or a quoted attribute.
[[nodiscard]] std::string escape(std::string_view text);

using Rows = std::vector<std::vector<std::string>>;

/// Builds an HTML page. It escapes all text that it is given; only a chart is taken as markup.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// Adds a line of a terminal report as a paragraph, with a capital letter and a full stop.
  void sentence(std::string line);
  /// The first row is the header. The columns after the first `text_columns` hold numbers.
  void table(const Rows& rows, Count text_columns = 1);
  /// Figures that follow each other sit side by side, as far as they fit.
  void figure(std::string_view caption, const std::string& chart);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace cubesvd
