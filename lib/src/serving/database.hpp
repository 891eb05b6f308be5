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

  /// A new file is for its owner alone.
  explicit Database(std::string path);

  /// Runs one statement, and returns how many rows it changed.
  Count run(const std::string& sql, const std::vector<Value>& values = {},
            const std::function<void(const Row&)>& on_row = {});
  /// The first column of the last row.
  [[nodiscard]] double number(const std::string& sql);
  /// All or nothing.
  void transaction(const std::function<void()>& body);

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::map<std::string, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>> prepared_;
};

}  // namespace cubesvd
