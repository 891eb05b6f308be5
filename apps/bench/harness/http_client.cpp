#include "bench/harness/http_client.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>

namespace cubesvd::app {

HttpClient::HttpClient(int port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
  is_connected_ =
      ::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

HttpClient::~HttpClient() { ::close(socket_); }

std::string HttpClient::post_of(std::string_view body, std::string_view headers) {
  return fmt::format("POST /recommend HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", headers,
                     body.size(), body);
}

void HttpClient::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string HttpClient::receive(std::string_view wanted) const {
  std::string all;
  std::array<char, 4096> piece{};
  while (wanted.empty() || !all.ends_with(wanted)) {
    // Peek first, and then consume only the bytes up to the end of `wanted`.
    const ssize_t seen = ::recv(socket_, piece.data(), piece.size(), MSG_PEEK);
    if (seen <= 0) break;
    const std::size_t before = all.size();
    all.append(piece.data(), seen);
    const std::size_t found = wanted.empty() ? std::string::npos : all.find(wanted);
    if (found != std::string::npos) all.resize(found + wanted.size());
    ::recv(socket_, piece.data(), all.size() - before, MSG_WAITALL);
  }
  return all;
}

std::string HttpClient::response() const {
  constexpr std::string_view kLength = "Content-Length: ";
  const std::string head = receive("\r\n\r\n");
  const std::size_t length = head.find(kLength);
  if (length == std::string::npos) return "no answer";
  std::string body(std::stoul(head.substr(length + kLength.size())), '\0');
  if (!body.empty() && ::recv(socket_, body.data(), body.size(), MSG_WAITALL) != std::ssize(body))
    return "no answer";
  // The status code, with the space after it, follows the first space of "HTTP/1.1 200 OK".
  constexpr std::size_t kStatusLength = 4;
  return head.substr(head.find(' ') + 1, kStatusLength) + body;
}

std::string HttpClient::request(std::string_view method, std::string_view token,
                                std::string_view target, std::string_view body) const {
  send(fmt::format("{} {} HTTP/1.1\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{}",
                   method, target, token, body.size(), body));
  return response();
}

std::string HttpClient::write(std::string_view token, std::string_view target,
                              std::string_view body) const {
  return request(body.empty() ? "DELETE" : "POST", token, target, body);
}

std::string HttpClient::get(std::string_view target, std::string_view token) const {
  if (!token.empty()) return request("GET", token, target);
  send(fmt::format("GET {} HTTP/1.1\r\n\r\n", target));
  return response();
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return encoded;
}

}  // namespace cubesvd::app
