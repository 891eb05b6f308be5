#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <deque>
#include <filesystem>
#include <set>
#include <thread>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "common/descriptors.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

using app::HttpClient;

constexpr const char* kBatch = R"({"requests": [{"user": "ada"}]})";
constexpr const char* kAsk = "/recommend?user=ada&item=harbour&n=3";

struct Served : Files {
  std::string install(const std::string& kind) const {
    return write("model.npz", read_whole_file(stored_model("v1", kind)));
  }
  [[nodiscard]] std::string get(const std::string& target) const {
    return HttpClient(service.port()).get(target);
  }
  [[nodiscard]] std::string post(const std::string& body, const std::string& headers = "") const {
    const HttpClient own(service.port());
    own.send(HttpClient::post_of(body, headers));
    return own.response();
  }
  [[nodiscard]] bool counts(const std::string& line) const {
    return soon([&] { return get("/metrics").find(line) != std::string::npos; });
  }
  [[nodiscard]] std::string raw(const std::string& bytes) const {
    const HttpClient own(service.port());
    own.send(bytes);
    return own.receive();
  }

  std::string model = install("train-auto");
  app::RunningService service{model};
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
  Json info = Json::parse(get("/info").substr(4));
  BOOST_CHECK(mentions(app::Process({"sha256sum", model}).wait().out,
                       {info.at("model").at("sha256").get<std::string>() + "  "}));
  BOOST_CHECK_EQUAL(info.at("unknown_share").at("user"), 0);
  info.erase("model");
  info.erase("unknown_share");
  BOOST_CHECK_EQUAL(info, cli_json({"info", model, "--threads", "1"}));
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

BOOST_AUTO_TEST_CASE(any_mode_is_ranked_and_answers_are_narrowed) {
  const auto expected = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"recommend", model, "--json", "--threads", "1"});
    return "200 " + cli_text(arguments);
  };
  BOOST_CHECK_EQUAL(get("/predict?mode=item&tag=sea&exclude=lane&n=2"),
                    expected({"--tag", "sea", "--exclude", "lane", "-n", "2"}));
  BOOST_CHECK_EQUAL(get("/recommend?user=ada&prefix=S&explain=true"),
                    expected({"--user", "ada", "--prefix", "S", "--explain"}));
  BOOST_CHECK(mentions(get("/predict?mode=item&item=lane"), {"400 ", "mode to rank"}));
  BOOST_CHECK(mentions(get("/predict?mode=item&tga=sea"), {"400 ", "tga"}));
  BOOST_CHECK(mentions(get("/recommend?user=ada&explain=maybe"), {"400 ", "true or false"}));
}

BOOST_AUTO_TEST_CASE(a_bad_request_gets_its_cause) {
  for (const char* count : {"0", "101", "-1", "2.5", "x", ""})
    BOOST_CHECK(mentions(get(std::string("/recommend?user=ada&n=") + count), {"400 ", "1 to 100"}));
  BOOST_CHECK(mentions(get("/recommend"), {"400 ", "user or item"}));
  BOOST_CHECK(mentions(get("/recommend?usr=ada&item=harbour"), {"400 ", "usr"}));
  BOOST_CHECK(mentions(get("/recommend?user=%FF"), {"400 ", "UTF-8"}));
  BOOST_CHECK(mentions(get("/similar?mode=colour&label=x"), {"400 ", "no mode"}));
  BOOST_CHECK(mentions(get("/similar?mode=tag&label=shpi"), {"404 ", "did you mean"}));
  BOOST_CHECK(mentions(raw("PUT /info HTTP/1.1\r\nContent-Length: 1\r\n\r\nx"),
                       {" 405 ", "Allow: GET, HEAD"}));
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
  const auto post_packed = [&](const std::string& body) {
    return post(read_whole_file(write("body.gz", body)), "Content-Encoding: gzip\r\n");
  };
  BOOST_CHECK(mentions(post_packed(large), {"413 "}));
  BOOST_CHECK_EQUAL(post_packed(kBatch), post(kBatch));
  BOOST_CHECK(mentions(post(kBatch, "Content-Encoding: gzip\r\n"), {"400 ", "unpacked"}));
  BOOST_CHECK(mentions(post(kBatch, "Content-Type: multipart/form-data\r\n"), {"415 "}));
  BOOST_CHECK(mentions(raw(head + "Connection: close\r\n\r\n"), {" 411 "}));
  BOOST_CHECK(mentions(get("/recommend?user=" + std::string(9000, 'x')), {"414 "}));
  BOOST_CHECK(mentions(raw("not HTTP at all\r\n\r\n"), {" 400 ", "malformed"}));
}

