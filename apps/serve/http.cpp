#include "serve/http.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "common/json.hpp"
#include "cubesvd/data/text.hpp"

namespace cubesvd::app {
namespace {

// Returns the text before the first `mark`, and removes both from `text`.
std::string_view take_until(char mark, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

// Decodes application/x-www-form-urlencoded text, in which "+" is a space.
std::string form_decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decoded(spaced);
}

}  // namespace

HttpResponse refusal(int status, std::string_view cause) {
  return {status, to_text({{"error", cause}})};
}

std::string_view token_in(std::string_view authorization) {
  const std::string_view scheme = take_until(' ', authorization);
  return fold_case(printable(scheme)) == "bearer" ? trim(authorization) : "";
}

HttpResponse body_too_long() {
  return refusal(413, fmt::format("the body is over {} bytes", kMaxBody));
}

void parse_target(std::string_view target, HttpRequest& request) {
  target = target.substr(0, target.find('#'));
  request.path = form_decoded(take_until('?', target));
  while (!target.empty()) {
    std::string_view value = take_until('&', target);
    if (value.empty()) continue;
    std::string name = form_decoded(take_until('=', value));
    request.parameters.emplace(std::move(name), form_decoded(value));
  }
}

std::optional<HttpResponse> refuse_padded_labels(const Parameters& parameters) {
  for (const auto& [name, value] : parameters) {
    if (name != "prefix" && (value.starts_with(' ') || value.ends_with(' ')))
      return refusal(400, fmt::format("{} is {}, with a space at its end or start; in a URL, write "
                                      "+ as %2B",
                                      in_quotes(name), in_quotes(value)));
  }
  return std::nullopt;
}

std::optional<HttpResponse> unpack_body(HttpRequest& request) {
  const std::string encoding = fold_case(printable(request.content_encoding));
  if (encoding.empty() || encoding == "identity") return std::nullopt;
  if (encoding != "gzip" && encoding != "deflate")
    return refusal(415, "the body must be plain, or compressed with gzip or deflate");
  // Added to the window bits, this makes zlib accept both the gzip and the zlib header.
  constexpr int kEitherHeader = 32;
  // The extra byte reveals a body that is over the limit.
  std::string plain(kMaxBody + 1, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(request.body.data()),
                  .avail_in = static_cast<uInt>(request.body.size()),
                  .next_out = reinterpret_cast<Bytef*>(plain.data()),
                  .avail_out = static_cast<uInt>(plain.size())};
  const bool is_whole = inflateInit2(&stream, MAX_WBITS + kEitherHeader) == Z_OK &&
                        inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
  inflateEnd(&stream);
  if (stream.total_out > kMaxBody) return body_too_long();
  if (!is_whole) return refusal(400, "the body cannot be unpacked");
  request.body = plain.substr(0, stream.total_out);
  return std::nullopt;
}

}  // namespace cubesvd::app
