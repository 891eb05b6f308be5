#include "cubesvd/io/write.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

// NumPy itself writes what we read, and reads what we write.
namespace cubesvd::test {
BOOST_FIXTURE_TEST_SUITE(numpy_test, Files)

BOOST_AUTO_TEST_CASE(each_number_type_in_either_order) {
  const std::string count = run_numpy(R"(
types = [e + t for e in '<>' for t in 'f8 f4 f2 i8 i4 i2 i1 u8 u4 u2 u1'.split()]
arrays = [np.array(np.arange(24).reshape(2, 3, 4), t, order=o) for t in types for o in 'CF']
for i, a in enumerate(arrays): np.save(f'{sys.argv[1]}/{i}.npy', a)
np.save(f'{sys.argv[1]}/bool.npy', np.eye(2, dtype=bool))
print(len(arrays)))",
                                      {folder.path()});
  DenseTensor expected({2, 3, 4});
  for (double next = 0; double& value : expected.values()) value = next++;
  BOOST_REQUIRE_EQUAL(count, "44\n");
  for (int i = 0; i < 44; ++i) {
    const Dataset data = read_dataset(path(std::to_string(i) + ".npy")).value;
    BOOST_CHECK(std::get<DenseTensor>(data.tensor()) == expected);
    BOOST_CHECK(data.modes()[1].labels() == (Strings{"1", "2", "3"}));
  }
  BOOST_CHECK(each_near(read_dataset(path("bool.npy")).value.values(), {1, 0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(arrays_that_are_not_tensors) {
  std::ignore = run_numpy(R"(
for name, a in dict(nan=[[1, 2], [np.nan, 4]], complex=[[1j]], flat=[1.0], text=[['a']]).items():
    np.save(f'{sys.argv[1]}/{name}.npy', np.array(a)))",
                          {folder.path()});
  CHECK_FAILS(read_dataset(path("nan.npy")), DataError, "cell 2,1", "`missing");
  BOOST_CHECK(each_near(read_dataset(path("nan.npy"), {.missing = Missing::zero}).value.values(),
                        {1, 2, 0, 4}));
  CHECK_FAILS(read_dataset(path("complex.npy")), DataError, "<c16");
  CHECK_FAILS(read_dataset(path("text.npy")), DataError, "<U1");
  CHECK_FAILS(read_dataset(path("flat.npy")), DataError, "2 modes");
  std::string bytes = read_whole_file(path("nan.npy"));
  CHECK_FAILS(read(bytes.substr(0, bytes.size() - 1), {}, "cut.npy"), DataError, "truncated");
  bytes.replace(bytes.find("(2, 2), }"), 25, "(900000000, 900000000), }");
  CHECK_FAILS(read(bytes, {}, "huge.npy"), DataError, "too short");
}

BOOST_AUTO_TEST_CASE(numpy_opens_an_array_and_a_model) {
  write_file(path("x.npy"), [](const Sink& sink) { write_npy(sink, thesis_tensor()); });
  save_model(decompose(read_dataset(path("x.npy")).value, {.ranks = {3, 2, 3}}).value,
             path("m.npz"));
  BOOST_CHECK_EQUAL(run_numpy(R"(
x, m = np.load(sys.argv[1]), np.load(sys.argv[2], allow_pickle=False)
model = np.einsum('abc,ia,jb,kc', m['core'], m['factor0'], m['factor1'], m['factor2'])
manifest = json.loads(m['manifest.json'])
print(x[1, 0, 1], np.allclose(x, model), manifest['method'], json.loads(m['labels1.json'])))",
                              {path("x.npy"), path("m.npz")}),
                    "-7.0 True hosvd ['1', '2']\n");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
