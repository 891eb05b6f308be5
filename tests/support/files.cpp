#include "support/files.hpp"

#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <iostream>

#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/output_file.hpp"

namespace cubesvd::test {

std::string Files::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  write_file(path(name), [&](const Sink& sink) { sink(bytes); });
  return path(name);
}

Result<Dataset> Files::read(std::string_view bytes, const InputOptions& options,
                            const std::string& name) const {
  return read_dataset(write(name, bytes), options);
}

std::string Files::cells_in(const std::string& name, const InputOptions& options) const {
  std::string table;
  write_dataset([&](std::string_view piece) { table += piece; },
                read_dataset(path(name), options).value, Format::table);
  table.erase(0, table.find('\n') + 1);
  table.pop_back();
  std::ranges::replace(table, '\n', ' ');
  return table;
}

std::string Files::cells_of(std::string_view bytes, const InputOptions& options,
                            const std::string& name) const {
  write(name, bytes);
  return cells_in(name, options);
}

Count Files::file_count() const {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

std::string shared_file(const std::string& name) {
  const char* folder = std::getenv("CUBESVD_SHARED");
  if (folder == nullptr || *folder == '\0') skip_suite("CUBESVD_SHARED is not set");
  return std::filesystem::path(folder) / name;
}

std::string stored_model(const std::string& version, const std::string& kind) {
  return CUBESVD_SOURCE_DIR "/tests/store/" + version + '/' + kind + ".npz";
}

void skip_suite(const std::string& reason) {
  constexpr int kSkipped = 77;
  std::cout << "skipped: " << reason << std::endl;
  std::_Exit(kSkipped);
}

std::string run_numpy(const std::string& program, const std::vector<std::string>& arguments) {
  const std::string python = "/usr/bin/python3";
  if (!std::filesystem::exists(python) ||
      app::Process({python, "-c", "import numpy"}).wait().status != 0) {
    skip_suite("NumPy is not installed");
  }
  std::vector<std::string> command{python, "-c", "import json, sys, numpy as np\n" + program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const app::Finished run = app::Process(command).wait();
  BOOST_REQUIRE_MESSAGE(run.status == 0, run.err);
  return run.out;
}

}  // namespace cubesvd::test
