#include "support/cli.hpp"

namespace cubesvd::test {

BOOST_FIXTURE_TEST_SUITE(ctypes_test, Files)

BOOST_AUTO_TEST_CASE(the_example_of_the_docs_agrees_with_numpy) {
  const std::string library = CUBESVD_LOADABLE_LIBRARY;
  if (!library.ends_with(".so")) skip_suite("Python cannot load this build of the library");
  const std::string page = read_whole_file(CUBESVD_SOURCE_DIR "/docs/c-api.md");
  const Count start = page.find("```python\n") + 10;
  std::string program =
      "import os; os.chdir(sys.argv[2])\n" + page.substr(start, page.find("```", start) - start);
  const std::string name = "\"libcubesvd.so\"";
  program.replace(program.find(name), name.size(), "sys.argv[1]");
  cli_text({"train", write("tags.csv", "user,item,tag\nada,p1,été\nbob,photo7,été\nbob,p1,x\n"),
            "-o", path("model.npz")});
  program += R"(
assert np.allclose(weights, np.linalg.svd(x.reshape(len(x), -1))[1][:2])
assert np.allclose(factor.T @ factor, np.eye(2))
assert tags[0] == "\u00e9t\u00e9", tags
try:
    check(lib.cubesvd_model_load(b"absent.npz", byref(model)))
except RuntimeError as error:
    print(error)
)";
  BOOST_CHECK(
      mentions(run_numpy(program, {library, folder.path()}), {"absent.npz", "No such file"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
