#pragma once

#include "serve/http.hpp"

namespace cubesvd::app {

/// Who may use a path, besides those who have the token.
enum class Audience { anyone, public_questions, owner };

/// The access rules of the service. With neither a token nor public questions, the service accepts
/// only local clients, and those may make any request.
struct Access {
  [[nodiscard]] bool is_local_only() const { return token.empty() && !is_public; }
  /// Whether the request may see users and rows.
  [[nodiscard]] bool trusts(const HttpRequest& request) const;
  /// A refusal, unless the request may use a path for this audience.
  [[nodiscard]] std::optional<HttpResponse> check(const HttpRequest& request,
                                                  Audience audience) const;
  /// The 401 or 403 response to a request that needs the token.
  [[nodiscard]] HttpResponse needs_token(std::string_view cause) const;

  std::string token;
  bool is_public = false;
};

}  // namespace cubesvd::app
