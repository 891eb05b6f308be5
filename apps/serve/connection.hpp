#pragma once

#include <httplib.h>

#include <array>
#include <chrono>

namespace cubesvd::app {

/// A client's socket, with a limit on the bytes and the time of each request. cpp-httplib itself
/// would read a header or a chunked body without end.
class Connection final : public httplib::Stream {
 public:
  using Clock = std::chrono::steady_clock;

  /// It takes over the socket.
  explicit Connection(socket_t socket) : socket_(socket) {}
  ~Connection() override;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Whether there is something to read, or the end, within `time`.
  [[nodiscard]] bool wait_for_input(Clock::duration time) const;
  /// Reading fails past this many more bytes, and so does all else past this time from now.
  void allow(size_t bytes, Clock::duration time);
  [[nodiscard]] bool is_over_size() const { return bytes_left_ == 0; }
  [[nodiscard]] bool is_over_time() const { return Clock::now() >= deadline_; }
  /// Lets the client finish sending. To close on unread bytes would destroy the last response.
  void linger();

  [[nodiscard]] bool is_readable() const override;
  [[nodiscard]] bool is_writable() const override;
  ssize_t read(char* into, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  /// The service has no use for addresses.
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }

 private:
  [[nodiscard]] bool wait_for(short event, Clock::duration time) const;

  socket_t socket_;
  std::array<char, 4096> buffer_{};
  std::string_view unread_;
  size_t bytes_left_ = 0;
  Clock::time_point deadline_;
};

}  // namespace cubesvd::app
