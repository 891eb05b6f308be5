#include <sys/stat.h>

#include <filesystem>

#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

constexpr const char* kPrivateRows =
    "user,item,tag\n42,p1,sea\n45,p1,sky\n45,diary,secret\n46,p2,sea\n46,p2,sky\n42,p2,sun\n46,p1,"
    "sun\n";

struct PrivateFiles : Files {
  PrivateFiles() { ::umask(022); }

  [[nodiscard]] std::string file_of_mode(const std::string& name, std::string_view bytes,
                                         mode_t mode) const {
    ::chmod(write(name, bytes).c_str(), mode);
    return path(name);
  }
  [[nodiscard]] int mode_of(const std::string& name) const {
    return static_cast<int>(std::filesystem::status(path(name)).permissions());
  }

  std::string model = path("model.npz");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(privacy_test, PrivateFiles)

BOOST_AUTO_TEST_CASE(an_output_is_as_private_as_its_inputs) {
  for (const mode_t mode : {0644, 0600}) {
    const std::string data = file_of_mode("in.csv", kPrivateRows, mode);
    cli_text({"train", data, "--method", "mix", "-o", model});
    cli_text({"decompose", data, "-o", path("parts.npz"), "--html", path("page.html")});
    cli_text({"convert", data, "-o", path("out.tns")});
    cli_text({"export", model, "-o", path("factors")});
    cli_text({"forget", model, "--mode", "user", "42", "-o", path("less.npz")});
    for (const char* name : {"model.npz", "parts.npz", "page.html", "out.tns", "out.tns.mode2.csv",
                             "factors/factor0.csv", "less.npz"})
      BOOST_CHECK_MESSAGE(mode_of(name) == static_cast<int>(mode), name);
  }
}

BOOST_AUTO_TEST_CASE(one_private_input_is_enough) {
  const std::string open = file_of_mode("open.csv", kPrivateRows, 0644);
  cli_text({"decompose", open, "-o", model});
  cli_text({"fold-in", model, file_of_mode("new.csv", "user,item,tag\n47,p1,sea\n", 0600), "-o",
            path("folded.npz")});
  cli_text({"decompose", open, "--names", "user=" + file_of_mode("names.csv", "42,Ada\n", 0600),
            "-o", path("named.npz")});
  BOOST_CHECK(mode_of("folded.npz") == 0600 && mode_of("named.npz") == 0600);
}

BOOST_AUTO_TEST_CASE(a_model_that_was_opened_to_a_group_stays_so) {
  const Strings training{"decompose", file_of_mode("in.csv", kPrivateRows, 0600), "-o", model};
  cli_text(training);
  ::chmod(model.c_str(), 0640);
  cli_text(training);
  BOOST_CHECK_EQUAL(mode_of("model.npz"), 0640);
}

BOOST_AUTO_TEST_CASE(the_library_saves_a_model_over_no_other_file) {
  const std::string data = write("in.csv", kPrivateRows);
  const Model decomposed = decompose(read_dataset(data).value).value;
  CHECK_FAILS(save_model(decomposed, data), InvalidArgument, "in.csv");
  CHECK_FAILS(save_model(decomposed, write("notes.txt", "mine")), InvalidArgument, "notes.txt");
  BOOST_CHECK_EQUAL(read_whole_file(data), kPrivateRows);
}

BOOST_AUTO_TEST_CASE(a_repeated_forget_never_falls_on_a_namesake) {
  cli_text({"train", write("in.csv", kPrivateRows), "--names",
            "user=" + write("names.csv", "id,name\n45,42\n46,Di\n"), "--method", "mix", "-o",
            model});
  const auto forgetting = [&](Strings labels) {
    labels.insert(labels.begin(), {"forget", model, "-o", model, "--mode", "user"});
    return labels;
  };
  cli_text(forgetting({"42"}));
  BOOST_CHECK(cli_fails(forgetting({"42"}), 2, {"--by name"}));
  BOOST_CHECK(load_model(model).modes[kUser].labels() == (Strings{"45", "46"}));
  cli_text(forgetting({"42", "--by", "name"}));
  BOOST_CHECK(load_model(model).modes[kUser].labels() == Strings{"46"});
}

BOOST_AUTO_TEST_CASE(a_new_users_rows_never_go_to_a_namesake) {
  cli_text({"train", write("in.csv", kPrivateRows), "--names",
            "user=" + write("names.csv", "id,name\n45,77\n46,Di\n"), "--method", "mix", "-o",
            model});
  cli_text({"fold-in", model, write("di.csv", "user,item,tag\nDi,p9,sea\n"), "-o", model});
  Strings call{"fold-in", model, write("new.csv", "user,item,tag\n77,p1,sea\n"), "-o", model};
  BOOST_CHECK(cli_fails(call, 1, {"\"77\" could be a new user", "--names"}));
  call.insert(call.end(), {"--names", "user=" + write("more-names.csv", "id,name\n77,Eve\n")});
  cli_text(call);
  BOOST_CHECK(load_model(model).modes[kUser].labels() == (Strings{"42", "45", "46", "77"}));
}

BOOST_AUTO_TEST_CASE(a_decomposition_forgets_the_labels_that_only_the_user_had) {
  for (const char* method : {"hosvd", "cp", "poisson"}) {
    cli_text({"decompose", write("in.csv", kPrivateRows), "--method", method, "--rank", "2", "-o",
              model});
    cli_text({"fold-in", model, write("more.csv", "user,item,tag\n45,p1,hidden\n"), "-o", model});
    cli_text({"forget", model, "--mode", "user", "45", "-o", model});
    const Model less = load_model(model);
    BOOST_CHECK(less.modes[kItem].labels() == (Strings{"p1", "p2"}));
    BOOST_CHECK(less.modes[kTag].labels() == (Strings{"sea", "sky", "sun"}));
  }
}

BOOST_AUTO_TEST_CASE(a_decomposition_that_does_not_know_those_labels_says_so) {
  Strings call{"forget", stored_model("v1", "hosvd"), "--mode", "user", "ada", "-o", model};
  BOOST_CHECK(cli_fails(call, 2, {"--keep-orphans"}));
  call.emplace_back("--keep-orphans");
  cli_text(call);
  BOOST_CHECK(!load_model(model).modes[kUser].find("ada"));
}

BOOST_AUTO_TEST_CASE(excluding_a_name_hides_each_label_that_has_it) {
  cli_text({"train", write("in.csv", kPrivateRows), "--names",
            "item=" + write("names.csv", "id,name\np1,Hamlet\np2,Hamlet\n"), "--method", "mix",
            "-o", model});
  const Json results =
      cli_json({"recommend", model, "--tag", "sea", "--exclude", "Hamlet"}).at("results");
  BOOST_REQUIRE_EQUAL(results.size(), 1);
  BOOST_CHECK_EQUAL(results[0].at("label"), "diary");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
