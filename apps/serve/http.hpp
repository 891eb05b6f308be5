#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cubesvd/base/types.hpp"

namespace cubesvd::app {

// Requests and responses as the routes see them, independent of the HTTP library.

// Size limits, in bytes. The head is the request line with the headers.
inline constexpr Count kMaxUrl = Count{8} << 10U;
inline constexpr Count kMaxHead = Count{32} << 10U;
inline constexpr Count kMaxBody = Count{1} << 20U;

using Parameters = std::multimap<std::string, std::string>;

struct HttpRequest {
  std::string method;
  std::string path;
  Parameters parameters;
  std::string content_type;
  /// Whether the request has a Content-Length or a chunked body.
  bool has_length = false;
  /// The body as received, which may be compressed.
  std::string body;
  std::string content_encoding;
  std::string authorization;
  std::string host;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  /// The methods that the path takes, for status 405.
  std::string allow;
};

/// The token of an Authorization header. It is empty unless the scheme is Bearer.
[[nodiscard]] std::string_view token_in(std::string_view authorization);

/// Each call does one short step of a request's work. The last step returns the response.
using Work = std::function<std::optional<HttpResponse>()>;

/// A response with the JSON {"error": cause}.
[[nodiscard]] HttpResponse refusal(int status, std::string_view cause);
[[nodiscard]] HttpResponse body_too_long();

/// Sets the path and the parameters. A value is all that follows the first "=" of its pair.
void parse_target(std::string_view target, HttpRequest& request);

/// Returns a refusal if a label in the URL has a space at either end. That is most likely a "+"
/// that was not escaped, and trimming it would make "c++" the label "c".
[[nodiscard]] std::optional<HttpResponse> refuse_padded_labels(const Parameters& parameters);

/// Unpacks a compressed body in place. Returns a refusal if the body is damaged, has an unknown
/// encoding, or unpacks to more than kMaxBody.
[[nodiscard]] std::optional<HttpResponse> unpack_body(HttpRequest& request);

}  // namespace cubesvd::app
