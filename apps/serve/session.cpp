#include "serve/session.hpp"

#include <poll.h>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

namespace cubesvd::app {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;

// A proxy must close an idle connection before the service does, or the proxy may send a request
// on a connection that is closing. Common proxies wait for 60 to 600 seconds.
constexpr auto kIdleTime = 620s;
// The idle time that applies while the process is out of file descriptors.
constexpr auto kIdleTimeWhenCrowded = 5s;
constexpr auto kRequestTime = 10s;
constexpr auto kLingerTime = 1s;
constexpr Count kRequestsPerConnection = 1000;
constexpr Count kMostBytesHeld = Count{256} << 20U;
// The nonstandard status that proxies log when a client closes the connection before the response.
constexpr int kClientHasLeft = 499;
// Beast's number for HTTP/1.1, the first version in which keep-alive is the default.
constexpr unsigned kHttp11 = 11;
constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

HttpResponse long_url() { return refusal(414, "the URL is too long"); }

// Whether the headers leave no doubt about where the body ends.
bool has_clear_framing(const http::request_header<>& head) {
  const auto encodings = head.count(http::field::transfer_encoding);
  return encodings == 0 || (encodings == 1 && head.count(http::field::content_length) == 0 &&
                            boost::beast::iequals(head[http::field::transfer_encoding], "chunked"));
}

}  // namespace

Session::Session(asio::ip::tcp::socket socket, SharedState& shared)
    : socket_(std::move(socket)), shared_(shared), buffer_(2 * kMaxHead) {
  Failure ignored;
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  shared_.sessions.insert(this);
}

Session::~Session() {
  set_bytes_held(0);
  shared_.sessions.erase(this);
}

void Session::enter(Phase phase, Clock::duration allowed) {
  phase_ = phase;
  deadline_ = Clock::now() + allowed;
}

void Session::set_bytes_held(Count bytes) {
  shared_.bytes_held -= bytes_held_;
  shared_.bytes_held += bytes;
  bytes_held_ = bytes;
}

void Session::enforce_deadline(Clock::time_point now) {
  if (phase_ == Phase::working) return;
  // This is meaningful only in the idle phase, whose deadline is kIdleTime after its start.
  const auto idle_since = deadline_ - kIdleTime;
  const bool is_long_idle = now > idle_since + kIdleTimeWhenCrowded;
  const bool must_close_early =
      phase_ == Phase::idle && (shared_.is_draining || (shared_.lacks_descriptors && is_long_idle));
  if (now < deadline_ && !must_close_early) return;
  Failure ignored;
  // Cancelling a read leaves the socket open, so that a slow request still gets its 408 response.
  if (phase_ == Phase::reading) {
    socket_.cancel(ignored);
  } else {
    socket_.close(ignored);
  }
}

void Session::await_request() {
  constexpr Count kUsualHead = 1024;
  // A pipelined request may already be in the buffer.
  if (buffer_.size() > 0) return read_head();
  enter(Phase::idle, kIdleTime);
  if (buffer_.capacity() > 4 * kUsualHead) buffer_.shrink_to_fit();
  socket_.async_read_some(buffer_.prepare(kUsualHead),
                          [self = shared_from_this()](Failure failure, Count bytes) {
                            self->buffer_.commit(bytes);
                            if (!failure) self->read_head();
                          });
}

void Session::read_head() {
  enter(Phase::reading, kRequestTime);
  began_ = Clock::now();
  request_ = {};
  path_.clear();
  parser_.emplace();
  parser_->header_limit(kMaxHead);
  parser_->body_limit(kMaxBody);
  http::async_read_header(
      socket_, buffer_, *parser_,
      [self = shared_from_this()](Failure failure, Count) { self->on_head(failure); });
}

void Session::on_head(Failure failure) {
  const auto& head = parser_->get();
  if (head.target().size() > kMaxUrl) return respond(long_url());
  parse_target({head.target().data(), head.target().size()}, request_);
  path_ = request_.path;
  if (failure) return on_read_failure(failure);
  if (!has_clear_framing(head)) {
    // Where this body ends is unknown, so nothing after the head may be read as a request.
    must_close_ = true;
    return respond(refusal(400, "the only Transfer-Encoding is chunked, without a Content-Length"));
  }
  request_.host = std::string(head[http::field::host]);
  request_.method = std::string(head.method_string());
  request_.content_type = std::string(head[http::field::content_type]);
  request_.content_encoding = std::string(head[http::field::content_encoding]);
  request_.authorization = std::string(head[http::field::authorization]);
  request_.has_length = parser_->chunked() || parser_->content_length();
  if (auto response = shared_.service.respond_at_once(request_))
    return respond(std::move(*response));
  if (head.method() == http::verb::get || head.method() == http::verb::head) return start_work();
  enter(Phase::reading, kRequestTime);
  if (!boost::beast::iequals(head[http::field::expect], "100-continue")) return read_body({});
  asio::async_write(
      socket_, asio::buffer(kContinue.data(), kContinue.size()),
      [self = shared_from_this()](Failure sending, Count) { self->read_body(sending); });
}

