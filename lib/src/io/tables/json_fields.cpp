#include "io/tables/json_fields.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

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

}  // namespace

std::optional<std::string> read_json_fields(std::string_view line,
                                            const std::function<void(const JsonField&)>& take) {
  FieldCollector collector(take);
  if (nlohmann::json::sax_parse(line, &collector)) return std::nullopt;
  const auto position = collector.error_position();
  return fmt::format("{}; JSON Lines has one whole object on each line",
                     position ? fmt::format("the JSON is wrong at byte {} of the line", *position)
                              : "this is no object, or one that is nested too deeply");
}

}  // namespace cubesvd
