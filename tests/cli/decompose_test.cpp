#include <csignal>
#include <thread>

#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

struct TagModel : Files {
  std::string input = write(
      "tags.csv", "user,item,tag\nada,p1,=1+1\nada,p2,\"a,b\"\nbob,p1,=1+1\nbob,p1,bell\x07\n");
  std::string model = path("m.npz");
  Json result = cli_json({"decompose", input, "--rank", "2,2,3", "-o", model});
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(decompose_test, TagModel)

BOOST_AUTO_TEST_CASE(decompose_and_info_agree) {
  BOOST_CHECK_EQUAL(cli_json({"info", input}).dump(),
                    R"({"modes":["user","item","tag"],"shape":[2,2,3],"entries":4,"norm":2.0})");
  const Json stored = cli_json({"info", model});
  for (const char* key : {"modes", "shape", "entries", "norm", "rank", "fit", "singular_values"}) {
    BOOST_CHECK_EQUAL(stored.at(key), result.at(key));
  }
  BOOST_CHECK_EQUAL(result.at("fit"), 1.0);
  BOOST_CHECK_EQUAL(result.at("converged"), true);
  BOOST_CHECK_EQUAL(result.at("iterations"), 1);
  BOOST_CHECK(result.at("seconds").is_number());
  BOOST_CHECK(mentions(run_cli({"info", "-"}, input).out, {"2 x 2 x 3"}));
}

BOOST_AUTO_TEST_CASE(notices_go_to_standard_error_unless_quiet) {
  BOOST_CHECK(mentions(run_cli({"decompose", input}).err, {"chose rank"}));
  BOOST_CHECK_EQUAL(run_cli({"decompose", input, "--quiet"}).err, "");
}

BOOST_AUTO_TEST_CASE(reconstruct_takes_labels) {
  BOOST_CHECK(near(
      cli_json({"reconstruct", model, "--at", "ada,p2,\"A,B\""}).at("value").get<double>(), 1));
  BOOST_CHECK(near(cli_json({"reconstruct", model, "--at", "bob,p1,:"}).at("values").get<Values>(),
                   Values{1, 0, 1}));
  BOOST_CHECK(mentions(cli_text({"reconstruct", model, "--at", ":,p1,:"}),
                       {"user,tag,value\nada,\"'=1+1\","}));
  cli_text({"reconstruct", model, "-o", path("x.npy")});
  BOOST_CHECK(
      near(read_dataset(path("x.npy")).value.values(), Values{1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0}));
  BOOST_CHECK(
      cli_fails({"reconstruct", model, "--at", "adda,p1,=1+1"}, 1, {"did you mean \"ada\""}));
  BOOST_CHECK(cli_fails({"reconstruct", model, "--at", "ada,p1"}, 2, {"3 labels"}));
}

BOOST_AUTO_TEST_CASE(show_lists_labels_without_control_characters) {
  const std::string text = cli_text({"show", model});
  BOOST_CHECK(mentions(text, {"energy kept", "=1+1 (0.85), bell\\x07 (0.53)"}));
  const Json components = cli_json({"show", model}).at("components");
  BOOST_CHECK_EQUAL(components.size(), 7);
  BOOST_CHECK_EQUAL(components.at(4).at("labels").at(0).at("label"), "=1+1");
}

BOOST_AUTO_TEST_CASE(export_keeps_labels_as_text) {
  BOOST_CHECK(mentions(cli_text({"export", model}),
                       {"mode,label,component1,component2,component3\nuser,ada,",
                        "\ntag,\"'=1+1\",0.85", "\ntag,\"a,b\","}));
  cli_text({"export", model, "-o", path("parts")});
  BOOST_CHECK_EQUAL(read_whole_file(path("parts/factor2.csv")),
                    cli_text({"export", model, "--mode", "3"}));
  BOOST_CHECK(mentions(read_whole_file(path("parts/core.csv")), {"user,item,tag,value\n1,1,1,"}));
}

BOOST_AUTO_TEST_CASE(failures_lose_nothing) {
  const std::string before = read_whole_file(model) + read_whole_file(input);
  const std::string bad = write("bad.tns", "1 1 1 1\n2 2 2 nan\n");
  BOOST_CHECK(cli_fails({"decompose", bad, "-o", model}, 1, {"bad.tns:2:", "--missing"}));
  BOOST_CHECK(cli_fails({"decompose", input, "-o", model, "--memory", "1K"}, 1, {"--memory"}));
  BOOST_CHECK(cli_fails({"decompose", input, "-o", input}, 2, {"is the input"}));
  BOOST_CHECK(cli_fails({"decompose", bad, "-o", input}, 2, {"not a model"}));
  BOOST_CHECK(cli_fails({"reconstruct", model, "-o", model}, 2, {"is the input"}));
  BOOST_CHECK(cli_fails({"show", input}, 1, {"not a valid model"}));
  BOOST_CHECK(before == read_whole_file(model) + read_whole_file(input));
  BOOST_CHECK_EQUAL(file_count(), 3);
}

BOOST_AUTO_TEST_CASE(a_wrong_call_exits_with_2) {
  for (const Strings& options : std::vector<Strings>{{"--rank", "0"},
                                                     {"--rank=-1"},
                                                     {"--rank", "2,2"},
                                                     {"--rank", "2.5"},
                                                     {"--energy", "2"},
                                                     {"--rank", "1", "--energy", "1"},
                                                     {"--threads", "0"},
                                                     {"--memory", "lots"},
                                                     {"--method", "magic"},
                                                     {"--ran", "2"}}) {
    Strings call{"decompose", input};
    call.insert(call.end(), options.begin(), options.end());
    BOOST_CHECK(cli_fails(call, 2, {}));
  }
  BOOST_CHECK(cli_fails({"decompose"}, 2, {"usage"}));
  BOOST_CHECK(cli_fails({"frobnicate"}, 2, {"--help"}));
  BOOST_CHECK(mentions(cli_text({"decompose", "--help"}), {"--energy", "Examples:"}));
  BOOST_CHECK(mentions(cli_text({"--version"}), {"OpenBLAS", "kernel"}));
}

BOOST_AUTO_TEST_CASE(generated_files_can_be_read) {
  for (const char* name : {"g.tns", "g.csv.gz"}) {
    const Json made =
        cli_json({"generate", "--like", "artigo", "--scale", "0.02", "-o", path(name)});
    const Json seen = cli_json({"info", path(name)});
    BOOST_CHECK_EQUAL(seen.at("shape").dump(), "[36,460,1560]");
    BOOST_CHECK_EQUAL(seen.at("entries"), made.at("entries"));
  }
}

BOOST_AUTO_TEST_CASE(an_interrupted_writer_cleans_up) {
  const std::string before = read_whole_file(input);
  app::Process writer({app::sibling_program("cubesvd"), "generate", "--scale", "100", "-o", input});
  while (file_count() == 2 && writer.err().empty()) std::this_thread::yield();
  ::kill(writer.id(), SIGTERM);
  BOOST_CHECK_EQUAL(writer.wait().status, 128 + SIGTERM);
  BOOST_CHECK_EQUAL(read_whole_file(input), before);
  BOOST_CHECK_EQUAL(file_count(), 2);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
