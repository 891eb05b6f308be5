#include "connection.hpp"

#include <poll.h>

namespace cubesvd::app {

Connection::~Connection() { ::close(socket_); }

bool Connection::wait_for(short event, Clock::duration time) const {
  pollfd watched{socket_, event, 0};
  return time.count() > 0 &&
         ::poll(&watched, 1,
                static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(time).count())) > 0;
}

bool Connection::wait_for_input(Clock::duration time) const {
  return !unread_.empty() || wait_for(POLLIN, time);
}

void Connection::allow(size_t bytes, Clock::duration time) {
  bytes_left_ = bytes;
  deadline_ = Clock::now() + time;
}

void Connection::linger() {
  ::shutdown(socket_, SHUT_WR);
  allow(SIZE_MAX, std::chrono::seconds(1));
  for (std::array<char, 4096> ignored{}; read(ignored.data(), ignored.size()) > 0;) {
  }
}

bool Connection::is_readable() const { return wait_for_input(deadline_ - Clock::now()); }

bool Connection::is_writable() const { return wait_for(POLLOUT, std::chrono::seconds(1)); }

ssize_t Connection::read(char* into, size_t size) {
  if (is_over_size() || !is_readable()) return -1;
  if (unread_.empty()) {
    const ssize_t count = ::recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count <= 0) return count;
    unread_ = {buffer_.data(), static_cast<size_t>(count)};
  }
  const size_t count = unread_.copy(into, std::min(size, bytes_left_));
  unread_.remove_prefix(count);
  bytes_left_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, size_t size) {
  const Clock::time_point limit = Clock::now() + std::chrono::seconds(10);
  for (std::string_view rest(bytes, size); !rest.empty();) {
    const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno != EAGAIN || !wait_for(POLLOUT, limit - Clock::now()))) return -1;
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return static_cast<ssize_t>(size);
}

}  // namespace cubesvd::app
