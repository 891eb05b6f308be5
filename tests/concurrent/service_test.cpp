#include <fmt/format.h>
#include <httplib.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "bench/harness/running_service.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

constexpr const char* kAsk = "/recommend?user=ada&item=harbour&n=3";

// A connection that sends bytes as they are.
class RawClient {
 public:
  explicit RawClient(int port) : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{
        AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
    is_connected =
        ::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
  }
  ~RawClient() { ::close(socket_); }
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;

  void send(const std::string& bytes) const {
    ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  // Up to the end of the connection, or until it holds `wanted`.
  [[nodiscard]] std::string receive(const std::string& wanted = "never") const {
    std::string all;
    for (char byte = 0; !all.ends_with(wanted) && ::recv(socket_, &byte, 1, 0) == 1;) all += byte;
    return all;
  }

  bool is_connected = false;

 private:
  int socket_;
};

std::string describe(const httplib::Result& result) {
  return result ? fmt::format("{} {}", result->status, result->body) : "no answer";
}

template <class Condition>
bool soon(const Condition& holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

struct Served : Files {
  std::string install(const std::string& kind) const {
    return write("model.npz", read_whole_file(stored_model("v1", kind)));
  }
  std::string get(const std::string& target) { return describe(client.Get(target)); }
  std::string post(const std::string& body) {
    return describe(client.Post("/recommend", body, "application/x-www-form-urlencoded"));
  }

  [[nodiscard]] std::string raw(const std::string& bytes) const {
    const RawClient own(service.port());
    own.send(bytes);
    return own.receive();
  }

  std::string model = install("train-auto");
  app::RunningService service{model};
  httplib::Client client{"127.0.0.1", service.port()};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(service_test, Served)

BOOST_AUTO_TEST_CASE(it_answers_as_the_program_does) {
  const auto expected = [&](Strings arguments) {
    arguments.insert(arguments.end(), {"--json", "--threads", "1"});
    return "200 " + cli_text(arguments);
  };
  const std::string one = expected(
      {"recommend", model, "--user", "ada", "--item", "harbour", "--given", "sky,Sea", "-n", "2"});
  BOOST_CHECK_EQUAL(get("/recommend?user=ada&item=harbour&given=sky&given=Sea&n=2"), one);
  BOOST_CHECK_EQUAL(get("/similar?mode=tag&label=sea&n=3"),
                    expected({"similar", model, "--mode", "tag", "sea", "-n", "3"}));
  BOOST_CHECK_EQUAL(get("/info"), expected({"info", model}));
  const std::string request = R"({"user": "ada", "item": "harbour", "given": ["sky", "Sea"]})";
  const Json batch = Json::parse(
      post(fmt::format(R"({{"n": 2, "requests": [{}]}})", fmt::join(Strings(300, request), ",")))
          .substr(4));
  BOOST_CHECK_EQUAL(batch.at("results"), Json(300, Json::parse(one.substr(4))));
  BOOST_CHECK(mentions(get("/healthz"), {"200 "}));
  BOOST_CHECK(mentions(get("/secret"), {"404 "}));
  BOOST_CHECK(mentions(get("/metrics"),
                       {"requests_total{path=\"/recommend\",code=\"200\"} 2\n",
                        "{path=\"other\",code=\"404\"} 1\n", "request_seconds_count 6\n"}));
  BOOST_CHECK(mentions(service.process().out(), {"127.0.0.1"}));
  const app::Finished second = app::Process({app::sibling_program("cubesvd-serve"), model, "--port",
                                             fmt::to_string(service.port())})
                                   .wait();
  BOOST_CHECK(mentions(second.err, {"cannot listen", "in use"}));
}

BOOST_AUTO_TEST_CASE(a_bad_request_gets_its_cause) {
  for (const char* count : {"0", "101", "-1", "2.5", "x", ""})
    BOOST_CHECK(mentions(get(std::string("/recommend?user=ada&n=") + count), {"400 ", "1 to 100"}));
  BOOST_CHECK(mentions(get("/recommend"), {"400 ", "user or item"}));
  BOOST_CHECK(mentions(get("/recommend?usr=ada&item=harbour"), {"400 ", "usr"}));
  BOOST_CHECK(mentions(get("/recommend?user=%FF"), {"400 ", "UTF-8"}));
  BOOST_CHECK(mentions(get("/similar?mode=colour&label=x"), {"400 ", "no mode"}));
  BOOST_CHECK(mentions(get("/similar?mode=tag&label=shpi"), {"404 ", "did you mean"}));
  BOOST_CHECK(mentions(describe(client.Put("/info", "x", "text/plain")), {"405 "}));
  BOOST_CHECK(mentions(post("{"), {"400 ", "not JSON"}));
  BOOST_CHECK(
      mentions(post(R"({"requests": [{"user": 1}, {"user": []}]})"), {"400 ", "request 2"}));
  BOOST_CHECK(mentions(
      post(R"({"requests": [)" + std::string(100'000, '[') + std::string(100'001, ']') + "}"),
      {"400 ", "object"}));
  BOOST_CHECK(
      mentions(post(fmt::format(R"({{"requests": [{}]}})", fmt::join(Strings(1001, "{}"), ","))),
               {"400 ", "1000"}));
}

BOOST_AUTO_TEST_CASE(no_request_may_grow_without_limit) {
  const std::string large(1'200'000, ' ');
  const std::string head = "POST /recommend HTTP/1.1\r\n";
  BOOST_CHECK(mentions(raw(head + "Content-Length: 99999999999\r\n\r\n"), {" 413 ", "1048576"}));
  BOOST_CHECK(mentions(
      raw(head + fmt::format("Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{}", large.size(), large)),
      {" 413 "}));
  BOOST_CHECK(mentions(raw(head + "Name: " + std::string(40'000, 'x')), {" 431 "}));
  BOOST_CHECK(mentions(raw("GET /" + std::string(40'000, 'x')), {" 414 "}));
  const std::string smuggled =
      raw("GET /healthz HTTP/1.1\r\nContent-Length: 22\r\n\r\nGET /info HTTP/1.1\r\n\r\n");
  BOOST_CHECK(smuggled.ends_with("{\"status\":\"ok\"}\n"));
  client.set_compress(true);
  BOOST_CHECK(mentions(post(large), {"413 "}));
}

BOOST_AUTO_TEST_CASE(reloads_drop_no_request_and_survive_a_bad_file) {
  const std::string before = get(kAsk);
  const auto reload = [&](const std::string& counter) {
    service.send(SIGHUP);
    BOOST_REQUIRE(soon([&] { return get("/metrics").find(counter) != std::string::npos; }));
  };
  std::vector<std::set<std::string>> seen(8);
  std::vector<std::jthread> clients;
  clients.reserve(seen.size());
  for (auto& answers : seen) {
    clients.emplace_back([&](const std::stop_token& stop) {
      httplib::Client own("127.0.0.1", service.port());
      own.set_keep_alive(true);
      do answers.insert(describe(own.Get(kAsk)));
      while (!stop.stop_requested());
    });
  }
  for (int round = 1; round <= 9; ++round) {
    std::ignore = install(round % 2 == 0 ? "train-auto" : "train-mix");
    reload(fmt::format("{{result=\"ok\"}} {}\n", round));
  }
  const std::string after = get(kAsk);
  write("model.npz", "not a model");
  reload("{result=\"failed\"} 1\n");
  clients.clear();
  BOOST_CHECK(before.starts_with("200 ") && after.starts_with("200 ") && before != after &&
              get(kAsk) == after);
  for (const auto& answers : seen)
    BOOST_CHECK_EQUAL(answers.count(before) + answers.count(after), answers.size());
  service.send(SIGTERM);
  const app::Finished finished = service.process().wait();
  BOOST_CHECK_MESSAGE(finished.status == 0, finished.err);
  BOOST_CHECK(mentions(finished.err, {"not a valid model", "goes on serving"}));
}

BOOST_AUTO_TEST_CASE(a_stop_lets_a_request_under_way_finish) {
  const std::string body = R"({"requests": [{"user": "ada"}]})";
  const RawClient slow(service.port());
  slow.send(
      fmt::format("POST /recommend HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
                  body.size()));
  BOOST_CHECK(mentions(slow.receive("\r\n\r\n"), {"100 Continue"}));
  service.send(SIGTERM);
  BOOST_CHECK(soon([&] { return !RawClient(service.port()).is_connected; }));
  slow.send(body);
  BOOST_CHECK(mentions(slow.receive(), {"200 OK", "Connection: close", "\"score\""}));
  BOOST_CHECK_EQUAL(service.process().wait().status, 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
