#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "cubesvd/base/random.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"

namespace cubesvd::test {
namespace {

app::Finished run_mpi(int processes, const Strings& arguments) {
  const std::string program = app::sibling_program("cubesvd-mpi");
  if (!std::filesystem::exists(program)) skip_suite("this build has no MPI");
  Strings command = app::local_mpirun(processes);
  command.insert(command.end(), {"--timeout", "300", program, "decompose"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return app::Process(command).wait();
}

// Unsorted, with repeated cells, gaps, an index past 32 bits, and values of very unequal size.
std::string lines(Mode order, Count count, std::uint64_t seed) {
  Random random(seed);
  std::string text;
  for (Count line = 0; line < count; ++line) {
    for (Mode mode = 0; mode < order; ++mode)
      text += fmt::format("{} ", random.below(1 + random.below(mode == 1 ? 900 : 12))
                                     << (mode == 0 ? 33U : 1U));
    text += fmt::format("{}\r\n", random.uniform() * (line == 0 ? 40 : 1));
  }
  return text;
}

struct Compared : Files {
  void check(int processes, const Strings& inputs, const Strings& serial_inputs,
             const Strings& options) const {
    BOOST_TEST_INFO_SCOPE(fmt::format("{} processes, {}", processes, fmt::join(options, " ")));
    const auto with_options = [&](Strings arguments, const std::string& model) {
      arguments.insert(arguments.end(), options.begin(), options.end());
      arguments.insert(arguments.end(), {"-o", path(model), "--json"});
      return arguments;
    };
    Strings serial_call = with_options(serial_inputs, "serial.npz");
    serial_call.insert(serial_call.begin(), "decompose");
    BOOST_REQUIRE_EQUAL(run_cli(serial_call).status, 0);
    const app::Finished run = run_mpi(processes, with_options(inputs, "spread.npz"));
    BOOST_REQUIRE_MESSAGE(run.status == 0, run.err);
    const Model serial = load_model(path("serial.npz"));
    const Model spread = load_model(path("spread.npz"));
    BOOST_CHECK_EQUAL(Json::parse(run.out).at("entries"), serial.entries);
    BOOST_CHECK(spread.modes == serial.modes && spread.options == serial.options);
    BOOST_CHECK(near(spread.decomposition->fit(), serial.decomposition->fit(), 1e-8));
    for (Mode mode = 0; mode < serial.modes.size(); ++mode)
      BOOST_CHECK(each_near(spread.decomposition->singular_values()[mode],
                            serial.decomposition->singular_values()[mode], 1e-8));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(processes_test, Compared)

BOOST_AUTO_TEST_CASE(each_method_matches_the_serial_program) {
  const Strings input{write("in.tns", lines(3, 20'000, 1))};
  for (const int processes : {1, 2, 3}) {
    check(processes, input, input, {"--rank", "4"});
    for (const char* method : {"hooi", "cp", "poisson"})
      check(processes, input, input,
            {"--method", method, "--rank", "4", "--iterations", "20", "--tolerance", "0"});
  }
  for (const char* method : {"hooi", "cp"})
    check(3, input, input,
          {"--method", method, "--rank", "2", "--iterations", "5", "--missing", "ignore"});
  cli_text({"generate", "--scale", "0.1", "-o", path("large.tns")});
  check(2, {path("large.tns")}, {path("large.tns")},
        {"--method", "hooi", "--rank", "30", "--iterations", "2"});
}

BOOST_AUTO_TEST_CASE(any_way_to_share_the_input) {
  const Strings shards{write("s0.tns", lines(4, 900, 2)), write("s1.tns", lines(4, 50, 3)),
                       write("s2.tns", lines(4, 3, 4))};
  check(2, shards, shards, {"--energy", "0.8"});
  check(3, {path("s{rank}.tns")}, shards, {"--rank", "3"});
  const Strings packed{write("matrix.tns.gz", lines(2, 3000, 5))};
  check(3, packed, packed, {"--rank", "3"});
  const Strings tiny{write("tiny.tns", "# one entry\n1 1 1 5e-150")};
  for (const char* method : {"hosvd", "hooi", "cp"}) check(3, tiny, tiny, {"--method", method});
}

BOOST_AUTO_TEST_CASE(a_failure_on_one_process_ends_all_with_one_message) {
  const std::string model = write("m.npz", read_whole_file(stored_model("v1", "hosvd")));
  const auto fails_with = [&](Strings arguments, int status, const Strings& parts) {
    arguments.insert(arguments.end(), {"-o", model});
    const app::Finished run = run_mpi(3, arguments);
    BOOST_CHECK_EQUAL(run.status, status);
    BOOST_CHECK(mentions(run.err, parts));
    BOOST_CHECK_MESSAGE(run.out.empty() && run.err.find("error: ") == run.err.rfind("error: "),
                        run.err);
    BOOST_CHECK(read_whole_file(model) == read_whole_file(stored_model("v1", "hosvd")));
  };
  const std::string good = write("s0.tns", lines(3, 999, 6));
  fails_with({write("bad.tns", lines(3, 999, 6) + "1 2 x 4\n")}, 1, {"bad.tns:1000:", "\"x\""});
  fails_with({path("s{rank}.tns")}, 1, {"s1.tns", "No such file"});
  for (const char* shard : {"t0.tns", "t1.tns", "t2.tns", "t3.tns"}) write(shard, "1 1 1 1\n");
  fails_with({path("t{rank}.tns")}, 2, {"no process would read"});
  fails_with({good, good, write("other.tns", "1 1 1\n")}, 1, {"number of modes"});
  fails_with({good, "--method", "cp", "--rank", "999999"}, 1, {"memory"});
  fails_with({good, "--rank", "x"}, 2, {"--rank"});
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
