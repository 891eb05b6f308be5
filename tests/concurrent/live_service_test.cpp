#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <set>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "cubesvd/base/random.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

using app::HttpClient;

constexpr const char* kToken = "s3cret-token";

std::string tagging(const std::string& user, const std::string& item = "harbour") {
  return fmt::format(R"({{"taggings": [{{"user": "{}", "item": "{}", "tag": "sea"}}]}})", user,
                     item);
}

// Those that the service has acknowledged as added and as deleted.
struct ChangingUsers {
  void write_until_killed(int port, Random& random) {
    for (const HttpClient client(port);;) {
      // A write that was not answered may or may not hold, so its user is deleted first.
      const bool deletes = !doubtful.empty() || present.size() > 20 + random.below(20);
      if (doubtful.empty())
        doubtful = deletes ? present.extract(present.begin()).value() : fmt::format("u{}", count++);
      if (!(deletes ? client.write(kToken, "/taggings?user=" + doubtful)
                    : client.write(kToken, "/taggings", tagging(doubtful)))
               .starts_with("200 "))
        break;
      (deletes ? deleted : present).insert(std::exchange(doubtful, ""));
    }
  }

  std::set<std::string> present;
  std::set<std::string> deleted;
  std::string doubtful;
  Count count = 0;
};

std::set<std::string> described_parameters(const Json& api, const Json& operation) {
  std::set<std::string> names;
  for (const Json& parameter : operation.value("parameters", Json::array())) {
    const Json& own =
        parameter.contains("$ref")
            ? api.at(Json::json_pointer(parameter.at("$ref").get<std::string>().substr(1)))
            : parameter;
    names.insert(own.at("name").get<std::string>());
  }
  return names;
}

struct LiveService : Files {
  // Any service before it is killed.
  void start(Strings options = {}) {
    service.reset();
    options.insert(options.end(), {"--journal", journal, "--token-file", token});
    service = std::make_unique<app::RunningService>(model, options);
  }
  [[nodiscard]] std::string get(const std::string& target) const {
    return HttpClient(service->port()).get(target, kToken);
  }
  [[nodiscard]] std::string send(const std::string& target, const std::string& body = "") const {
    return HttpClient(service->port()).write(kToken, target, body);
  }
  [[nodiscard]] bool takes_parameter(const std::string& method, const std::string& route,
                                     const std::string& name) const {
    const std::string url = fmt::format("{}?{}=&{}", route, name,
                                        route == "/predict" && name != "mode" ? "mode=user" : "");
    const char* body = route == "/taggings" ? R"({"taggings": []})" : R"({"requests": []})";
    std::string answer;
    if (method == "get") {
      answer = get(url);
    } else if (method == "put") {
      answer = HttpClient(service->port()).request("PUT", kToken, url, R"({"tags": []})");
    } else {
      answer = send(url, method == "post" ? body : "");
    }
    return answer.find("no parameter") == std::string::npos;
  }
  [[nodiscard]] Json info() const { return Json::parse(get("/info").substr(4)); }
  [[nodiscard]] bool has_user(const std::string& user) const {
    return get("/recommend?user=" + user).find("there is no user") == std::string::npos;
  }
  [[nodiscard]] bool is_settled() const {
    return soon([&] {
      const Json status = info().at("journal");
      return status.at("backlog") == 0 && status.at("unerased") == 0;
    });
  }
  [[nodiscard]] bool are_in_files(const std::string& bytes) const {
    return std::ranges::any_of(
        std::filesystem::recursive_directory_iterator(folder.path()), [&](const auto& file) {
          return file.is_regular_file() && file.path().filename() != "next.npz" &&
                 read_whole_file(file.path()).find(bytes) != std::string::npos;
        });
  }

