#include "cubesvd/postgres/postgres.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "cubesvd/base/error.hpp"
#include "cubesvd/data/text.hpp"
#include "io/columns/list_cell.hpp"
#include "io/columns/text_buffer.hpp"
#include "io/files/text_stream.hpp"
#include "io/times/iso_time.hpp"
#include "postgres/array_text.hpp"

namespace cubesvd {
namespace {

// Cancels a running query before closing. Otherwise the server would go on working until it next
// had a row to send.
void cancel_and_finish(PGconn* connection) {
  if (PGcancel* request =
          PQtransactionStatus(connection) == PQTRANS_ACTIVE ? PQgetCancel(connection) : nullptr) {
    std::array<char, 256> ignored{};
    PQcancel(request, ignored.data(), ignored.size());
    PQfreeCancel(request);
  }
  PQfinish(connection);
}

using Connection = std::unique_ptr<PGconn, decltype(&cancel_and_finish)>;
using Rows = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Refuses a URL for which libpq's error message could show the password. libpq quotes a URL that it
// cannot parse. And if a password has an unescaped @, / or ?, libpq takes the rest of it for a host
// or a database, which it then names.
void require_plain_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parts(
      PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
  bool is_plain = parts != nullptr;
  for (const PQconninfoOption* part = parts.get(); is_plain && part->keyword != nullptr; ++part) {
    const std::string_view key = part->keyword;
    const std::string_view value = part->val == nullptr ? "" : part->val;
    if (key == "host" || key == "dbname") is_plain = value.find('@') == std::string_view::npos;
    if (key == "port") is_plain = value.find_first_not_of("0123456789,") == std::string_view::npos;
    if (key == "user") is_plain = value.find("password=") == std::string_view::npos;
  }
  if (is_plain) return;
  throw InvalidArgument(
      "the PostgreSQL URL is malformed; percent-encode any @, /, ?, & or % in a password, or put "
      "the password in PGPASSWORD");
}

Connection connect(const std::string& url) {
  require_plain_url(url);
  // The URL, given as "dbname", overrides the settings before it but not those after it.
  const std::array<const char*, 5> keys{"connect_timeout", "fallback_application_name", "dbname",
                                        "client_encoding", nullptr};
  const char* timeout = std::getenv("PGCONNECT_TIMEOUT") != nullptr ? nullptr : "30";
  const std::array<const char*, 5> values{timeout, "cubesvd", url.c_str(), "UTF8", nullptr};
  Connection connection(PQconnectdbParams(keys.data(), values.data(), 1), &cancel_and_finish);
  if (!connection) throw std::bad_alloc();
  return connection;
}

enum class CellType { text, number, local_time };

bool is_json_type(Oid type) {
  constexpr Oid kJson = 114;
  constexpr Oid kJsonb = 3802;
  return type == kJson || type == kJsonb;
}

// A label stays text, since a double would round a long id. A timestamp with a zone also stays
// text, since its UTC offset is needed to find the zone.
CellType cell_type(Oid type, ColumnUse use) {
  // The OIDs of built-in types never change. Their names are only in the server's headers.
  constexpr std::array<Oid, 6> kNumbers{20, 21, 23, 700, 701, 1700};  // int, float and numeric
  constexpr std::array<Oid, 2> kLocalTimes{1082, 1114};               // date and timestamp
  if (use != ColumnUse::labels && std::ranges::count(kNumbers, type) > 0) return CellType::number;
  if (use != ColumnUse::times) return CellType::text;
  return std::ranges::count(kLocalTimes, type) > 0 ? CellType::local_time : CellType::text;
}

std::optional<double> seconds_of(std::string_view text) {
  const auto time = iso_time(text);
  return time ? std::optional(time->seconds) : std::nullopt;
}

struct BatchColumn {
  int position;
  CellType type;
  TextBuffer texts;
  std::vector<double> numbers;

  [[nodiscard]] Column column() {
    if (type == CellType::text) return texts.column();
    return type == CellType::number ? Column(NumberColumn{numbers}) : TimeColumn{numbers, false};
  }
};

class PostgresSource final : public BatchSource {
 public:
  PostgresSource(const std::string& url, const std::string& query, Context context)
      : context_(std::move(context)), connection_(connect(url)) {
    if (PQstatus(server()) != CONNECTION_OK) fail("cannot connect to PostgreSQL");
    // Discard the server's notices, which libpq would print.
    PQsetNoticeReceiver(
        server(), [](void*, const PGresult*) {}, nullptr);
    const Rows begun(PQexec(server(),
                            "BEGIN READ ONLY; SET LOCAL DateStyle = ISO;  "
                            "SET LOCAL extra_float_digits = 3; "
                            "SELECT oid, typdelim FROM pg_catalog.pg_type "
                            "WHERE typoutput = 'pg_catalog.array_out'::regproc"),
                     &PQclear);
    // Each enum, domain and extension has an array type of its own, which only the catalog knows.
    for (int row = 0; row < PQntuples(begun.get()); ++row)
      array_delimiters_[std::stoul(PQgetvalue(begun.get(), row, 0))] =
          *PQgetvalue(begun.get(), row, 1);
    // PQsendQueryParams accepts one statement only, so the query cannot end the read-only
    // transaction and then run another statement.
    if (PQresultStatus(begun.get()) != PGRES_TUPLES_OK ||
        PQsendQueryParams(server(), query.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0) == 0 ||
        PQsetSingleRowMode(server()) == 0) {
      fail("the query failed");
    }
    fetch();
    for (int i = 0; i < PQnfields(rows_.get()); ++i) {
      columns_.push_back(normalize_label(PQfname(rows_.get(), i)));
      types_.push_back(PQftype(rows_.get(), i));
    }
  }

