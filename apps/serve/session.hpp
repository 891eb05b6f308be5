#pragma once

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <memory>
#include <unordered_set>

#include "serve/service.hpp"
#include "serve/workers.hpp"

namespace cubesvd::app {

class Session;

/// What the connections of one server share. Only the network thread may touch these members,
/// except the atomic one.
struct SharedState {
  Service& service;
  Workers& workers;
  /// Writes run one at a time and wait for the disk, so they have a thread of their own.
  Workers& writer;
  std::unordered_set<Session*> sessions;
  /// The total size of the request and response bodies that the sessions have in memory.
  Count bytes_held = 0;
  bool is_draining = false;
  /// No more connections can be accepted, so idle ones have to make room.
  bool lacks_descriptors = false;
  /// The drain has taken too long, so unfinished work is abandoned.
  std::atomic<bool> is_drain_overdue = false;
};

/// One client's connection. A session has no thread of its own. The handlers of its pending
/// operations own it, so it is destroyed when nothing is pending.
class Session : public std::enable_shared_from_this<Session> {
 public:
  using Clock = std::chrono::steady_clock;

  Session(boost::asio::ip::tcp::socket socket, SharedState& shared);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void await_request();
  /// Ends a wait that has passed its deadline.
  void enforce_deadline(Clock::time_point now);

 private:
  using Failure = boost::system::error_code;
  enum class Phase { idle, reading, working, writing, closing };

  void enter(Phase phase, Clock::duration allowed);
  void set_bytes_held(Count bytes);
  void read_head();
  void on_head(Failure failure);
  void read_body(Failure failure);
  void on_read_failure(Failure failure);
  void start_work();
  [[nodiscard]] std::optional<HttpResponse> check_cancelled();
  void respond(HttpResponse response);
  void discard_input(Failure failure);

  boost::asio::ip::tcp::socket socket_;
  SharedState& shared_;
  boost::beast::flat_buffer buffer_;
  std::optional<boost::beast::http::request_parser<boost::beast::http::string_body>> parser_;
  HttpRequest request_;
  std::string path_;
  boost::beast::http::response<boost::beast::http::string_body> response_;
  Phase phase_ = Phase::idle;
  Clock::time_point began_;
  Clock::time_point deadline_;
  Count bytes_held_ = 0;
  Count answered_ = 0;
  bool must_close_ = false;
};

}  // namespace cubesvd::app
