#include <fmt/format.h>

#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

// A model remembers how its input was read, through its file.
namespace cubesvd::test {
namespace {

struct Remembering : Files {
  void make(const std::string& rows, Strings options,
            const std::string& command = "decompose") const {
    options.insert(options.begin(), {command, write("in.csv", rows), "-o", model});
    cli_text(options);
  }

  [[nodiscard]] Strings fold_call(const std::string& rows, Strings options = {}) const {
    options.insert(options.begin(), {"fold-in", model, write("more.csv", rows), "-o", model});
    return options;
  }

  // Returns the notices.
  Strings fold(const std::string& rows, const Strings& options = {}) const {
    return cli_json(fold_call(rows, options)).at("notices");
  }

  [[nodiscard]] double value(const std::string& at) const {
    return cli_json({"reconstruct", model, "--at", at}).at("value");
  }
  [[nodiscard]] Values values(const std::string& at) const {
    return cli_json({"reconstruct", model, "--at", at}).at("values");
  }
  [[nodiscard]] Strings labels(const ModeRef& mode) const {
    return load_model(model).labels(mode).labels();
  }

  std::string model = path("m.npz");
};

Strings with_values(Strings more) {
  more.insert(more.end(), {"--columns", "a,b", "--value", "v"});
  return more;
}

constexpr const char* kOnes = "a,b,v\na1,b1,1\na1,b2,1\na2,b1,1\na2,b2,1\n";
constexpr const char* kCounts = "a,b,v\nr1,x,3\nr1,y,1\nr2,y,2\nr2,z,40\nr3,x,1\nr3,w,7\n";
constexpr const char* kReadings =
    "a,b,v\n1,temp,20\n2,temp,22\n3,temp,27\n1,light,900\n2,light,1100\n3,light,400\n";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(schema_test, Remembering)

BOOST_AUTO_TEST_CASE(a_second_fold_builds_on_the_first_and_is_counted) {
  for (const char* method : {"hosvd", "hooi", "cp"}) {
    make(kOnes, with_values({"--rank", "1", "--method", method}));
    fold("a,b,v\na3,b1,1\na3,b2,1\na4,b1,1\na4,b2,1\n");
    fold("Title\nV;B;A;remark\n1;b3;a1;\n1;b3;a2;\n1;b3;a3;\n1;b3;a4;\n");
    BOOST_CHECK(near(values(":,:"), Values(12, 1.0), 1e-6));
    BOOST_CHECK_EQUAL(cli_json({"info", model}).at("entries"), 12);
    BOOST_CHECK(mentions(cli_text({"info", model}), {"12 entries", "8 entries were folded in"}));
  }
}

BOOST_AUTO_TEST_CASE(columns_match_by_name_then_role_then_order) {
  make("user,item,tag\nada,p1,sea\nbob,p2,sky\n", {"--columns", "tag,user,item"});
  fold("user,item,tag\neve,p1,SEA\n");
  BOOST_CHECK(mentions(fold("tags,photo,userID\nsea,p1,flo\n"), {"\"photo\" is read as \"item\""}));
  fold("user,item,tag\ngus,p1,sea\n", {"--columns", "user,item,tag"});
  fold("x,y,z\nhal,sea,p1\n", {"--columns", "y,x,z"});
  BOOST_CHECK(labels("user") == (Strings{"ada", "bob", "eve", "flo", "gus", "hal"}));
  BOOST_CHECK(labels("tag") == (Strings{"sea", "sky"}));
  BOOST_CHECK(cli_fails(fold_call("x,y,z\nhal,sea,p1\n"), 2, {"no column", "--columns"}));

  make("r1~x~1,5\nr2~y~2\n", {"--columns", "2,1", "--value", "3", "--no-header", "--delimiter", "~",
                              "--decimal", "comma"});
  fold("r3~y~1.250\n");
  BOOST_CHECK(near(value("y,r3"), 1250));
}

BOOST_AUTO_TEST_CASE(a_copy_gets_its_originals_row_under_every_weight) {
  for (const char* weight : {"tfidf", "log", "binary"}) {
    BOOST_TEST_INFO_SCOPE(weight);
    make(kCounts, with_values({"--weight", weight, "--rank", "2"}));
    fold("a,b,v\ncopy,y,2\ncopy,z,40\n");
    // Naming the model's own weight does not apply it twice.
    fold("a,b,v\nagain,y,2\nagain,z,40\n", with_values({"--weight", weight}));
    const Matrix rows = load_model(model).factor("a");
    BOOST_CHECK(near(rows.row(3), rows.row(1), 1e-9));
    BOOST_CHECK(near(rows.row(4), rows.row(1), 1e-9));

    make(kCounts, with_values({"--weight", weight, "--rank", "2"}));
    fold("a,b,v\nr1,twin,1\nr2,twin,2\n");
    BOOST_CHECK(near(values(":,twin"), values(":,y"), 1e-9));
  }
  BOOST_CHECK(cli_fails(fold_call(kCounts, {"--weight", "log"}), 2, {"leave out --weight"}));
  BOOST_CHECK(
      cli_fails(fold_call(kCounts, {"--standardize", "b"}), 2, {"leave out --standardize"}));
}

BOOST_AUTO_TEST_CASE(words_lists_and_bins_are_read_as_before) {
  write("stop.txt", "boring");
  make("when,who,text\n01/02/2024,ada|bob,Boring ships\n15/03/2024,cy,the sky\n",
       {"--columns", "when", "--bin", "when=month", "--time-format", "%d/%m/%Y", "--list", "who=|",
        "--words", "text", "--stem", "--stop-words", path("stop.txt"), "--rank", "9"});
  fold("text,who,when\nthe SHIP is boring,eve|ada,29/02/2024\n");
  BOOST_CHECK(labels("who") == (Strings{"ada", "bob", "cy", "eve"}));
  BOOST_CHECK(labels("when") == (Strings{"2024-02", "2024-03"}));
  BOOST_CHECK(labels("text") == (Strings{"ships", "sky", "the", "is"}));
  BOOST_CHECK(near(value("20/02/2024,eve,ships"), 1));
  BOOST_CHECK(cli_fails(fold_call("text,who,when\nsky,cy,01/03/2024\n", {"--bin", "when=day"}), 2,
                        {"another way"}));
}

BOOST_AUTO_TEST_CASE(values_come_back_in_the_users_units) {
  const Values readings{900, 20, 1100, 22, 400, 27};
  for (const Strings& options :
       std::vector<Strings>{{"--standardize", "b"},
                            {"--weight", "log"},
                            {"--weight", "log", "--standardize", "b"},
                            {"--standardize", "a"},
                            {"--standardize", "b", "--missing", "ignore", "--method", "hooi"}}) {
    Strings call = with_values(options);
    call.insert(call.end(), {"--rank", "2"});
    make(kReadings, call);
    BOOST_CHECK(near(value("2,light"), 1100));
    BOOST_CHECK(each_near(values(":,:"), readings));
    BOOST_CHECK(each_near(values(":,temp"), {20, 22, 27}));
  }
  make(kReadings, with_values({"--weight", "log", "--rank", "2"}));
  BOOST_CHECK(near(cli_json({"reconstruct", model, "--at", "2,light", "--model-scale"}).at("value"),
                   std::log(1101)));

  make(std::string(kCounts) + "r1,all,1\nr2,all,1\nr3,all,1\n",
       with_values({"--weight", "tfidf", "--rank", "3"}));
  BOOST_CHECK(near(value("r2,z"), 40));
  BOOST_CHECK(cli_json({"reconstruct", model, "--at", "r2,all"}).at("value").is_null());
}

BOOST_AUTO_TEST_CASE(new_rows_are_standardised_as_the_old_were) {
  make(kReadings, with_values({"--standardize", "b", "--rank", "2"}));
  // A new measure gets its own mean and deviation. This one is the temperature in Fahrenheit.
  fold("a,b,v\n1,f,68\n2,f,71.6\n3,f,80.6\n");
  BOOST_CHECK(each_near(values(":,f"), {68, 71.6, 80.6}));
  // An absent cell is a reading of 0, which is far from the mean.
  fold("a,b,v\n4,temp,25\n4,f,77\n");
  BOOST_CHECK(near(values("4,:"), Values{0, 25, 77}, 1e-9));

  make("a,b,t,f\n1,x,10,50\n2,x,20,68\n3,x,40,104\n4,x,,41\n4,y,5,\n",
       {"--columns", "a,b", "--value", "t,f", "--standardize", "measure", "--missing", "ignore",
        "--method", "cp", "--rank", "1"});
  fold("b,a,f,t\nx,5,,20\n");
  BOOST_CHECK(near(value("5,x,t"), 20));
}

BOOST_AUTO_TEST_CASE(entries_that_cannot_be_used_are_reported) {
  make(kOnes, with_values({"--rank", "1"}));
  const Strings notices = fold("a,b,v\na1,b1,9\na3,b3,5\n");
  BOOST_CHECK(mentions(notices, {"folded in 0 entries"}));
  BOOST_CHECK(mentions(notices, {"1 entry was not used", "all labels are known"}));
  BOOST_CHECK(mentions(notices, {"1 entry was not used", "new in several modes"}));
  BOOST_CHECK_EQUAL(cli_json({"info", model}).at("entries"), 4);
  // The labels of that entry are still new.
  fold("a,b,v\na3,b1,5\na3,b2,5\n");
  BOOST_CHECK(near(value("a3,b1"), 5));

  make("user,item,tag\nada,p1,sea\nbob,p2,sky\n", {"--method", "mix"}, "train");
  BOOST_CHECK(mentions(fold("user,item,tag\nada,p1,sea\nada,p2,sky\n"), {"folded in 1 entry"}));
  BOOST_CHECK_EQUAL(cli_json({"info", model}).at("entries"), 3);
  BOOST_CHECK_EQUAL(
      cli_json({"recommend", model, "--user", "ada", "--item", "p2"}).at("results").size(), 1);
}

BOOST_AUTO_TEST_CASE(ids_and_names_are_told_apart) {
  const Strings names{"--names",
                      "tag=" + write("names.csv", "id,name\n2010,coldplay\n7,2010\n8,1990\n")};
  const std::string rows = "user,item,tag\nada,p1,2010\nbob,p1,7\nbob,p2,8\ncy,p2,8\n";
  make(rows, {"--method", "popular", names[0], names[1]}, "train");
  const Strings doubt =
      cli_json({"recommend", model, "--user", "ada", "--given", "2010"}).at("notices");
  BOOST_CHECK(mentions(fold("user,item,tag\neve,p1,2010\n"), {doubt.at(0)}));
  fold("user,item,tag\nflo,p1,Coldplay\nflo,p1,1990\n");
  BOOST_CHECK_EQUAL(labels("tag").size(), 3);
  BOOST_CHECK(
      mentions(fold("user,item,tag\ngus,p1,7\ngus,p1,1990\n"), {"\"1990\" is taken as a new id"}));
  BOOST_CHECK_EQUAL(labels("tag").back(), "1990");

  // The id 1990 is not the most popular tag, which only has that name.
  const Json result = cli_json({"evaluate", path("in.csv"), "--test",
                                write("test.csv", "user,item,tag\nhal,p1,1990\nhal,p1,7\n"),
                                "--method", "popular", names[0], names[1]});
  BOOST_CHECK_EQUAL(result["results"][0]["precision"][0], 0);
  BOOST_CHECK_EQUAL(result["results"][0]["recall"][4], 0.5);
}

BOOST_AUTO_TEST_CASE(a_batch_has_a_value_for_each_row_in_order) {
  make(kReadings, with_values({"--standardize", "b", "--rank", "2"}));
  const Strings call{
      "reconstruct", model, "--batch",
      write("cells.csv", "B,note,a\nlight,,2\ntemp,,1\nlight,,2\ntemp,,=9\nlight,,\n")};
  BOOST_CHECK(each_near(cli_json(call).at("values").get<Values>(), {1100, 20, 1100, 23, 800}));
  const app::Finished run = run_cli(call);
  BOOST_CHECK(mentions(run.out, {"a,b,value\n2,light,", "\n\"'=9\",temp,"}));
  BOOST_CHECK(mentions(run.err, {"2 rows have an unknown label"}));
  BOOST_CHECK_EQUAL(std::ranges::count(run.err, '\n'), 1);
  BOOST_CHECK(cli_fails({"reconstruct", model, "--batch", write("bad.csv", "a,c\n1,temp\n")}, 2,
                        {"mode \"b\""}));
}

BOOST_AUTO_TEST_CASE(a_new_file_is_read_in_the_light_of_the_first) {
  const auto make = [&](const std::string& rows, Strings options) {
    options.insert(options.begin(),
                   {"decompose", write("first.csv", rows), "--rank", "2", "-o", path("first.npz")});
    cli_text(options);
  };
  const auto folding = [&](const std::string& rows, Strings options = {}) {
    options.insert(options.begin(),
                   {"fold-in", path("first.npz"), write("next.csv", rows), "-o", path("next.npz")});
    return options;
  };
  const auto value_at = [&](const std::string& cell) {
    return cli_json({"reconstruct", path("next.npz"), "--at", cell}).at("value").get<double>();
  };

  make("a\tb\tv\nx\tp\t1.200,5\ny\tq\t3\n", {"--columns", "a,b", "--value", "v"});
  BOOST_CHECK(cli_fails(folding("a\tb\tv\nz\tp\t1.200\n"), 1, {"--decimal"}));

  make("day#heat#light\n1#20#5\n2#10#9\n",
       {"--columns", "day", "--value", "heat,light", "--delimiter", "#"});
  cli_text(folding("LIGHT#Heat#day\n7#30#3\n"));
  BOOST_CHECK(near(value_at("3,heat"), 30));
  cli_text(folding("day,h,l\n3,40,7\n", {"--value", "h,l"}));
  BOOST_CHECK(near(value_at("3,heat"), 40));

  cli_text({"train", write("first.csv", "ada,p1,sea\nbob,p2,sky\n"), "--no-header", "--columns",
            "1,2,3", "--method", "mix", "-o", path("first.npz")});
  for (const char* rows : {"tag,user,item\nsea,cy,p1\n", "cy,p1,sea\n"})
    BOOST_CHECK_EQUAL(cli_json(folding(rows)).at("shape"), Json({3, 2, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cubesvd::test
