#include "serving/database.hpp"

#include <fmt/format.h>

#include <bit>
#include <filesystem>
#include <span>

#include "cubesvd/base/error.hpp"
#include "serving/digests.hpp"

namespace cubesvd {
namespace {

void append_little_endian(std::string& bytes, std::uint64_t number) {
  for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(number >> shift);
}

// The SQL function row_hash: the first four bytes of the SHA-256 of its arguments, as an integer.
void row_hash(sqlite3_context* call, int count, sqlite3_value** values) noexcept try {
  std::string bytes;
  for (sqlite3_value* value : std::span(values, count)) {
    if (sqlite3_value_type(value) != SQLITE_BLOB) {
      // Adding 0 turns -0 into 0, as SQLite does when it stores the number.
      append_little_endian(bytes, std::bit_cast<std::uint64_t>(sqlite3_value_double(value) + 0.0));
      continue;
    }
    const auto* first = static_cast<const char*>(sqlite3_value_blob(value));
    append_little_endian(bytes, sqlite3_value_bytes(value));
    bytes.append(first, first + sqlite3_value_bytes(value));
  }
  sqlite3_int64 hash = 0;
  for (const char byte : digest_of(bytes).substr(0, 4))
    hash = 256 * hash + static_cast<unsigned char>(byte);
  sqlite3_result_int64(call, hash);
} catch (const std::exception& error) {
  sqlite3_result_error(call, error.what(), -1);
}

}  // namespace

void refuse_damaged_journal(const std::string& path, std::string_view cause) {
  throw IoError(
      fmt::format("the journal {} is damaged: {}; restore it from a backup", path, cause));
}

std::string Database::Row::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, bytes + sqlite3_column_bytes(statement, column)};
}

Database::Database(std::string path) : path_(std::move(path)) {
  sqlite3* opened = nullptr;
  // Pass an absolute path, since SQLite gives names such as ":memory:" a special meaning.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &opened,
                                     SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK ||
      sqlite3_create_function(opened, "row_hash", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                              row_hash, nullptr, nullptr) != SQLITE_OK)
    fail();
}

void Database::keep_log_on_close(bool keeps) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps ? 1 : 0, nullptr);
}

Count Database::run(const std::string& sql, const std::vector<Value>& values,
                    const std::function<void(const Row&)>& on_row) {
  auto& prepared = prepared_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  if (!prepared) {
    sqlite3_stmt* fresh = nullptr;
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
  while (true) {
    const int status = sqlite3_step(running.get());
    if (status == SQLITE_DONE) break;
    if (status != SQLITE_ROW) fail();
    if (on_row) on_row({running.get()});
  }
  return sqlite3_changes(handle_.get());
}

double Database::number(const std::string& sql, const std::vector<Value>& values) {
  double value = 0;
  run(sql, values, [&](const Row& row) { value = row.number(0); });
  return value;
}

std::string Database::text(const std::string& sql) {
  std::string value;
  run(sql, {}, [&](const Row& row) { value = row.text(0); });
  return value;
}

void Database::transaction(const std::function<void()>& body) {
  run("BEGIN IMMEDIATE");
  try {
    body();
    run("COMMIT");
  } catch (...) {
    // After some errors SQLite has already rolled back, and this statement fails harmlessly.
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::fail() const {
  if (sqlite3_errcode(handle_.get()) == SQLITE_CORRUPT)
    refuse_damaged_journal(path_, sqlite3_errmsg(handle_.get()));
  const bool is_taken = sqlite3_errcode(handle_.get()) == SQLITE_BUSY;
  throw IoError(
      fmt::format("cannot use the journal {}: {}", path_,
                  is_taken ? "another process has it open" : sqlite3_errmsg(handle_.get())));
}

}  // namespace cubesvd
