#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "serve/session.hpp"

namespace cubesvd::app {

/// Accepts connections and enforces their deadlines. One thread does all the network I/O.
class HttpServer {
 public:
  /// @param port 0 lets the system choose.
  /// @throws IoError
  /// @throws InvalidArgument if the service is for this machine alone, and `host` is not loopback.
  HttpServer(Service& service, const std::string& host, int port, int threads);

  [[nodiscard]] int port() const { return acceptor_.local_endpoint().port(); }

  /// Returns after `drain`, once the requests under way have their answers.
  void run();
  /// Stops accepting. Any thread may call it.
  void drain();

 private:
  void accept();
  void tick();

  // Pending sessions are destroyed with `network_` and use `shared_`, so `shared_` comes first.
  SharedState shared_;
  boost::asio::io_context network_{1};
  boost::asio::ip::tcp::acceptor acceptor_{network_};
  boost::asio::steady_timer timer_{network_};
  Workers workers_;
  Workers writer_{1};
  bool is_accepting_ = false;
  Session::Clock::time_point drain_deadline_;
};

}  // namespace cubesvd::app
