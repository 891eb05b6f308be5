#include "serving/database.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "io/files/system_error.hpp"

namespace cubesvd {

std::string Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, bytes + sqlite3_column_bytes(statement, column)};
}

Database::Database(std::string path) : path_(std::move(path)) {
  if (::mknod(path_.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) != 0 && errno != EEXIST)
    throw_io_error("write", path_);
  sqlite3* opened = nullptr;
  // To SQLite, some relative names such as ":memory:" are not files.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail();
}

Count Database::run(const std::string& sql, const std::vector<Value>& values,
                    const std::function<void(const Row&)>& on_row) {
  auto& prepared = prepared_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  if (sqlite3_stmt* fresh = nullptr; !prepared) {
    if (sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &fresh, nullptr) != SQLITE_OK) fail();
    prepared.reset(fresh);
  }
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(prepared.get(),
                                                                        sqlite3_reset);
  for (int place = 1; const Value& value : values) {
    const auto* bytes = std::get_if<std::string_view>(&value);
    const int status =
        bytes != nullptr
            ? sqlite3_bind_blob64(running.get(), place, bytes->empty() ? "" : bytes->data(),
                                  bytes->size(), nullptr)
            : sqlite3_bind_double(running.get(), place, std::get<double>(value));
    if (status != SQLITE_OK) fail();
    ++place;
  }
  for (int status = 0; (status = sqlite3_step(running.get())) != SQLITE_DONE;) {
    if (status != SQLITE_ROW) fail();
    if (on_row) on_row({running.get()});
  }
  return sqlite3_changes(handle_.get());
}

double Database::number(const std::string& sql) {
  double value = 0;
  run(sql, {}, [&](const Row& row) { value = row.number(0); });
  return value;
}

void Database::transaction(const std::function<void()>& body) {
  run("BEGIN IMMEDIATE");
  try {
    body();
    run("COMMIT");
  } catch (...) {
    // After some errors SQLite has done this itself, and then it fails without harm.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::fail() const {
  const bool is_taken = sqlite3_errcode(handle_.get()) == SQLITE_BUSY;
  throw IoError(
      fmt::format("cannot use the journal {}: {}", path_,
                  is_taken ? "another process has it open" : sqlite3_errmsg(handle_.get())));
}

}  // namespace cubesvd
