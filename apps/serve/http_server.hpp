#pragma once

#include <httplib.h>

#include <atomic>

#include "connection.hpp"

namespace cubesvd::app {

/// Sets a response with the JSON {"error": cause}.
void refuse(httplib::Response& response, int status, const std::string& cause);

/// cpp-httplib's server, with limits on each request and a stop that drains.
class HttpServer final : public httplib::Server {
 public:
  static constexpr size_t kMaxHead = size_t{32} << 10U;
  static constexpr size_t kMaxBody = size_t{1} << 20U;

  /// Told of each response, with the seconds since its request began.
  using Observer = std::function<void(const httplib::Request&, int status, double seconds)>;

  explicit HttpServer(const Observer& observer);

  /// Returns the port, which the system chooses if `port` is 0.
  /// @throws IoError
  int bind(const std::string& host, int port);

  /// Stops accepting. `listen_after_bind` returns once the requests under way have their answers.
  void drain();

 private:
  bool process_and_close_socket(socket_t socket) override;
  [[nodiscard]] bool wait_for_request(const Connection& connection) const;

  std::atomic<bool> is_draining_ = false;
};

}  // namespace cubesvd::app
