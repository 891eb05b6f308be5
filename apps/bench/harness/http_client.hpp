#pragma once

#include <string>
#include <string_view>

namespace cubesvd::app {

/// A connection to a loopback port, which sends bytes as they are.
class HttpClient {
 public:
  explicit HttpClient(int port);
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  /// The bytes of a POST to /recommend. Each line of `headers` must end with CRLF.
  [[nodiscard]] static std::string post_of(std::string_view body, std::string_view headers = {});

  [[nodiscard]] bool is_connected() const { return is_connected_; }
  void send(std::string_view bytes) const;
  /// Reads up to and including `wanted`, or else until the connection closes.
  [[nodiscard]] std::string receive(std::string_view wanted = {}) const;
  /// The next response's status and body, as in "200 {}", or else "no answer".
  [[nodiscard]] std::string response() const;
  [[nodiscard]] std::string get(std::string_view target, std::string_view token = {}) const;
  /// Sends a request with a bearer token, and returns the response as `response` does.
  [[nodiscard]] std::string request(std::string_view method, std::string_view token,
                                    std::string_view target, std::string_view body = {}) const;

  /// A POST of `body` to `target` if there is a body, and else a DELETE.
  [[nodiscard]] std::string write(std::string_view token, std::string_view target,
                                  std::string_view body = {}) const;

 private:
  int socket_;
  bool is_connected_ = false;
};

[[nodiscard]] std::string percent_encoded(std::string_view text);

}  // namespace cubesvd::app
