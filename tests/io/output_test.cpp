#include <filesystem>

#include "cubesvd/io/output_file.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace cubesvd::test {

namespace fs = std::filesystem;

BOOST_FIXTURE_TEST_SUITE(output_test, Files)

BOOST_AUTO_TEST_CASE(a_failed_write_leaves_the_old_file_and_nothing_else) {
  const std::string file = write("a", "old");
  const auto give_up = [](const Sink& sink) {
    sink(std::string(1 << 20, 'x'));
    throw Cancelled();
  };
  CHECK_FAILS(write_file(file, give_up), Cancelled);
  BOOST_CHECK_EQUAL(read_whole_file(file), "old");
  BOOST_CHECK_EQUAL(file_count(), 1);
}

BOOST_AUTO_TEST_CASE(a_private_file_stays_private_and_a_link_stays_a_link) {
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(write("a", "old"), owner_only);
  fs::create_symlink("a", path("link"));
  write("link", "new");
  BOOST_CHECK(fs::is_symlink(path("link")));
  BOOST_CHECK_EQUAL(read_whole_file(path("a")), "new");
  BOOST_CHECK(fs::status(path("a")).permissions() == owner_only);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_written_is_known_early) {
  CHECK_FAILS(require_writable(path("no/such/file")), IoError, "no/such/file", "No such");
  CHECK_FAILS(require_writable(folder.path()), IoError, "not a regular file");
  require_writable(path("fine"));
  BOOST_CHECK_EQUAL(file_count(), 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