  std::string model = write("model.npz", read_whole_file(stored_model("v1", "train-auto")));
  std::string token = write("token", fmt::format("{}\r\n", kToken));
  std::string journal = path("journal.db");
  std::unique_ptr<app::RunningService> service;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(live_service_test, LiveService)

BOOST_AUTO_TEST_CASE(writing_needs_the_options_and_the_token) {
  const app::RunningService closed(model);
  BOOST_CHECK(mentions(HttpClient(closed.port()).write(kToken, "/taggings", tagging("eve")),
                       {"403 ", "--journal"}));
  const auto fails_with = [&](Strings options, const std::string& cause) {
    options.insert(options.begin(), {app::sibling_program("cubesvd-serve"), model, "--port", "0"});
    return mentions(app::Process(options).wait().err, {cause});
  };
  BOOST_CHECK(fails_with({"--journal", journal}, "--token-file"));
  BOOST_CHECK(
      fails_with({"--journal", journal, "--token-file", write("blank", " \n")}, "one token"));
  BOOST_CHECK(fails_with({"--journal", model, "--token-file", token}, "not a database"));
  start({"--max-journal", "2"});
  BOOST_CHECK(fails_with({"--journal", journal, "--token-file", token}, "another process"));
  for (const char* wrong : {"", "s3cret", "s3cret-tokeN"})
    BOOST_CHECK(mentions(HttpClient(service->port()).write(wrong, "/taggings?user=ada"), {"401 "}));
  BOOST_CHECK(mentions(send("/taggings", R"({"taggings": [{"user": "eve", "item": "x"}]})"),
                       {"400 ", "tagging 1", "tag"}));
  BOOST_CHECK(mentions(
      send("/taggings", R"({"taggings": [{"user": 1, "item": 2, "tag": 3, "time": "noon"}]})"),
      {"400 ", "noon"}));
  BOOST_CHECK(mentions(send("/taggings?user=ada&item="), {"400 ", "leave it out"}));
  BOOST_CHECK(mentions(send("/taggings?user=ada&itme=x"), {"400 ", "itme"}));
  for (const char* answer : {"200 {\"added\":1}\n", "200 {\"added\":0}\n"})
    BOOST_CHECK_EQUAL(send("/taggings", tagging("eve")), answer);
  BOOST_CHECK(mentions(send("/taggings", tagging("fay")), {"200 "}));
  BOOST_CHECK(mentions(send("/taggings", tagging("gwen")), {"429 ", "journal"}));
  BOOST_CHECK_EQUAL(send("/taggings", tagging("fay")), "200 {\"added\":0}\n");
  BOOST_CHECK(has_user("eve") && !has_user("gwen"));
  BOOST_CHECK_EQUAL(info().at("unknown_share").at("user"), 0.5);
  BOOST_CHECK(mentions(
      get("/metrics"),
      {"journal_taggings 2\n", "unknown_share{mode=\"user\"} 0.5\n", "model_age_seconds"}));
  BOOST_CHECK(!mentions(
      service->process().out() + service->process().err() + get("/metrics") + get("/info"),
      {"s3cret"}));
}

BOOST_AUTO_TEST_CASE(a_deletion_reaches_the_files_and_later_models) {
  const std::string original = read_whole_file(model);
  start();
  for (int i = 0; i < 300; ++i)
    BOOST_REQUIRE(mentions(
        send("/taggings", tagging(i % 3 == 0 ? "secretive" : "eve", fmt::to_string(i))), {"200 "}));
  BOOST_CHECK(are_in_files("secretive") && are_in_files("\"ada\""));
  BOOST_CHECK_EQUAL(send("/taggings?user=secretive"), "200 {\"removed\":100}\n");
  BOOST_CHECK(mentions(send("/taggings?user=ada"), {"200 "}));
  BOOST_CHECK(!has_user("ada") && !has_user("secretive"));
  BOOST_CHECK(is_settled());
  BOOST_CHECK(!are_in_files("secretive") && !are_in_files("\"ada\""));

  // The new model has ada again, and one of the journal's taggings.
  cli_text({"fold-in", write("next.npz", original), write("more.csv", "user,item,tag\neve,1,sea\n"),
            "-o", model, "--threads", "1"});
  service->send(SIGHUP);
  BOOST_CHECK(soon([&] { return info().at("journal").at("taggings") == 199; }));
  BOOST_CHECK(has_user("eve") && !has_user("ada"));
  BOOST_CHECK(is_settled() && !are_in_files("\"ada\""));
  BOOST_CHECK_EQUAL(send("/taggings?user=eve&item=1"), "200 {\"removed\":1}\n");
  BOOST_CHECK_EQUAL(send("/taggings", tagging("ada")), "200 {\"added\":1}\n");
  const Json entries = info().at("entries");
  start();
  BOOST_CHECK_EQUAL(info().at("entries"), entries);
  BOOST_CHECK_EQUAL(send("/taggings?user=ada"), "200 {\"removed\":1}\n");
}

BOOST_AUTO_TEST_CASE(a_tagging_that_is_added_again_keeps_its_name) {
  const std::string original = read_whole_file(model);
  const auto load_original = [&] {
    service.reset();
    write("model.npz", original);
    start();
  };
  start();
  BOOST_CHECK(mentions(send("/taggings?user=ada"), {"200 "}));
  BOOST_CHECK_EQUAL(send("/taggings", tagging("ada")), "200 {\"added\":1}\n");
  const Json entries = info().at("entries");
  for (int loads = 0; loads < 2; ++loads) {
    load_original();
    BOOST_CHECK_EQUAL(info().at("entries"), entries);
    BOOST_CHECK(mentions(get("/predict?mode=user&n=100"), {"Ada L."}));
  }
  BOOST_CHECK_EQUAL(send("/taggings?user=ada"), "200 {\"removed\":1}\n");
  load_original();
  BOOST_CHECK(!has_user("ada"));
}

BOOST_AUTO_TEST_CASE(a_model_that_would_escape_the_deletions_is_refused) {
  start();
  BOOST_CHECK(mentions(send("/taggings?user=ada&tag=Sea"), {"200 "}));
  BOOST_REQUIRE(is_settled());
  cli_text({"train", write("cased.csv", "user,item,tag\nada,harbour,Sea\nbob,lane,sky\n"),
            "--keep-case", "--method", "mix", "-o", model, "--threads", "1"});
  service->send(SIGHUP);
  BOOST_CHECK(
      soon([&] { return static_cast<bool>(mentions(service->process().err(), {"any case"})); }));
  BOOST_CHECK(has_user("flo"));
  service.reset();
  BOOST_CHECK(mentions(app::Process({app::sibling_program("cubesvd-serve"), model, "--port", "0",
                                     "--journal", journal, "--token-file", token})
                           .wait()
                           .err,
                       {"any case", "new journal"}));
}

BOOST_AUTO_TEST_CASE(the_journal_is_erased_though_the_model_file_is_bad) {
  start();
  BOOST_CHECK(mentions(send("/taggings", tagging("secretive")), {"200 "}));
  write("model.npz", "junk");
  BOOST_CHECK(mentions(send("/taggings?user=secretive"), {"200 "}));
  BOOST_CHECK(soon([&] { return !are_in_files("secretive"); }));
}

BOOST_AUTO_TEST_CASE(a_full_disk_refuses_writes_and_loses_none) {
  start();
  // A limit on the size of its files stands in for the disk's.
  const rlimit limit{100'000, RLIM_INFINITY};
  BOOST_REQUIRE_EQUAL(::prlimit(service->process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  int accepted = 0;
  std::string answer;
  while ((answer = send("/taggings", tagging(fmt::format("user{}", accepted)))).starts_with("200 "))
    ++accepted;
  BOOST_CHECK(mentions(answer, {"507 ", "disk", "outcome is unknown", "retry is safe"}));
  BOOST_CHECK(accepted > 0 && !has_user(fmt::format("user{}", accepted)));
  const rlimit none{RLIM_INFINITY, RLIM_INFINITY};
  ::prlimit(service->process().id(), RLIMIT_FSIZE, &none, nullptr);
  BOOST_CHECK(mentions(send("/taggings", tagging("later")), {"200 "}));
  start();
  BOOST_CHECK_EQUAL(info().at("journal").at("taggings"), accepted + 1);
}

BOOST_AUTO_TEST_CASE(no_kill_loses_a_write_or_brings_back_a_user) {
  const std::string original = read_whole_file(model);
  Random random(1);
  ChangingUsers users;
  const std::set<std::string>& deleted = users.deleted;
  for (int kill = 0; kill < (CUBESVD_IS_SANITIZED != 0 ? 8 : 210); ++kill) {
    start();
    const std::string known = get("/predict?mode=user&n=100");
    BOOST_REQUIRE(mentions(known, {"200 "}));
    for (const std::string& user : users.present)
      BOOST_REQUIRE(mentions(known, {'"' + user + '"'}));
    for (const std::string& user : deleted)
      BOOST_REQUIRE(known.find('"' + user + '"') == std::string::npos);
    const std::jthread killer([&, delay = random.below(60'000)] {
      std::this_thread::sleep_for(std::chrono::microseconds(delay));
      service->send(SIGKILL);
    });
    users.write_until_killed(service->port(), random);
    // Now and then a model is trained that has them all again, so that kills fall on its erasing.
    if (kill % 4 != 3 || deleted.empty()) continue;
    std::string rows = "user,item,tag\n";
    for (const std::string& user : deleted) rows += user + ",harbour,sea\n";
    cli_text({"fold-in", write("next.npz", original), write("more.csv", rows), "-o", model,
              "--threads", "1"});
  }
  start();
  BOOST_CHECK(is_settled());

  BOOST_REQUIRE(!deleted.empty() || CUBESVD_IS_SANITIZED != 0);
  const std::string saved = read_whole_file(model);
  for (const std::string& user : deleted)
    BOOST_REQUIRE(saved.find('"' + user + '"') == std::string::npos);
}

BOOST_AUTO_TEST_CASE(queries_writes_and_reloads_go_on_together) {
  start();
  std::atomic<int> failures = 0;
  const auto expect = [&](bool holds) { failures += holds ? 0 : 1; };
  {
    std::vector<std::jthread> askers;
    for (const char* target :
         {"/recommend?user=w0-1&item=harbour&explain=1", "/predict?mode=item&tag=sea",
          "/similar?mode=tag&label=sea", "/info"})
      askers.emplace_back([&, target](const std::stop_token& stop) {
        while (!stop.stop_requested()) expect(get(target).starts_with("200 "));
      });
    std::vector<std::jthread> writers;
    writers.reserve(2);
    for (int writer = 0; writer < 2; ++writer)
      writers.emplace_back([&, writer] {
        for (int i = 0; i < 60; ++i) {
          const std::string user = fmt::format("w{}-{}", writer, i);
          expect(send("/taggings", tagging(user, fmt::to_string(i % 7))).starts_with("200 ") &&
                 has_user(user));
          if (i % 3 == 0)
            expect(send("/taggings?user=" + user).starts_with("200 ") && !has_user(user));
          if (i % 10 == 0) service->send(SIGHUP);
        }
      });
  }
  BOOST_CHECK_EQUAL(failures, 0);
  BOOST_CHECK(is_settled());
  BOOST_CHECK_EQUAL(info().at("entries"),
                    cli_json({"info", model, "--threads", "1"}).at("entries").get<int>() + 80);
  service->send(SIGTERM);
  const app::Finished finished = service->process().wait();
  BOOST_CHECK_MESSAGE(finished.status == 0 && finished.err.find("error") == std::string::npos,
                      finished.err);
}

BOOST_AUTO_TEST_CASE(the_description_has_the_routes_and_their_parameters) {
  start();
  const Json api = Json::parse(get("/openapi.json").substr(4));
  std::string paths;
  for (const auto& [route, operations] : api.at("paths").items()) {
    paths += (paths.empty() ? "" : ", ") + route;
    const HttpClient client(service->port());
    client.send(
        fmt::format("PATCH {} HTTP/1.1\r\nAuthorization: Bearer {}\r\n\r\n", route, kToken));
    const std::string head = client.receive("\r\n\r\n");
    for (const auto& [method, name] :
         {std::pair("GET", "get"), {"POST", "post"}, {"PUT", "put"}, {"DELETE", "delete"}})
      BOOST_CHECK_EQUAL(head.find(method) != std::string::npos, operations.contains(name));
    for (const auto& [method, operation] : operations.items()) {
      const std::set<std::string> described = described_parameters(api, operation);
      if (described.empty()) continue;
      for (const auto& [name, parameter] : api.at("components").at("parameters").items())
        BOOST_CHECK_MESSAGE(takes_parameter(method, route, name) == described.contains(name),
                            fmt::format("{} {} {}", method, route, name));
    }
  }
  BOOST_CHECK(mentions(get("/none"), {"there are " + paths + '"'}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
