#include "io/tables/json_fields.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include "io/columns/cells.hpp"
#include "io/columns/list_cell.hpp"

namespace cubesvd {
namespace {

using JsonType = simdjson::dom::element_type;

// The length of the token that `json` starts with. That of a string includes its quotes.
Count token_size(std::string_view json) {
  if (json[0] != '"') return std::max<Count>(json.find_first_of("\"{}[],: \t"), 1);
  Count end = 1;
  while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
  return end + 1;
}

// Rewrites what simdjson rejects. Python writes NaN and Infinity, which are not valid JSON. An
// integer that may exceed 64 bits is an id, and is quoted so that it keeps its digits.
std::string in_parsable_form(std::string_view line) {
  constexpr Count kMostDigits = 18;
  std::string json;
  while (!line.empty()) {
    const std::string_view token = line.substr(0, token_size(line));
    line.remove_prefix(token.size());
    const bool is_long_integer = token.size() > kMostDigits &&
                                 token.find_first_not_of("-0123456789") == std::string_view::npos;
    if (token == "NaN") {
      json += "null";
    } else if (is_long_integer || token == "Infinity" || token == "-Infinity") {
      json += fmt::format("\"{}\"", token);
    } else {
      json += token;
    }
  }
  return json;
}

}  // namespace

class JsonFieldReader::Parser {
 public:
  std::optional<std::string> read(std::string_view line, const Take& take) {
    simdjson::dom::object object;
    auto error = parser_.parse(line.data(), line.size()).get(object);
    if (error != simdjson::SUCCESS) error = parser_.parse(in_parsable_form(line)).get(object);
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error != simdjson::SUCCESS)
      return "this is no valid JSON object; JSON Lines has one whole object on each line";
    path_.clear();
    take_members(object, take);
    return std::nullopt;
  }

 private:
  // On entry, `path_` is the prefix of this object's keys, such as "user.".
  void take_members(simdjson::dom::object object, const Take& take) {
    const Count prefix_size = path_.size();
    for (const auto [key, value] : object) {
      path_.resize(prefix_size);
      path_ += key;
      if (value.is_object()) {
        path_ += '.';
        take_members(value.get_object(), take);
      } else {
        take(value.is_array() ? list_field(value.get_array()) : plain_field(value));
      }
    }
  }

  JsonField plain_field(simdjson::dom::element value) {
    using enum LabelType::Kind;
    switch (value.type()) {
      case JsonType::STRING:
        return {path_, value.get_string().value(), text};
      case JsonType::INT64:
        scratch_ = fmt::to_string(value.get_int64().value());
        return {path_, scratch_, integer};
      case JsonType::UINT64:
        scratch_ = fmt::to_string(value.get_uint64().value());
        return {path_, scratch_, integer};
      case JsonType::DOUBLE: {
        const double number = value.get_double();
        return {path_, cell_text(NumberColumn{{&number, 1}}, 0, scratch_), real};
      }
      case JsonType::BOOL:
        return {path_, value.get_bool().value() ? "True" : "False", boolean};
      case JsonType::NULL_VALUE:
        return {path_, "", unknown};
      default:
        return {path_, "", other};
    }
  }

  JsonField list_field(simdjson::dom::array items) {
    JsonList list;
    auto kind = LabelType::Kind::unknown;
    for (const simdjson::dom::element value : items) {
      const JsonField item = plain_field(value);
      if (item.kind == LabelType::Kind::unknown) continue;
      kind = item.kind;
      if (kind == LabelType::Kind::other) break;
      list.add(item.text);
    }
    scratch_ = list.text();
    return {.key = path_, .text = scratch_, .kind = kind, .is_list = true};
  }

  simdjson::dom::parser parser_;
  std::string path_;
  std::string scratch_;
};

JsonFieldReader::JsonFieldReader() : parser_(std::make_unique<Parser>()) {}
JsonFieldReader::~JsonFieldReader() = default;

std::optional<std::string> JsonFieldReader::read(std::string_view line, const Take& take) {
  return parser_->read(line, take);
}

}  // namespace cubesvd
