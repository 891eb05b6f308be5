#include "serve/http_server.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>

#include "common/descriptors.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/limits.hpp"

namespace cubesvd::app {

HttpServer::HttpServer(Service& service, const std::string& host, int port, int threads)
    : hub_{service, workers_, writer_}, workers_(threads) {
  using Tcp = boost::asio::ip::tcp;
  allow_all_descriptors();
  try {
    const auto addresses =
        Tcp::resolver(network_).resolve(host, std::to_string(port), Tcp::resolver::passive);
    // Of a name with both kinds of address, such as localhost, IPv4 is the one that always works.
    const auto first_v4 = std::find_if(addresses.begin(), addresses.end(), [](const auto& entry) {
      return entry.endpoint().address().is_v4();
    });
    const auto endpoint = (first_v4 == addresses.end() ? addresses.begin() : first_v4)->endpoint();
    if (service.access().is_local_only() && !endpoint.address().is_loopback())
      throw InvalidArgument(fmt::format(
          "on {}, other machines could read the data; pass --token-file, --public or both", host));
    acceptor_ = Tcp::acceptor(network_, endpoint);
  } catch (const boost::system::system_error& error) {
    throw IoError(
        fmt::format("cannot listen on {} port {}: {}", host, port, error.code().message()));
  }
}

void HttpServer::run() {
  exempt_thread_from_cap();
  tick();
  network_.run();
}

void HttpServer::drain() {
  constexpr std::chrono::seconds kDrainTime(10);
  boost::asio::post(network_, [this, deadline = Session::Clock::now() + kDrainTime] {
    hub_.is_draining = true;
    drain_deadline_ = deadline;
    acceptor_.close();
  });
}

void HttpServer::accept() {
  is_accepting_ = true;
  acceptor_.async_accept(
      [this](boost::system::error_code failure, boost::asio::ip::tcp::socket socket) {
        // With no descriptor left, trying again at once would spin. The next tick tries.
        is_accepting_ = false;
        hub_.lacks_descriptors = failure == boost::asio::error::no_descriptors;
        if (failure) return;
        std::make_shared<Session>(std::move(socket), hub_)->await_request();
        if (!hub_.is_draining) accept();
      });
}

// One timer for all costs less than setting one three times in each request.
void HttpServer::tick() {
  const auto now = Session::Clock::now();
  for (Session* session : hub_.sessions) session->check_time(now);
  if (hub_.is_draining && hub_.sessions.empty() && !is_accepting_) return;
  hub_.is_overdue = hub_.is_draining && now > drain_deadline_;
  hub_.lacks_descriptors = false;
  if (!is_accepting_ && !hub_.is_draining) accept();
  timer_.expires_after(std::chrono::milliseconds(200));
  timer_.async_wait([this](boost::system::error_code) { tick(); });
}

}  // namespace cubesvd::app
