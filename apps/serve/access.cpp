#include "serve/access.hpp"

#include <fmt/format.h>

#include <boost/asio/ip/address.hpp>

#include "cubesvd/data/text.hpp"
#include "cubesvd/serving/served_model.hpp"

namespace cubesvd::app {
namespace {

// Strips the port from a Host header, and the brackets from an IPv6 address.
std::string_view bare_host_name(std::string_view host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

// Guards against DNS rebinding: a web page can point its own name at 127.0.0.1, but the browser
// still sends that name as the Host. Browsers always send a Host, so a request without one is safe.
bool is_local_host(std::string_view host) {
  const std::string name = fold_case(printable(bare_host_name(host)));
  if (host.empty() || name == "localhost" || name.ends_with(".localhost")) return true;
  boost::system::error_code error;
  const auto address = boost::asio::ip::make_address(name, error);
  return !error && address.is_loopback();
}

}  // namespace

bool Access::trusts(const HttpRequest& request) const {
  return token.empty() ? !is_public : is_same_secret(token_in(request.authorization), token);
}

HttpResponse Access::needs_token(std::string_view cause) const {
  if (token.empty())
    return refusal(403, fmt::format("{}; start the service with --token-file", cause));
  return refusal(401, fmt::format("{}; send the header Authorization: Bearer TOKEN", cause));
}

std::optional<HttpResponse> Access::check(const HttpRequest& request, Audience audience) const {
  if (is_local_only() && !is_local_host(request.host))
    return refusal(403,
                   "the Host is not local; start the service with --token-file or --public to "
                   "serve other machines");
  if (audience == Audience::anyone || trusts(request)) return std::nullopt;
  // A client with a wrong token gets an error, so that it does not take a public answer for a
  // personal one.
  if (!token.empty() && !token_in(request.authorization).empty())
    return needs_token("the token is wrong");
  if (audience == Audience::public_questions && is_public) return std::nullopt;
  return needs_token("this request needs the token");
}

}  // namespace cubesvd::app
