#include "http_server.hpp"

#include <fmt/format.h>

#include "common/json.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/base/stopwatch.hpp"

namespace cubesvd::app {
namespace {

using namespace std::chrono_literals;

// Each open connection holds a thread. Further ones wait for a turn.
constexpr size_t kThreads = 256;
constexpr int kRequestsPerTurn = 1000;
constexpr auto kRequestTime = 10s;
constexpr auto kIdleTime = 5s;

// The request that a thread is serving, which cpp-httplib gives its hooks no way to reach.
struct Exchange {
  const Connection* connection = nullptr;
  Stopwatch stopwatch;
  bool is_parsed = false;
  bool is_answered = false;
  bool is_last = false;
};
thread_local Exchange exchange;

bool has_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") ||
         (request.has_header("Content-Length") &&
          request.get_header_value("Content-Length") != "0");
}

constexpr const char* kLongUrl = "the URL is too long";

// cpp-httplib answers nothing until it has the whole first line.
void refuse_endless_url(httplib::Stream& stream) {
  const std::string body = to_text({{"error", kLongUrl}});
  stream.write(
      fmt::format("HTTP/1.1 414 URI Too Long\r\nConnection: close\r\nContent-Type: "
                  "application/json\r\nContent-Length: {}\r\n\r\n{}",
                  body.size(), body));
}

// For what cpp-httplib refuses on its own.
void explain(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return;
  if (exchange.connection->is_over_time())
    return refuse(response, 408, "the request took too long to arrive");
  if (exchange.connection->is_over_size() && !exchange.is_parsed)
    return refuse(response, 431, "the headers are too long");
  if (exchange.connection->is_over_size() || response.status == 413)
    return refuse(response, 413, fmt::format("the body is over {} bytes", HttpServer::kMaxBody));
  refuse(response, response.status, response.status == 414 ? kLongUrl : "the request is malformed");
}

}  // namespace

void refuse(httplib::Response& response, int status, const std::string& cause) {
  response.status = status;
  response.set_content(to_text({{"error", cause}}), "application/json");
}

HttpServer::HttpServer(const Observer& observer) {
  new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  set_tcp_nodelay(true);
  set_keep_alive_max_count(kRequestsPerTurn);
  set_default_headers({{"X-Content-Type-Options", "nosniff"}});
  // The default, SO_REUSEPORT, would let a second service share the port without a word.
  set_socket_options([](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  set_error_handler(Handler(explain));
  set_post_routing_handler([this, observer](const httplib::Request& request,
                                            httplib::Response& response) {
    // A body that was not read must not be taken for the next request.
    const bool is_in_step = exchange.is_parsed && (request.method == "POST" ? response.status == 200
                                                                            : !has_body(request));
    exchange.is_answered = true;
    exchange.is_last = exchange.is_last || !is_in_step || is_draining_;
    if (exchange.is_last) {
      response.headers.erase("Keep-Alive");
      response.headers.erase("Connection");
      response.set_header("Connection", "close");
    }
    observer(request, response.status, exchange.stopwatch.seconds());
  });
}

int HttpServer::bind(const std::string& host, int port) {
  errno = 0;
  const int bound = port == 0 ? bind_to_any_port(host) : bind_to_port(host, port) ? port : -1;
  if (bound < 0)
    throw IoError(
        fmt::format("cannot listen on {} port {}: {}", host, port,
                    errno == 0 ? "there is no such host" : std::generic_category().message(errno)));
  // The packaged library lets only five connections wait.
  ::listen(svr_sock_, SOMAXCONN);
  return bound;
}

void HttpServer::drain() {
  is_draining_ = true;
  // Unlike `stop`, this also works before the server runs.
  const socket_t listening = svr_sock_.exchange(INVALID_SOCKET);
  ::shutdown(listening, SHUT_RDWR);
}

bool HttpServer::wait_for_request(const Connection& connection) const {
  constexpr auto kGlance = 200ms;
  for (auto waited = 0ms; waited < kIdleTime; waited += kGlance) {
    if (connection.wait_for_input(kGlance)) return true;
    if (is_draining_) break;
  }
  return false;
}

bool HttpServer::process_and_close_socket(socket_t socket) {
  Connection connection(socket);
  const auto on_parsed = [&](httplib::Request& request) {
    exchange.is_parsed = true;
    // Many ranges would multiply the size of an answer.
    request.ranges.clear();
    connection.allow(kMaxBody + kMaxHead, kRequestTime);
  };
  for (int number = 1; wait_for_request(connection); ++number) {
    exchange = {.connection = &connection, .is_last = number == kRequestsPerTurn};
    connection.allow(kMaxHead, kRequestTime);
    bool wants_to_close = false;
    const bool is_sound = process_request(connection, exchange.is_last, wants_to_close, on_parsed);
    if (is_sound && !exchange.is_last && !wants_to_close) continue;
    if (!exchange.is_answered && connection.is_over_size()) refuse_endless_url(connection);
    if (exchange.is_answered || connection.is_over_size()) connection.linger();
    break;
  }
  return true;
}

}  // namespace cubesvd::app
