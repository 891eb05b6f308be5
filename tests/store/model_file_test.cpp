#include "cubesvd/store/model_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cubesvd/base/random.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {
namespace {

struct SavedModel : Files {
  SavedModel() { save_model(model, file); }

  Model model = decompose(read("user,item,tag\nada,p1,Été\nbob,p2,\"a\"\"b\"\nbob,p1,été\n").value,
                          {.ranks = {2, 1, 2}})
                    .value;
  std::string file = path("m.npz");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(model_file_test, SavedModel)

BOOST_AUTO_TEST_CASE(a_model_comes_back_whole) {
  const Model loaded = load_model(file);
  BOOST_CHECK(loaded.modes == model.modes);
  BOOST_CHECK(*loaded.decomposition == *model.decomposition);
  BOOST_CHECK(loaded.options == model.options);
  BOOST_CHECK_EQUAL(loaded.entries, 3);
  save_model(loaded, path("again.npz"));
  BOOST_CHECK(read_whole_file(path("again.npz")) == read_whole_file(file));
}

BOOST_AUTO_TEST_CASE(shuffled_rows_give_the_same_bytes) {
  Random random(1);
  Strings rows;
  for (int i = 0; i < 60'000; ++i) {
    rows.push_back(fmt::format("u{},i{},{}{},{}", random.below(300), random.below(20),
                               random.below(2) == 0 ? 't' : 'T', random.below(200),
                               random.uniform()));
  }
  const auto saved = [&] {
    const Dataset data = read(fmt::format("user,item,tag,v\n{}", fmt::join(rows, "\n")),
                              {.columns = {.values = {"v"}}})
                             .value;
    save_model(decompose(data, {.ranks = {5}}).value, file);
    return read_whole_file(file);
  };
  const std::string first = saved();
  std::ranges::sort(rows);
  BOOST_CHECK(saved() == first);
}

BOOST_AUTO_TEST_CASE(damage_is_an_error_or_changes_nothing) {
  const std::string bytes = read_whole_file(file);
  Count refused = 0;
  for (Count place = 0; place < bytes.size(); place += 7) {
    CHECK_FAILS(load_model(write("cut.npz", bytes.substr(0, place))), DataError,
                "cut.npz is not a valid model");
    std::string damaged = bytes;
    damaged[place] ^= 0x10;
    try {
      const Model loaded = load_model(write("damaged.npz", damaged));
      BOOST_CHECK(*loaded.decomposition == *model.decomposition && loaded.modes == model.modes);
    } catch (const Error&) {
      ++refused;
    }
  }
  BOOST_CHECK_GT(refused, bytes.size() / 14);
}

BOOST_AUTO_TEST_CASE(parts_must_agree_and_the_version_be_known) {
  const auto edited = [&](const std::string& member, const std::string& from,
                          const std::string& to) {
    std::ignore = run_numpy(R"(
import zipfile
old, new, member, a, b = sys.argv[1:]
with zipfile.ZipFile(old) as i, zipfile.ZipFile(new, 'w') as o:
    for name in i.namelist():
        o.writestr(name, i.read(name).replace(a.encode(), b.encode()) if name == member else i.read(name)))",
                            {file, path("edited.npz"), member, from, to});
    return load_model(path("edited.npz"));
  };
  CHECK_FAILS(edited("manifest.json", "\"format_version\": 3", "\"format_version\": 99"), DataError,
              "version 99", "upgrade");
  CHECK_FAILS(edited("labels0.json", "\"ada\",", ""), DataError, "factor0.npy", "row per label");
  CHECK_FAILS(edited("labels0.json", "ada", "bob"), DataError, "twice");
  CHECK_FAILS(edited("core.npy", "(2, 1, 2)", "(1, 2, 2)"), DataError, "not a valid model");
  CHECK_FAILS(load_model(path("absent.npz")), IoError, "No such file");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
