#pragma once

#include <string>
#include <string_view>
#include <vector>

// Pages are whole in one file: they run no script and load nothing.
namespace cubesvd {

/// Text that is safe inside an element or a quoted attribute.
[[nodiscard]] std::string escape(std::string_view text);

using Rows = std::vector<std::vector<std::string>>;

/// All text is escaped here. Only a chart is taken as markup.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// The first row is the header. `align` is "right" or "left", for all columns but the first.
  void table(const Rows& rows, std::string_view align = "right");
  /// Figures that follow each other sit side by side, as far as they fit.
  void figure(std::string_view caption, const std::string& chart);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace cubesvd
