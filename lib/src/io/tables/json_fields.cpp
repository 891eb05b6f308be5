#include "io/tables/json_fields.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cubesvd/data/text.hpp"
#include "io/columns/cells.hpp"
#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

// Takes the parser's events. Each returns false to stop it.
class FieldCollector {
 public:
  using Kind = LabelType::Kind;

  explicit FieldCollector(const std::function<void(const JsonField&)>& take) : take_(take) {}

  bool null() { return value("", Kind::unknown); }
  bool boolean(bool is_true) { return value(is_true ? "True" : "False", Kind::boolean); }
  bool number_integer(std::int64_t number) { return value(fmt::to_string(number), Kind::integer); }
  bool number_unsigned(std::uint64_t number) {
    return value(fmt::to_string(number), Kind::integer);
  }
  bool number_float(double number, const std::string& spelling) {
    // An id of over 64 bits comes this way too, and must keep its digits.
    if (spelling.find_first_not_of("-0123456789") == std::string::npos)
      return value(spelling, Kind::integer);
    std::string scratch;
    return value(cell_text(NumberColumn{{&number, 1}}, 0, scratch), Kind::real);
  }
  bool string(const std::string& text) { return value(text, Kind::text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool start_object(Count /*size*/) {
    constexpr Count kMostDepth = 100;
    if (list_depth_ > 0) return enter_nested();
    if (!prefix_sizes_.empty()) path_ += '.';
    prefix_sizes_.push_back(path_.size());
    return prefix_sizes_.size() <= kMostDepth;
  }
  bool key(const std::string& name) {
    if (list_depth_ == 0) path_.replace(prefix_sizes_.back(), std::string::npos, name);
    return true;
  }
  bool end_object() {
    if (list_depth_ > 0) {
      --list_depth_;
    } else {
      prefix_sizes_.pop_back();
    }
    return true;
  }

  bool start_array(Count /*size*/) {
    if (list_depth_ > 0) return enter_nested();
    list_depth_ = 1;
    list_ = {};
    item_kind_ = Kind::unknown;
    return !prefix_sizes_.empty();
  }
  bool end_array() {
    if (--list_depth_ == 0) take_({path_, list_.text(), item_kind_, true});
    return true;
  }

  bool parse_error(Count position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) {
    error_position_ = position;
    return false;
  }
  [[nodiscard]] std::optional<Count> error_position() const { return error_position_; }

 private:
  bool enter_nested() {
    ++list_depth_;
    item_kind_ = Kind::other;
    return true;
  }

  bool value(std::string_view text, Kind kind) {
    if (prefix_sizes_.empty()) return false;
    if (list_depth_ == 0) {
      take_({path_, text, kind});
    } else if (item_kind_ != Kind::other && kind != Kind::unknown) {
      list_.add(text);
      item_kind_ = kind;
    }
    return true;
  }

  const std::function<void(const JsonField&)>& take_;
  std::string path_;
  /// For each open object, how much of `path_` leads to it.
  std::vector<Count> prefix_sizes_;
  /// How many arrays and objects are open, counting from the outermost array.
  Count list_depth_ = 0;
  JsonList list_;
  Kind item_kind_ = Kind::unknown;
  std::optional<Count> error_position_;
};

std::string text_before(std::string_view line, Count position) {
  constexpr Count kBytesToShow = 24;
  line = line.substr(0, position);
  return printable(line.substr(line.size() - std::min(line.size(), kBytesToShow)));
}

// Python writes a missing number as NaN, which is no JSON.
std::string with_null_for_nan(std::string_view line) {
  std::string json;
  bool is_in_string = false;
  while (!line.empty()) {
    const bool is_nan = !is_in_string && line.starts_with("NaN");
    if (line[0] == '"') is_in_string = !is_in_string;
    // An escape is copied whole, so that its quote ends no string.
    const Count plain_size = line[0] == '\\' ? 2 : 1;
    const std::string_view next = line.substr(0, is_nan ? 3 : plain_size);
    json += is_nan ? "null" : next;
    line.remove_prefix(next.size());
  }
  return json;
}

}  // namespace

std::optional<std::string> read_json_fields(std::string_view line,
                                            const std::function<void(const JsonField&)>& take) {
  FieldCollector collector(take);
  const bool is_read = line.find("NaN") == std::string_view::npos
                           ? nlohmann::json::sax_parse(line, &collector)
                           : nlohmann::json::sax_parse(with_null_for_nan(line), &collector);
  if (is_read) return std::nullopt;
  const auto position = collector.error_position();
  return fmt::format("{}; JSON Lines has one whole object on each line",
                     position ? fmt::format("the JSON is wrong at the end of {}",
                                            in_quotes(text_before(line, *position)))
                              : "this is no object, or one that is nested too deeply");
}

}  // namespace cubesvd
