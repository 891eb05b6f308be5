#include "serve/http_server.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>

#include "common/descriptors.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/limits.hpp"

namespace cubesvd::app {

HttpServer::HttpServer(Service& service, const std::string& host, int port, int threads)
    : shared_{service, workers_, writer_}, workers_(threads) {
  using Tcp = boost::asio::ip::tcp;
  allow_all_descriptors();
  try {
    const auto addresses =
        Tcp::resolver(network_).resolve(host, std::to_string(port), Tcp::resolver::passive);
    // A name such as localhost has both kinds of address. Prefer IPv4, which always works.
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
    shared_.is_draining = true;
    drain_deadline_ = deadline;
    acceptor_.close();
  });
}

void HttpServer::accept() {
  is_accepting_ = true;
  acceptor_.async_accept(
      [this](boost::system::error_code failure, boost::asio::ip::tcp::socket socket) {
        is_accepting_ = false;
        shared_.lacks_descriptors = failure == boost::asio::error::no_descriptors;
        // With no file descriptor left, an immediate retry would spin, so the next tick retries.
        if (failure) return;
        std::make_shared<Session>(std::move(socket), shared_)->await_request();
        if (!shared_.is_draining) accept();
      });
}

// Checks the deadlines of all sessions. One periodic timer is cheaper than a timer per session,
// which each request would have to set three times.
void HttpServer::tick() {
  constexpr std::chrono::milliseconds kTickInterval(200);
  const auto now = Session::Clock::now();
  for (Session* session : shared_.sessions) session->enforce_deadline(now);
  if (shared_.is_draining && shared_.sessions.empty() && !is_accepting_) return;
  shared_.is_drain_overdue = shared_.is_draining && now > drain_deadline_;
  shared_.lacks_descriptors = false;
  if (!is_accepting_ && !shared_.is_draining) accept();
  timer_.expires_after(kTickInterval);
  timer_.async_wait([this](boost::system::error_code) { tick(); });
}

}  // namespace cubesvd::app
