#pragma once

#include <nlohmann/json.hpp>

#include "cubesvd/reports/reports.hpp"

namespace cubesvd {

using Json = nlohmann::ordered_json;

/// In ASCII, so that no control character is left raw.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

inline void write_line(const Sink& sink, const Json& json) { sink(json_text(json) + '\n'); }

/// The item at this position of an array that is written piece by piece.
inline void write_item(const Sink& sink, Count position, const Json& item) {
  if (position > 0) sink(",");
  sink(json_text(item));
}

/// The object `head` with one more member, whose many numbers are never held as JSON.
inline void write_line(const Sink& sink, const Json& head, std::string_view key,
                       std::span<const double> numbers) {
  std::string text = json_text(head);
  text.pop_back();
  sink(text + (head.empty() ? "\"" : ",\"") + std::string(key) + "\":[");
  for (Count i = 0; i < numbers.size(); ++i) write_item(sink, i, numbers[i]);
  sink("]}\n");
}

}  // namespace cubesvd