void Session::read_body(Failure failure) {
  if (failure) return on_read_failure(failure);
  set_bytes_held(parser_->get().body().size());
  if (shared_.bytes_held > kMostBytesHeld)
    return respond(refusal(503, "too many batches are under way; try again"));
  if (parser_->is_done()) {
    request_.body = std::move(parser_->get().body());
    return start_work();
  }
  // Beast reads no more at once than the buffer has room for.
  if (parser_->get().body().size() > buffer_.capacity()) buffer_.reserve(kMaxHead);
  http::async_read_some(
      socket_, buffer_, *parser_,
      [self = shared_from_this()](Failure reading, Count) { self->read_body(reading); });
}

void Session::on_read_failure(Failure failure) {
  if (failure == asio::error::operation_aborted)
    return respond(refusal(408, "the request took too long to arrive"));
  if (failure == http::error::body_limit) return respond(body_too_long());
  if (failure == http::error::header_limit && !parser_->is_header_done()) {
    const std::string_view unread(static_cast<const char*>(buffer_.data().data()), buffer_.size());
    const bool is_in_url = parser_->get().target().empty() && unread.find('\n') > kMaxUrl;
    return respond(is_in_url ? long_url() : refusal(431, "the headers are too long"));
  }
  // A failure that does not come from the HTTP parser means that the client has gone.
  const bool is_parse_error =
      failure.category() == make_error_code(http::error::bad_target).category();
  if (is_parse_error && failure != http::error::end_of_stream)
    respond(refusal(400, "the request is malformed"));
}

void Session::start_work() {
  phase_ = Phase::working;
  const bool is_write = Service::is_write(request_);
  const bool is_batch = !is_write && request_.method == "POST";
  // The pointer to the session moves back to the network thread with the response, so that the
  // session is never destroyed on a worker thread.
  auto on_done = [self = shared_from_this(),
                  network = socket_.get_executor()](HttpResponse response) mutable {
    asio::post(network, [session = std::move(self), done = std::move(response)]() mutable {
      session->respond(std::move(done));
    });
  };
  Workers& pool = is_write ? shared_.writer : shared_.workers;
  pool.add({.work = shared_.service.work_for(std::move(request_)),
            .check_cancelled = [this] { return check_cancelled(); },
            .on_done = std::move(on_done),
            .is_long = is_batch});
}

// Returns a response if the work should stop early. This runs on a worker thread, which is safe
// because the network thread leaves a session alone in the working phase.
std::optional<HttpResponse> Session::check_cancelled() {
  // A client may close its sending side and still read, so quick work is always finished.
  constexpr auto kGrace = 200ms;
  if (shared_.is_drain_overdue) return refusal(503, "the service is stopping");
  if (Clock::now() - began_ < kGrace) return std::nullopt;
  pollfd watched{socket_.native_handle(), POLLRDHUP, 0};
  const bool has_hung_up = ::poll(&watched, 1, 0) > 0;
  if (!has_hung_up) return std::nullopt;
  return refusal(kClientHasLeft, "the client closed the connection");
}

void Session::respond(HttpResponse response) {
  const auto& head = parser_->get();
  ++answered_;
  // A body that was not read must not be taken for the next request.
  const bool is_last = must_close_ || !parser_->is_done() || !parser_->keep_alive() ||
                       answered_ == kRequestsPerConnection || shared_.is_draining;
  shared_.service.count_request(path_, response.status,
                                std::chrono::duration<double>(Clock::now() - began_).count());
  response_ = {};
  response_.result(static_cast<unsigned>(response.status));
  response_.set(http::field::content_type, response.content_type);
  response_.set("X-Content-Type-Options", "nosniff");
  if (response.status == 401) response_.set(http::field::www_authenticate, "Bearer");
  if (!response.allow.empty()) response_.set(http::field::allow, response.allow);
  if (is_last || head.version() < kHttp11)
    response_.set(http::field::connection, is_last ? "close" : "keep-alive");
  response_.content_length(response.body.size());
  if (head.method() != http::verb::head) response_.body() = std::move(response.body);
  parser_.reset();
  set_bytes_held(response_.body().size());
  enter(Phase::writing, kRequestTime);
  http::async_write(socket_, response_,
                    [self = shared_from_this(), is_last](Failure failure, Count) {
                      // Unlike clear(), the swap frees the memory.
                      std::string().swap(self->response_.body());
                      self->set_bytes_held(0);
                      if (failure) return;
                      if (!is_last) return self->await_request();
                      self->enter(Phase::closing, kLingerTime);
                      self->socket_.shutdown(asio::socket_base::shutdown_send, failure);
                      self->discard_input(failure);
                    });
}

// A lingering close. Closing a socket with unread input resets the connection, and the client could
// then lose the last response.
void Session::discard_input(Failure failure) {
  if (failure) return;
  buffer_.clear();
  socket_.async_read_some(
      buffer_.prepare(kMaxUrl),
      [self = shared_from_this()](Failure reading, Count) { self->discard_input(reading); });
}

}  // namespace cubesvd::app
