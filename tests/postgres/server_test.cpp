#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPassword = "s3cret-word";

fs::path server_programs() {
#ifdef CUBESVD_HAS_POSTGRES
  std::error_code error;
  for (const auto& version : fs::directory_iterator("/usr/lib/postgresql", error)) {
    if (fs::exists(version.path() / "bin/initdb")) return version.path() / "bin";
  }
#endif
  skip_suite("there is no PostgreSQL server, or the build has no client");
}

// A throwaway server that listens only on a socket in its own folder.
class Server : public Files {
 public:
  Server() {
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(write("password", kPassword), fs::perms::others_read, fs::perm_options::add);
    BOOST_REQUIRE(run({"initdb", "-D", path("data"), "-U", "ada", "--pwfile", path("password"),
                       "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"}));
    BOOST_REQUIRE(run({"pg_ctl", "start", "-w", "-D", path("data"), "-l", path("log"), "-o",
                       fmt::format("-p 5432 -c listen_addresses= -c fsync=off -k '{}'",
                                   folder.path().string())}));
  }
  ~Server() {
    try {
      std::ignore = run({"pg_ctl", "stop", "-m", "immediate", "-D", path("data")});
    } catch (const std::exception& error) {
      BOOST_TEST_MESSAGE(error.what());
    }
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] std::string url(const std::string& password = kPassword) const {
    return fmt::format("postgresql://ada:{}@/postgres?port=5432&host={}", password,
                       folder.path().string());
  }

  [[nodiscard]] Verdict run(Strings command) const {
    command[0] = programs_ / command[0];
    // The server refuses to run as root.
    if (::geteuid() == 0)
      command.insert(command.begin(),
                     {"setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"});
    const app::Finished finished = app::Process(command).wait();
    return mentions(fmt::format("status {}: {}", finished.status, finished.err), {"status 0:"});
  }

 private:
  fs::path programs_ = server_programs();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(server_test, Server)

BOOST_AUTO_TEST_CASE(a_query_gives_the_model_of_its_csv) {
  const std::string rows = R"(SELECT 'u' || n % 17 AS "user", n % 23 AS item, 'é,' || n % 29 AS tag,
      n / 7.0::float8 AS v, to_timestamp(n * 9999.5) AS time FROM generate_series(1, 3000) n
      UNION ALL SELECT NULL, 1, 'x', 1, now())";
  BOOST_REQUIRE(run({"psql", url(), "--csv", "-o", path("rows.csv"), "-c", rows}));
  const auto model = [&](Strings arguments) {
    arguments.insert(arguments.end(),
                     {"--value", "v", "--bin", "month", "--rank", "3", "-o", path("m.npz")});
    const app::Finished finished = run_cli(arguments);
    BOOST_CHECK(mentions(finished.err, {"1 row with an empty label"}));
    return read_whole_file(path("m.npz"));
  };
  const std::string from_server = model({"decompose", url(), "--query", rows});
  BOOST_CHECK(load_model(path("m.npz")).decomposition->shape() == (Shape{17, 23, 29, 12}));
  BOOST_CHECK(from_server == model({"decompose", path("rows.csv")}));
  BOOST_CHECK(from_server.find(kPassword) == std::string::npos);
}

BOOST_AUTO_TEST_CASE(failures_are_errors_that_keep_the_password) {
  const auto fails_with = [&](const std::string& address, const std::string& query, int status,
                              const Strings& parts) {
    const Strings call{"info", address, "--query", query, "--columns", "a,b"};
    BOOST_CHECK(cli_fails(call, status, parts));
    BOOST_CHECK(run_cli(call).err.find("s3cret") == std::string::npos);
  };
  fails_with(url("s3cret-wrong"), "SELECT 1", 1, {"authentication failed"});
  fails_with(url("s3cret%zz"), "SELECT 1", 2, {"percent-encode"});
  fails_with(url(), "CREATE TABLE t (a int)", 1, {"read-only"});
  fails_with(url(), "COMMIT; CREATE TABLE t (a int)", 1, {"multiple commands"});
  fails_with(url(), "SELECT n a, 1 / (50000 - n) b FROM generate_series(1, 60000) n", 1,
             {"division by zero"});
  fails_with(url(),
             "SELECT n a, CASE n WHEN 50000 THEN pg_terminate_backend(pg_backend_pid()) ELSE true "
             "END b FROM generate_series(1, 900000) n",
             1, {"rows"});
  BOOST_CHECK(cli_fails({"info", url()}, 2, {"--query"}));
}

