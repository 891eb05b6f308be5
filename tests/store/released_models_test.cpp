#include <algorithm>
#include <csignal>
#include <filesystem>
#include <thread>

#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

// All that was recorded is there, with numbers equal but for rounding.
Verdict holds_all_of(const Json& actual, const Json& recorded) {
  const Json found = actual.flatten();
  const Json wanted = recorded.flatten();
  for (const auto& [place, value] : wanted.items()) {
    const Json own = found.value(place, Json("nothing"));
    if (own != value && !(own.is_number() && value.is_number() &&
                          std::abs(own.get<double>() - value.get<double>()) < 1e-6))
      return mentions(place + " is " + own.dump(), {"the recorded " + value.dump()});
  }
  return true;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(released_models_test, Files)

BOOST_AUTO_TEST_CASE(each_released_format_gives_its_recorded_answers) {
  for (const auto& [name, file] :
       {std::pair("v1", "answers"), {"v2", "answers"}, {"v2", "answers-with-trees"}}) {
    const Json answers = Json::parse(
        read_whole_file(std::filesystem::path(stored_model(name, file)).replace_extension("json")));
    BOOST_CHECK_GE(answers.size(), 5);
    for (const auto& [kind, questions] : answers.items()) {
      BOOST_TEST_INFO_SCOPE(kind);
      // Saved again, it must have lost nothing.
      save_model(load_model(stored_model(name, kind)), path("again.npz"));
      for (const std::string& model : {stored_model(name, kind), path("again.npz")}) {
        for (const Json& question : questions) {
          Strings call = question.at("ask");
          call.insert(call.begin() + 1, model);
          BOOST_CHECK(holds_all_of(cli_json(call), question.at("answer")));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(released_trees_get_the_features_that_they_were_trained_on) {
  const Json recorded =
      Json::parse(read_whole_file(CUBESVD_SOURCE_DIR "/tests/store/features.json"));
  BOOST_CHECK_GE(recorded.size(), 5);
  for (const Json& question : recorded) {
    const std::filesystem::path name = question.at("model").get<std::string>();
    BOOST_TEST_INFO_SCOPE(name << ' ' << question.at("at").dump());
    Query query{.mode = question.at("mode"), .chosen = question.value("given", Shape{})};
    for (const Json& label : question.at("at"))
      query.labels.push_back(label.is_null() ? std::nullopt : std::optional(label.get<Index>()));
    const Model model = load_model(stored_model(name.parent_path(), name.filename()));
    const Candidates found = model.engine.value().candidates(query);
    BOOST_CHECK(std::ranges::is_permutation(found.labels, question.at("candidates").get<Shape>()));
    for (const auto& [label, expected] : question.at("features").items()) {
      const auto place = std::ranges::find(found.labels, std::stoul(label));
      BOOST_REQUIRE(place != found.labels.end());
      const std::vector<float>& features = found.features[place - found.labels.begin()];
      BOOST_CHECK(
          each_near(Values(features.begin(), features.end()), expected.get<Values>(), 1e-4));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_migration_keeps_what_format_1_knew) {
  const auto migrated = [&](const std::string& kind) {
    save_model(load_model(stored_model("v1", kind)), path("again.npz"));
    return load_model(path("again.npz"));
  };
  for (const auto& [kind, method] : {std::pair("hooi", "hooi"),
                                     {"train-cp", "cp"},
                                     {"train-svd", "hosvd"},
                                     {"train-auto", "hosvd"}}) {
    BOOST_CHECK_EQUAL(migrated(kind).decomposition_method, method);
    BOOST_CHECK(!migrated(kind).schema.is_recorded);
  }
  BOOST_CHECK(migrated("cp-missing").schema.missing == Missing::ignore);
  BOOST_CHECK(near(migrated("cp-missing").measures.core_consistency.value(), 99.9995));
  BOOST_CHECK(migrated("words").schema.weight == Weight::tfidf);
}

BOOST_AUTO_TEST_CASE(a_format_1_model_says_what_it_lacks) {
  const std::string words = stored_model("v1", "words");
  const std::string tags = stored_model("v1", "train-mix");
  const std::string out = path("out.npz");
  const std::string text = write("text.csv", "doc,text\nnew,Ships under the sky\n");
  BOOST_CHECK(cli_fails({"fold-in", words, text, "-o", out}, 2, {"format 1", "--columns"}));
  BOOST_CHECK(cli_fails(
      {"fold-in", words, text, "-o", out, "--columns", "doc,text", "--standardize", "doc"}, 2,
      {"format 1"}));
  BOOST_CHECK(
      cli_fails({"fold-in", tags, write("v.csv", "user,item,tag,n\neve,lane,sky,2\n"), "-o", out},
                2, {"format 1", "--value"}));
  BOOST_CHECK(
      mentions(run_cli({"reconstruct", tags, "--at", "ada,harbour,sea"}).err, {"format 1"}));

  // The calls that the release documented go on working, with the idf that it did record.
  cli_text({"fold-in", words, text, "-o", out, "--columns", "doc", "--words", "text", "--stem",
            "--weight", "tfidf"});
  BOOST_CHECK_EQUAL(cli_json({"query", out, "--mode", "text", "ship sky"})["results"][0]["label"],
                    "new");
  const Json folded =
      cli_json({"fold-in", tags, write("more.csv", "tag,photo,user\nsky,lane,eve\n"), "-o", out});
  BOOST_CHECK_EQUAL(folded["shape"].dump(), "[9,8,9]");
  BOOST_CHECK(mentions(folded["notices"].get<Strings>(), {"format 1"}));
}

BOOST_AUTO_TEST_CASE(killing_the_writer_leaves_a_whole_file) {
  cli_text({"generate", "--scale", "0.05", "-o", path("in.tns")});
  const Strings writer{app::sibling_program("cubesvd"),
                       "decompose",
                       path("in.tns"),
                       "--method",
                       "cp",
                       "--rank",
                       "99",
                       "--iterations",
                       "1",
                       "--restarts",
                       "1",
                       "-o",
                       path("m.npz")};
  BOOST_REQUIRE_EQUAL(app::Process(writer).wait().status, 0);
  const std::string fresh = read_whole_file(path("m.npz"));
  const std::string old = read_whole_file(stored_model("v1", "hosvd"));
  const auto is_writing = [&] {
    std::error_code gone;
    for (std::filesystem::recursive_directory_iterator file(folder.path(), gone), end; file != end;
         file.increment(gone)) {
      if (file.depth() > 0) return true;
    }
    return std::filesystem::file_size(path("m.npz")) != old.size();
  };
  for (int delay = 0; delay < 12; ++delay) {
    write("m.npz", old);
    app::Process process(writer);
    for (const Stopwatch waited; !is_writing() && waited.seconds() < 60;)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    std::this_thread::sleep_for(std::chrono::microseconds(200 * delay * delay));
    ::kill(process.id(), SIGKILL);
    process.wait();
    const std::string left = read_whole_file(path("m.npz"));
    BOOST_CHECK(left == old || left == fresh);
    for (const auto& draft : std::filesystem::directory_iterator(folder.path())) {
      if (draft.is_directory()) std::filesystem::remove_all(draft);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
