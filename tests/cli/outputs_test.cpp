#include <fmt/format.h>

#include <map>

#include "support/check.hpp"
#include "support/cli.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct Exports : Files {
  [[nodiscard]] std::string model(const std::string& entries, Strings options) const {
    options.insert(options.begin(),
                   {"decompose", write("in.tns", entries), "--rank", "1", "-o", path("m.npz")});
    cli_text(options);
    return path("m.npz");
  }
  [[nodiscard]] std::map<std::string, std::string> contents(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& file : std::filesystem::directory_iterator(path(name)))
      files[file.path().filename()] = read_whole_file(file.path());
    return files;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(outputs_test, Exports)

BOOST_AUTO_TEST_CASE(an_export_leaves_nothing_of_an_older_one) {
  const std::string cube = model("1 1 1 1\n2 2 2 3\n", {});
  cli_text({"export", cube, "-o", path("parts")});
  cli_text({"export", cube, "--to", "npy", "-o", path("parts")});
  write("parts/notes.csv", "mine");
  const std::string square = model("1 1 5\n2 2 3\n", {"--method", "cp"});
  cli_text({"export", square, "-o", path("parts")});
  cli_text({"export", square, "-o", path("fresh")});
  cli_text({"export", square, "--to", "npy", "-o", path("fresh")});
  write("fresh/notes.csv", "mine");
  BOOST_CHECK(contents("parts") == contents("fresh"));
}

BOOST_AUTO_TEST_CASE(a_failed_export_changes_nothing) {
  cli_text({"export", model("1 1 1\n2 2 3\n", {}), "-o", path("parts")});
  const auto before = contents("parts");
  std::string wide;
  for (int i = 1; i <= 3000; ++i) wide += fmt::format("1 {} 1\n", i);
  // The first factor's file fits under the limit, and the second's does not.
  const app::Finished failed = app::Process({"sh", "-c", R"(trap '' XFSZ; ulimit -f 8; exec "$@")",
                                             "sh", app::sibling_program("cubesvd"), "export",
                                             model(wide, {}), "-o", path("parts")})
                                   .wait();
  BOOST_CHECK(failed.status == 1 && mentions(failed.err, {"factor1.csv"}));
  BOOST_CHECK(contents("parts") == before);
}

BOOST_AUTO_TEST_CASE(a_conversion_leaves_no_older_labels) {
  cli_text({"convert", write("in.csv", "a,b\nx,1\n"), "--columns", "a,b", "-o", path("out.tns")});
  BOOST_CHECK(std::filesystem::exists(path("out.tns.mode1.csv")));
  cli_text({"convert", write("in.tns", "1 1 1\n"), "-o", path("out.tns")});
  BOOST_CHECK(!std::filesystem::exists(path("out.tns.mode1.csv")));
}

BOOST_AUTO_TEST_CASE(two_outputs_may_not_be_one_file) {
  const std::string input = write("in.tns", "1 1 1\n2 2 3\n");
  BOOST_CHECK(cli_fails(
      {"cluster", input, "--groups", "2", "-o", path("same.csv"), "--members", path("./same.csv")},
      2, {"two outputs"}));
  BOOST_CHECK(
      cli_fails({"cluster", write("in.csv", "a,b\nx,p\ny,q\n"), "--columns", "a,b", "--groups", "2",
                 "--approximation", path("x.tns"), "--members", path("x.tns.mode1.csv")},
                2, {"two outputs"}));
  BOOST_CHECK_EQUAL(file_count(), 2);
}

BOOST_AUTO_TEST_CASE(no_password_reaches_a_message) {
  for (const char* input : {"host=db password = s3cret", "host=db\tpassword='a s3cret'",
                            "Server=db;PWD=s3cret", "mysql://ada:s3cret@db/x"}) {
    const std::string message = run_cli({"info", input}).err;
    BOOST_CHECK_MESSAGE(mentions(message, {"***"}) && message.find("s3cret") == std::string::npos,
                        message);
  }
}

BOOST_AUTO_TEST_CASE(ids_that_differ_only_in_spelling_are_pointed_out) {
  const std::string train = write("train.csv", "user,item,tag\n1.0,p,sea\n2.0,q,sky\n");
  const std::string test = write("test.csv", "user,item,tag\n1,q,sea\n");
  BOOST_CHECK(mentions(run_cli({"evaluate", train, "--test", test, "--method", "mix"}).err,
                       {"no test user is known", "\"1\" beside the known \"1.0\""}));
  cli_text({"train", train, "--method", "mix", "-o", path("m.npz")});
  BOOST_CHECK(mentions(run_cli({"fold-in", path("m.npz"), test, "-o", path("n.npz")}).err,
                       {"\"1\" beside the known \"1.0\""}));
  BOOST_CHECK(mentions(run_cli({"recommend", path("m.npz"), "--user", "1", "--item", "p"}).err,
                       {"did you mean \"1.0\""}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