BOOST_AUTO_TEST_CASE(the_server_keeps_its_zone_and_its_types) {
  BOOST_REQUIRE(run({"psql", url(), "-c", "ALTER DATABASE postgres SET TimeZone = 'Asia/Tokyo'"}));
  const auto rows = [&](const std::string& query, Strings options) {
    options.insert(options.begin(), {"convert", url(), "--query", query, "--columns", "a,b", "--to",
                                     "table", "-o", "-"});
    return cli_text(options);
  };
  const std::string new_year =
      "SELECT 'x' a, b FROM (VALUES (timestamptz '2023-12-31 14:00Z'), ('2023-12-31 16:00Z')) t "
      "(b) WHERE b >= '2024-01-01'";
  BOOST_CHECK_EQUAL(rows(new_year, {"--bin", "b=hour"}), "a,b,value\nx,2024-01-01T01,1\n");
  BOOST_CHECK_EQUAL(rows(new_year, {"--bin", "b=hour", "--time-zone", "UTC"}),
                    "a,b,value\nx,2023-12-31T16,1\n");
  BOOST_CHECK_EQUAL(rows("SELECT 'x' a, timestamp '2024-01-01 23:00' b",
                         {"--bin", "b=hour", "--time-zone", "Europe/Berlin"}),
                    "a,b,value\nx,2024-01-01T23,1\n");
  for (const Strings& options : {Strings{}, Strings{"--list", "b=,"}})
    BOOST_CHECK_EQUAL(rows("SELECT 'x' a, ARRAY['sql', 'outer joins', NULL] b", options),
                      "a,b,value\nx,outer joins,1\nx,sql,1\n");
  BOOST_REQUIRE(run({"psql", url(), "-c", "CREATE TYPE place AS ENUM ('sea', 'sky')", "-c",
                     "CREATE DOMAIN word AS text"}));
  for (const std::string list :
       {"'{sea,sky}'::place[]", "'{sea,sky}'::word[]", "'{{sea},{sky}}'::text[]",
        "'[3:4]={sea,sky}'::text[]", R"('["sea", "sky"]'::jsonb)"})
    BOOST_CHECK_EQUAL(rows("SELECT 'x' a, " + list + " b", {}), "a,b,value\nx,sea,1\nx,sky,1\n");
  BOOST_CHECK_EQUAL(rows("SELECT 'x' a, ARRAY[date '2024-01-01', '2024-01-02'] b", {}),
                    "a,b,value\nx,2024-01-01,1\nx,2024-01-02,1\n");
  BOOST_CHECK_EQUAL(rows("SELECT 'x' a, ARRAY[$$'80s$$, $$rockin'$$] b", {}),
                    "a,b,value\nx,'80s,1\nx,rockin',1\n");
}

BOOST_AUTO_TEST_CASE(a_signal_cancels_the_query) {
  const auto sleepers_become = [&](int count) {
    // The division fails until the count is right.
    const std::string query = fmt::format(
        "SELECT 1 / (count(*) = {})::int FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
        count);
    for (int tries = 0; tries < 500; ++tries) {
      if (run({"psql", url(), "-c", query})) return true;
    }
    return false;
  };
  app::Process client(
      {app::sibling_program("cubesvd"), "info", url(), "--query", "SELECT pg_sleep(600)"});
  BOOST_REQUIRE(sleepers_become(1));
  ::kill(client.id(), SIGTERM);
  BOOST_CHECK_EQUAL(client.wait().status, 128 + SIGTERM);
  BOOST_CHECK(sleepers_become(0));
}

BOOST_AUTO_TEST_CASE(the_environment_sets_the_timeout) {
  const app::Finished finished =
      app::Process({app::sibling_program("cubesvd"), "info", url(), "--query", "SELECT 1"},
                   {"PGCONNECT_TIMEOUT=soon"})
          .wait();
  BOOST_CHECK(mentions(finished.err, {"\"soon\"", "connect_timeout"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