  [[nodiscard]] std::string name() const override { return "the query"; }
  [[nodiscard]] const std::vector<std::string>& columns() const override { return columns_; }
  [[nodiscard]] std::string where(Count row) const override {
    return fmt::format("row {} of the query", rows_before_batch_ + row + 1);
  }

  [[nodiscard]] std::string list_separator(Count position) const override {
    const bool holds_lists =
        array_delimiters_.contains(types_[position]) || json_arrays_.contains(position);
    return std::string(holds_lists ? kJsonList : "");
  }

  [[nodiscard]] ColumnBatch next(std::span<const ColumnRequest> requests) override {
    batch_.clear();
    if (!has_row()) return {};
    for (const auto& [position, use] : requests) {
      const auto field = static_cast<int>(position);
      batch_.push_back({field, cell_type(types_[position], use)});
    }
    rows_before_batch_ = row_;
    ColumnBatch batch;
    for (Count bytes = 0; has_row() && batch.rows < kBatchRows && bytes < kBatchBytes;
         ++batch.rows) {
      for (BatchColumn& column : batch_) bytes += add_cell(column, batch.rows);
      ++row_;
      fetch();
    }
    for (BatchColumn& column : batch_) batch.columns.push_back(column.column());
    return batch;
  }

 private:
  // Appends the current row's cell to `column`, and returns the length of its text.
  Count add_cell(BatchColumn& column, Count row) {
    const std::string_view text = PQgetvalue(rows_.get(), 0, column.position);
    if (text.size() > TextStream::kMaxRecord)
      throw LimitExceeded(fmt::format("{}: a field is longer than the limit of {}", where(row),
                                      format_bytes(TextStream::kMaxRecord)));
    if (const auto array = array_delimiters_.find(types_[column.position]);
        array != array_delimiters_.end()) {
      column.texts.add(array_as_json_list(text, array->second));
      return text.size();
    }
    if (column.type == CellType::text) {
      if (is_json_type(types_[column.position]) && text.starts_with('['))
        json_arrays_.insert(column.position);
      column.texts.add(text);
      return text.size();
    }
    std::optional<double> number = NAN;
    if (!text.empty())
      number = column.type == CellType::number ? to_number(text) : seconds_of(text);
    if (!number) {
      throw DataError(
          fmt::format("{}: {} in column {} is out of range; leave such rows out of the query",
                      where(row), in_quotes(text), in_quotes(columns_[column.position])));
    }
    column.numbers.push_back(*number);
    return text.size();
  }

  [[nodiscard]] PGconn* server() const { return connection_.get(); }
  [[nodiscard]] bool has_row() const { return PQresultStatus(rows_.get()) == PGRES_SINGLE_TUPLE; }

  // Waits for the next row. Only the server's own end of the result ends the rows: a lost
  // connection is an error.
  void fetch() {
    constexpr int kPollMilliseconds = 100;
    while (PQisBusy(server()) != 0) {
      context_.checkpoint("reading", 0);
      pollfd socket{PQsocket(server()), POLLIN, 0};
      ::poll(&socket, 1, kPollMilliseconds);
      if (PQconsumeInput(server()) == 0)
        fail(fmt::format("the connection was lost after {}", counted(row_, "row")));
    }
    rows_.reset(PQgetResult(server()));
    const ExecStatusType status = PQresultStatus(rows_.get());
    if (status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK) return;
    if (status != PGRES_FATAL_ERROR)
      throw InvalidArgument("the query must be one that returns rows, such as a SELECT");
    fail(fmt::format("the query failed after {}", counted(row_, "row")));
  }

  [[noreturn]] void fail(std::string_view what) const {
    std::string cause(trim(PQerrorMessage(server())));
    std::ranges::replace_if(
        cause, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    throw IoError(fmt::format("{}: {}", what, cause));
  }

  Context context_;
  Connection connection_;
  Rows rows_{nullptr, &PQclear};
  std::vector<std::string> columns_;
  std::vector<Oid> types_;
  /// The delimiter between the elements of each array type, by OID.
  std::map<Count, char> array_delimiters_;
  /// The JSON columns in which an array has been seen.
  std::set<Count> json_arrays_;
  std::vector<BatchColumn> batch_;
  Count rows_before_batch_ = 0;
  Count row_ = 0;
};

}  // namespace

std::unique_ptr<BatchSource> open_postgres(const std::string& url, const std::string& query,
                                           const Context& context) {
  return std::make_unique<PostgresSource>(url, query, context);
}

}  // namespace cubesvd