BOOST_AUTO_TEST_CASE(a_value_is_all_that_follows_its_first_equals_sign) {
  const std::string answer = get("/recommend?item=v=abc&&user=YQ==&given=a+b%2B%26%&given=100%25");
  BOOST_CHECK(mentions(answer, {R"(\"v=abc\")", R"(\"YQ==\")", R"(\"a b+&%\")", R"(\"100%\")"}));
}

BOOST_AUTO_TEST_CASE(requests_may_be_pipelined_chunked_or_headless) {
  const HttpClient client(service.port());
  client.send(
      fmt::format("GET /healthz HTTP/1.1\r\n\r\nPOST /recommend HTTP/1.1\r\nAccept-Encoding: br, "
                  "gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
                  "{:x}\r\n{}\r\n0\r\n\r\nHEAD /info HTTP/1.0\r\n\r\n",
                  std::string_view(kBatch).size(), kBatch));
  BOOST_CHECK_EQUAL(client.response(), get("/healthz"));
  BOOST_CHECK_EQUAL(client.response(), post(kBatch));
  const std::string head = client.receive();
  BOOST_CHECK(head.starts_with("HTTP/1.1 200") && head.ends_with("\r\n\r\n"));
}

BOOST_AUTO_TEST_CASE(idle_and_slow_connections_hold_up_no_one) {
  const Count count = std::min<Count>(5000, app::allow_all_descriptors() - 100);
  std::deque<HttpClient> crowd;
  for (Count i = 0; i < count; ++i) {
    const HttpClient& client = crowd.emplace_back(service.port());
    if (i % 2 == 0) client.send("GET /healthz HT");
  }
  BOOST_CHECK(mentions(get("/healthz"), {"200 "}));
  BOOST_CHECK(mentions(get(kAsk), {"200 "}));
  // The first is still waited for, so the answers did not come by way of its time running out.
  crowd[0].send("TP/1.1\r\n\r\n");
  BOOST_CHECK(mentions(crowd[0].response(), {"200 "}));
  BOOST_CHECK(mentions(crowd[2].response(), {"408 "}));
  // That took ten seconds, and a proxy may still use a connection that has been idle as long.
  BOOST_CHECK(mentions(crowd[1].get("/healthz"), {"200 "}));
}

BOOST_AUTO_TEST_CASE(work_ends_when_its_client_leaves) {
  // Far more work than is done in the time that a client is given the benefit of the doubt.
  const std::string batch = HttpClient::post_of(
      fmt::format(R"({{"n": 100, "requests": [{}]}})",
                  fmt::join(Strings(1000, R"({"user": "ada", "item": "harbour"})"), ",")));
  for (int i = 0; i < 100 * Context{}.thread_count(); ++i) HttpClient(service.port()).send(batch);
  BOOST_CHECK(counts("{path=\"/recommend\",code=\"499\"}"));
}

BOOST_AUTO_TEST_CASE(only_the_first_answers_of_a_batch_look_for_spellings) {
  const std::string request =
      R"({"user": "ada", "given": ["shpi", "shp", "sihp", "shipp", "shiq"]})";
  const Json results =
      Json::parse(post(fmt::format(R"({{"requests": [{}]}})", fmt::join(Strings(50, request), ",")))
                      .substr(4))
          .at("results");
  Count hints = 0;
  for (const Json& answer : results) {
    BOOST_CHECK_EQUAL(answer.at("notices").size(), 5);
    for (const Json& notice : answer.at("notices"))
      hints += mentions(notice.get<std::string>(), {"did you mean"}) ? 1 : 0;
  }
  BOOST_CHECK_EQUAL(hints, 5 * 3);
}

BOOST_AUTO_TEST_CASE(reloads_drop_no_request_and_survive_a_bad_file) {
  const std::string before = get(kAsk);
  const auto reload = [&](const std::string& counter) {
    service.send(SIGHUP);
    BOOST_REQUIRE(counts(counter));
  };
  std::vector<std::set<std::string>> seen(8);
  std::vector<std::jthread> clients;
  clients.reserve(seen.size());
  for (auto& answers : seen) {
    clients.emplace_back([&](const std::stop_token& stop) {
      do {
        const HttpClient own(service.port());
        for (int i = 0; i < 100; ++i) answers.insert(own.get(kAsk));
      } while (!stop.stop_requested());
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
  const std::string body = kBatch;
  const HttpClient slow(service.port());
  slow.send(
      fmt::format("POST /recommend HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
                  body.size()));
  BOOST_CHECK(mentions(slow.receive("\r\n\r\n"), {"100 Continue"}));
  service.send(SIGTERM);
  BOOST_CHECK(soon([&] { return !HttpClient(service.port()).is_connected(); }));
  slow.send(body);
  BOOST_CHECK(mentions(slow.receive(), {"200 OK", "Connection: close", "\"score\""}));
  BOOST_CHECK_EQUAL(service.process().wait().status, 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
