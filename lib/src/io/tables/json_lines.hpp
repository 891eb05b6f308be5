#pragma once

#include <map>

#include "io/columns/tally.hpp"
#include "io/columns/text_buffer.hpp"
#include "io/files/text_stream.hpp"
#include "io/tables/json_fields.hpp"

namespace cubesvd {

/// Whether text starts as a JSON object does, or an array of them.
[[nodiscard]] bool looks_like_json(std::string_view start);

/// A table with one JSON object on each line. Its columns are the keys of the first lines, and a
/// key that a line lacks is a missing cell.
class JsonLinesSource final : public BatchSource {
 public:
  explicit JsonLinesSource(TextStream text);

  [[nodiscard]] std::string name() const override { return text_.name(); }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return names_; }
  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override;
  [[nodiscard]] std::string where(Count row) const override;
  [[nodiscard]] Count expected_rows() const override { return text_.expected_total(next_line_); }
  [[nodiscard]] std::string list_separator(Count position) const override;
  [[nodiscard]] LabelType type(Count position) const override { return {keys_[position].kind}; }
  [[nodiscard]] std::vector<std::string> notices() const override;

 private:
  struct Line {
    Count number = 0;
    std::string_view text;
  };
  /// What the first lines show of a key.
  struct Key {
    LabelType::Kind kind = LabelType::Kind::unknown;
    bool has_mixed_kinds = false;
    bool holds_lists = false;
  };
  /// The cells that one thread has read, for each request.
  struct Part {
    std::vector<TextBuffer> cells;
    /// The location and name of the first key that did not occur in the first lines.
    std::string late_key;
  };

  /// Takes the next lines that are not blank. They are valid until the next call.
  void take_lines();
  void read_fields(JsonFieldReader& reader, const Line& line,
                   const JsonFieldReader::Take& take) const;
  void learn_key(const JsonField& field);
  void read_part(std::span<const Line> lines, std::span<const ColumnRequest> requests,
                 Part& part) const;
  [[nodiscard]] std::string cell_of(const JsonField& field, Count position, ColumnUse use,
                                    const Line& line) const;

  TextStream text_;
  Count next_line_ = 1;
  std::vector<Line> lines_;
  /// The constructor reads the first lines to learn the keys. They then become the first batch.
  bool holds_unread_lines_ = true;
  std::vector<std::string> names_;
  std::vector<Key> keys_;
  std::map<std::string, Count, std::less<>> positions_;
  std::vector<Part> parts_;
  std::vector<std::vector<std::string_view>> cells_;
  std::string late_key_;
};

}  // namespace cubesvd
