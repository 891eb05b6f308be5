#include "support/cli.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(real_files_test, Files)

BOOST_AUTO_TEST_CASE(each_file_loads_as_it_is) {
  const auto info = [](const std::string& name, Strings options = {}) {
    options.insert(options.begin(), {"info", shared_file("data/" + name)});
    return cli_json(options);
  };
  BOOST_CHECK_EQUAL(info("movielens-hetrec/user_taggedmovies-timestamps.dat",
                         {"--names", "tagID=" + shared_file("data/movielens-hetrec/tags.dat"),
                          "--encoding", "latin1"})["shape"],
                    Json({2113, 5908, 9079}));
  BOOST_CHECK_EQUAL(info("movielens-small/tags.csv",
                         {"--keep-case", "--names",
                          "movieId=" + shared_file("data/movielens-small/movies.csv")})["entries"],
                    3683);
  BOOST_CHECK_EQUAL(
      info("movielens-small/movies.csv", {"--columns", "movieId", "--list", "genres=|"})["shape"],
      Json({9742, 20}));
  BOOST_CHECK_EQUAL(
      info("intel-lab.csv", {"--columns", "step,mote", "--value",
                             "temperature,humidity,light,voltage", "--missing", "ignore"})["shape"],
      Json({1152, 52, 4}));
  BOOST_CHECK_EQUAL(info("vis-papers.csv",
                         {"--columns", "year", "--list", "authors=|", "--words", "title"})["modes"],
                    Json({"year", "authors", "title"}));
  BOOST_CHECK_EQUAL(
      info("web-links.csv", {"--columns", "source,target", "--words", "anchor"})["modes"],
      Json({"source", "target", "anchor"}));
  BOOST_CHECK_EQUAL(info("amino.npy")["shape"], Json({5, 201, 61}));
  BOOST_CHECK_EQUAL(info("kinetic.npy", {"--missing", "ignore"})["entries"],
                    64 * 12 * 10 * 60 - 1754);
  BOOST_CHECK_EQUAL(info("artigo-shape.tns.gz")["entries"], 1'739'054);
}

BOOST_AUTO_TEST_CASE(lastfm_answers_in_words) {
  const std::string data = shared_file("data/lastfm/");
  cli_text({"decompose", data + "user_taggedartists-timestamps.dat", "--names",
            "tagID=" + data + "tags.dat", "--encoding", "tagID=latin1", "--names",
            "artistID=" + data + "artists.dat", "--rank", "20", "-o", path("m.npz")});
  BOOST_CHECK(mentions(cli_text({"show", path("m.npz")}), {"rock (", "Britney Spears ("}));
  BOOST_CHECK(
      mentions(cli_text({"similar", path("m.npz"), "--mode", "tagID", "Heavy Metal"}), {"metal"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
