#include <fmt/format.h>

#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

Strings labels_in(const Json& results) {
  Strings labels;
  for (const Json& result : results) labels.push_back(result.at("label"));
  return labels;
}

// Labels are markup here, and a page must hold none of it, nor anything to load.
Verdict is_safe_page(const std::string& page) {
  for (const char* danger : {"<b>", "<script", "://", "src=", "nan"}) {
    if (page.find(danger) != std::string::npos) return mentions(danger, {"nothing of the kind"});
  }
  return mentions(page, {"&#60;b&#62;", "<svg"});
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(analyses_test, Files)

BOOST_AUTO_TEST_CASE(lsi_finds_a_document_by_a_word_that_it_lacks) {
  write("docs/1", "A picture from the Nikon camera.");
  write("docs/2", "No painting: this picture is a photo from a camera.");
  write("docs/3", "Lisbon, an interesting city.");
  cli_text({"decompose", path("docs"), "--stem", "--rank", "2", "-o", path("m.npz")});
  const Json answer =
      cli_json({"query", path("m.npz"), "--mode", "term", "--for", "document", "The PHOTOS!"});
  BOOST_CHECK(answer["notices"].empty());
  BOOST_CHECK_EQUAL(answer["results"][2]["label"], "3");
  BOOST_CHECK(near(Values{answer["results"][0]["score"], answer["results"][1]["score"],
                          answer["results"][2]["score"]},
                   Values{1, 1, 0}));
  BOOST_CHECK(cli_fails({"query", path("m.npz"), "--mode", "term", "camra"}, 1,
                        {"did you mean \"camera\""}));
}

BOOST_AUTO_TEST_CASE(tophits_and_the_other_uses_of_a_cp_model) {
  const std::string links = write("links.csv",
                                  "source,target,anchor\na,sun,java\nb,sun,java\na,<b>,java\nb,<b>,"
                                  "java\nc,sun,java\nd,nasa,space\ne,nasa,space\n");
  const std::string model = path("m.npz");
  cli_text({"decompose", links, "--columns", "source,target", "--words", "anchor", "--method", "cp",
            "--rank", "2", "-o", model});
  BOOST_CHECK(labels_in(cli_json({"query", model, "--mode", "anchor", "--for", "target", "Java",
                                  "-n", "2"})["results"]) == (Strings{"sun", "<b>"}));
  BOOST_CHECK_GE(cli_json({"query", model, "--mode", "anchor", "--for", "source",
                           "space"})["results"][0]["label"],
                 "d");
  BOOST_CHECK_EQUAL(cli_json({"similar", model, "--mode", "source", "d"})["results"][0]["label"],
                    "e");
  BOOST_CHECK(near(cli_json({"reconstruct", model, "--at", "d,nasa,space"})["value"], 1));
  BOOST_CHECK(mentions(cli_json({"export", model, "-o", path("parts")}).dump(),
                       {"factor2.csv", "weights.csv"}));
  BOOST_CHECK(
      mentions(cli_text({"show", model}), {"core consistency 100%", "component 2", "nasa (1.0)"}));
  BOOST_CHECK(is_safe_page(cli_text({"show", model, "--html", "-"})));
  BOOST_CHECK_EQUAL(
      run_numpy(
          "m = np.load(sys.argv[1]); print(m['weights'].shape, m['factor1'].shape, 'core' in m)",
          {model}),
      "(2,) (3, 2) False\n");
  for (const char* method : {"hosvd", "hooi"}) {
    cli_text({"decompose", links, "--columns", "1,2,3", "--header", "--method", method, "--rank",
              "2", "-o", model});
    BOOST_CHECK_EQUAL(cli_json({"query", model, "--mode", "anchor", "--for", "target",
                                "space"})["results"][0]["label"],
                      "nasa");
    BOOST_CHECK(is_safe_page(cli_text({"show", model, "--html", "-"})));
  }
}

BOOST_AUTO_TEST_CASE(track_follows_components_and_finds_the_fault) {
  // One topic fades and the other grows, so their order by weight swaps. Day 15 has a stray entry.
  std::string rows = "day,who,what,v\n15,a,y,9\n";
  for (int day = 1; day <= 20; ++day)
    rows += fmt::format("{0},a,x,{1}\n{0},b,x,{1}\n{0},<b>,y,{2}\n", day,
                        (40 - day) * (1 + day % 2), 4 * day * (2 - day % 2));
  Strings call{"track",     write("in.csv", rows),
               "--columns", "day,who,what",
               "--value",   "v",
               "--rank",    "2",
               "--window",  "3",
               "--over",    "day"};
  const Json result = cli_json(call);
  BOOST_REQUIRE_EQUAL(result["windows"].size(), 18);
  for (const Json& window : result["windows"]) {
    const int first = std::stoi(window["first"].get<std::string>());
    BOOST_CHECK_EQUAL(window["fits_badly"], first >= 13 && first <= 15);
    BOOST_CHECK_EQUAL(window["components"][0]["top"][1]["labels"][0]["label"], "x");
    BOOST_CHECK_LT(window["components"][0]["drift"], 0.01);
  }
  BOOST_CHECK_EQUAL(result["worst"][0]["labels"][0]["label"], "15");
  BOOST_CHECK_EQUAL(result["worst"][1]["labels"][0]["label"], "a");
  call.insert(call.end(), {"--method", "hooi", "--step", "5"});
  BOOST_CHECK_EQUAL(cli_json(call)["windows"].back()["last"], "20");
  call.insert(call.end(), {"--html", "-"});
  BOOST_CHECK(is_safe_page(cli_text(call)));
  call[11] = "who";
  BOOST_CHECK(cli_fails(call, 1, {"no order"}));
}

BOOST_AUTO_TEST_CASE(cluster_writes_the_smaller_tensor) {
  const std::string input = write("in.csv", "user,item,tag\na,p,=x\nb,p,=x\nc,q,y\nc,q,z\n");
  const Json result = cli_json({"cluster", input, "--groups", "2", "-o", path("small.tns"),
                                "--members", path("members.csv")});
  BOOST_CHECK_EQUAL(result["groups"].dump(),
                    R"([[["a","b"],["c"]],[["p"],["q"]],[["=x"],["y","z"]]])");
  BOOST_CHECK_EQUAL(read_whole_file(path("small.tns")), "1 1 1 2\n2 2 2 2\n");
  BOOST_CHECK(mentions(read_whole_file(path("members.csv")), {"tag,\"'=x\",1\n"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
