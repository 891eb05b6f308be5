#pragma once

#include <sqlite3.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "cubesvd/base/types.hpp"

namespace cubesvd {

/// @throws IoError, which says that the journal at `path` is damaged.
[[noreturn]] void refuse_damaged_journal(const std::string& path, std::string_view cause);

/// An SQLite file, for one thread at a time. Each function throws IoError.
class Database {
 public:
  /// A string is bound as a blob, whatever its bytes.
  using Value = std::variant<std::string_view, double>;
  struct Row {
    [[nodiscard]] std::string text(int column) const;
    [[nodiscard]] double number(int column) const {
      return sqlite3_column_double(statement, column);
    }
    sqlite3_stmt* statement;
  };

  /// Opens an existing file. Statements may call `row_hash(value, ...)`, a hash below 2³². Journals
  /// store sums of that hash, so no release may change it.
  explicit Database(std::string path);

  /// Closing normally checkpoints the write-ahead log and deletes it. With `keeps`, it does
  /// neither.
  void keep_log_on_close(bool keeps);

  /// Runs one statement, and returns how many rows it changed.
  Count run(const std::string& sql, const std::vector<Value>& values = {},
            const std::function<void(const Row&)>& on_row = {});
  /// These two run a query, and return the first column of its last row.
  [[nodiscard]] double number(const std::string& sql, const std::vector<Value>& values = {});
  [[nodiscard]] std::string text(const std::string& sql);
  /// Runs `body` in a transaction, which is rolled back if `body` throws.
  void transaction(const std::function<void()>& body);

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::map<std::string, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>> prepared_;
};

}  // namespace cubesvd
