#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <filesystem>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

struct Guarded : Files {
  void start(const Strings& options) {
    service.reset();
    service = std::make_unique<app::RunningService>(model, options);
  }
  void start_with_journal() { start({"--token-file", token, "--journal", path("journal.db")}); }
  [[nodiscard]] app::HttpClient client() const { return app::HttpClient(service->port()); }
  [[nodiscard]] std::string as_owner(const std::string& method, const std::string& target,
                                     const std::string& body = "") const {
    return client().request(method, "s3cret", target, body);
  }
  [[nodiscard]] std::string raw(const std::string& bytes) const {
    const app::HttpClient own(service->port());
    own.send(bytes);
    return own.receive();
  }
  [[nodiscard]] std::string with_host(const std::string& host) const {
    return raw(fmt::format(
        "GET /recommend?user=ada HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", host));
  }

  std::string model = write("model.npz", read_whole_file(stored_model("v1", "train-auto")));
  std::string token = write("token", "s3cret");
  std::unique_ptr<app::RunningService> service;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(guards_test, Guarded)

BOOST_AUTO_TEST_CASE(a_token_guards_all_but_the_health_check) {
  start({"--token-file", token});
  for (const char* target : {"/recommend?user=ada", "/predict?mode=user",
                             "/similar?mode=tag&label=sea", "/info", "/metrics", "/openapi.json"}) {
    BOOST_TEST_INFO_SCOPE(target);
    BOOST_CHECK(client().get(target).starts_with("401 "));
    BOOST_CHECK(client().get(target, "wrong").starts_with("401 "));
    BOOST_CHECK(as_owner("GET", target).starts_with("200 "));
  }
  BOOST_CHECK(client().get("/healthz").starts_with("200 "));
}

BOOST_AUTO_TEST_CASE(without_a_token_only_this_machine_is_served) {
  start({});
  for (const char* host : {"localhost:8080", "127.0.0.1", "[::1]:80"})
    BOOST_CHECK(mentions(with_host(host), {" 200 "}));
  for (const char* host : {"rebound.example", "localhost.example:8080"})
    BOOST_CHECK(mentions(with_host(host), {" 403 ", "--public"}));
}

BOOST_AUTO_TEST_CASE(the_public_learns_no_user_and_no_row) {
  start({"--public", "--token-file", token});
  BOOST_CHECK(mentions(with_host("tags.example"), {" 200 "}));
  for (const char* target :
       {"/predict?mode=user", "/similar?mode=user&label=ada", "/recommend?user=ada&keep-known=true",
        "/recommend?user=ada&explain=true", "/info", "/metrics"}) {
    BOOST_TEST_INFO_SCOPE(target);
    BOOST_CHECK(client().get(target).starts_with("401 "));
    BOOST_CHECK(as_owner("GET", target).starts_with("200 "));
  }
  const std::string misspelled = "/recommend?user=Bob+M&item=harbour";
  BOOST_CHECK(mentions(as_owner("GET", misspelled), {"did you mean"}));
  BOOST_CHECK(!mentions(client().get(misspelled), {"Bob"}));
}

BOOST_AUTO_TEST_CASE(a_public_answer_is_the_same_for_all_users) {
  start({"--public", "--token-file", token});
  for (const std::string question :
       {"/recommend?item=harbour&n=99&user=", "/recommend?user=", "/predict?mode=item&user=",
        "/predict?mode=item&tag=sea&user="}) {
    BOOST_TEST_INFO_SCOPE(question);
    BOOST_CHECK(
        mentions(client().get(question + "ada"), {"200 ", "score", "does without the user"}));
    BOOST_CHECK_EQUAL(client().get(question + "ada"), client().get(question + "nobody"));
    BOOST_CHECK_NE(client().get(question + "ada"), as_owner("GET", question + "ada"));
  }
}

BOOST_AUTO_TEST_CASE(people_are_not_public_in_any_mode) {
  cli_text({"train", write("in.csv", "user,friend,tag\nada,bob,sea\nbob,cy,sky\n"), "--method",
            "mix", "-o", model});
  start({"--public"});
  BOOST_CHECK(client().get("/predict?mode=friend&tag=sea").starts_with("403 "));
}

BOOST_AUTO_TEST_CASE(an_unescaped_plus_deletes_nothing) {
  start_with_journal();
  BOOST_CHECK_EQUAL(
      as_owner("PUT", "/taggings", R"({"user": "eve", "item": "x", "tags": ["c", "c++"]})"),
      "200 {\"added\":2,\"removed\":0}\n");
  BOOST_CHECK(mentions(as_owner("DELETE", "/taggings?user=eve&tag=c++"), {"400 ", "%2B"}));
  for (const char* tag : {"c%2B%2B", "c"})
    BOOST_CHECK_EQUAL(as_owner("DELETE", std::string("/taggings?user=eve&tag=") + tag),
                      "200 {\"removed\":1}\n");
}

BOOST_AUTO_TEST_CASE(a_time_that_would_outweigh_all_others_is_refused) {
  start_with_journal();
  for (const char* time : {"20240301", "\"20240301\"", "1e300", "\"9999-01-01T00:00:00Z\""})
    BOOST_CHECK(mentions(
        as_owner("POST", "/taggings",
                 fmt::format(R"({{"taggings": [{{"user": 1, "item": 2, "tag": 3, "time": {}}}]}})",
                             time)),
        {"400 ", "time"}));
}

BOOST_AUTO_TEST_CASE(any_user_that_was_trained_on_can_be_deleted) {
  const std::string long_user(2000, 'u');
  const std::string longer_user(20'000, 'v');
  cli_text({"train",
            write("long.csv", fmt::format("user,item,tag\n{},p,sea\n{},p,sky\nada,q,sea\n",
                                          long_user, longer_user)),
            "--method", "mix", "-o", model});
  start_with_journal();
  BOOST_CHECK_EQUAL(as_owner("DELETE", "/taggings?user=" + long_user), "200 {\"removed\":1}\n");
  BOOST_CHECK_EQUAL(as_owner("DELETE", "/taggings", Json{{"user", longer_user}}.dump()),
                    "200 {\"removed\":1}\n");
}

BOOST_AUTO_TEST_CASE(a_body_of_unknown_length_is_never_taken_for_a_request) {
  start({});
  for (const char* coding : {"gzip", "chunked, gzip", "identity"}) {
    const std::string answers = raw(fmt::format(
        "POST /recommend HTTP/1.1\r\nTransfer-Encoding: {}\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n",
        coding));
    BOOST_CHECK_MESSAGE(answers.starts_with("HTTP/1.1 400") && answers.rfind("HTTP/1.1") == 0,
                        answers);
  }
}

BOOST_AUTO_TEST_CASE(a_broken_pipe_does_not_end_the_service) {
  start({});
  service->send(SIGPIPE);
  service->send(SIGHUP);
  BOOST_CHECK(
      soon([&] { return static_cast<bool>(mentions(client().get("/metrics"), {"\"ok\"} 1\n"})); }));
}

BOOST_AUTO_TEST_CASE(erasing_writes_nothing_outside_the_journals_folder) {
  const app::ScratchFolder temporary;
  const auto untouched = std::filesystem::last_write_time(temporary.path()) - std::chrono::hours(1);
  std::filesystem::last_write_time(temporary.path(), untouched);
  ::setenv("SQLITE_TMPDIR", temporary.path().c_str(), 1);
  start_with_journal();
  ::unsetenv("SQLITE_TMPDIR");
  BOOST_CHECK(mentions(service->process().err(), {"created the journal"}));
  // SQLite keeps up to 2 MB of a temporary file in memory.
  for (int batch = 0; batch < 6; ++batch) {
    Json taggings;
    for (int row = 0; row < 500; ++row)
      taggings.push_back(
          {{"user", batch}, {"item", std::string(900, 'i') + std::to_string(row)}, {"tag", "sea"}});
    BOOST_REQUIRE(
        as_owner("POST", "/taggings", Json{{"taggings", taggings}}.dump()).starts_with("200 "));
  }
  BOOST_CHECK_EQUAL(as_owner("DELETE", "/taggings?user=0"), "200 {\"removed\":500}\n");
  BOOST_CHECK(soon(
      [&] { return static_cast<bool>(mentions(as_owner("GET", "/info"), {"\"unerased\":0"})); }));
  BOOST_CHECK(std::filesystem::last_write_time(temporary.path()) == untouched);
}

BOOST_AUTO_TEST_CASE(a_budget_without_room_to_erase_is_refused_at_the_start) {
  if (CUBESVD_IS_SANITIZED != 0) return;
  cli_text({"generate", "--scale", "0.2", "-o", path("tags.csv")});
  cli_text({"train", path("tags.csv"), "--method", "mix", "--rank", "2", "-o", model});
  start_with_journal();
  const std::string budget =
      fmt::format("{:.0f}K", 1.2 * service->process().resident_bytes() / 1024);
  CHECK_FAILS(start({"--token-file", token, "--journal", path("journal.db"), "--memory", budget}),
              Error, "--memory");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
