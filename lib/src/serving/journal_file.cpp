#include "serving/journal_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "io/files/atomic_file.hpp"
#include "model/live/write_times.hpp"
#include "serving/digests.hpp"

namespace cubesvd {
namespace {

// "cube" in ASCII.
constexpr int kApplicationId = 0x63756265;
constexpr int kJournalVersion = 2;

void create_tables(Database& database, std::string_view salt, std::string_view rules) {
  database.run(fmt::format("PRAGMA application_id = {}", kApplicationId));
  database.run(fmt::format("PRAGMA user_version = {}", kJournalVersion));
  database.run(
      "CREATE TABLE state (salt, rules, model, model_entries INTEGER, model_newest REAL, is_open "
      "INTEGER, writes INTEGER, "
      "additions INTEGER, pending INTEGER, deletions INTEGER, checksum INTEGER)");
  database.run("INSERT INTO state VALUES (?1, ?2, x'', 0, 0, 0, 0, 0, 0, 0, row_hash(?1))",
               {salt, rules});
  database.run(
      "CREATE TABLE additions (key PRIMARY KEY, labels, names, time REAL, is_dated INTEGER, "
      "write INTEGER, is_pending INTEGER, held_since REAL) WITHOUT ROWID");
  database.run("CREATE TABLE deletions (key PRIMARY KEY, time REAL, write INTEGER) WITHOUT ROWID");
}

// The SQL for what one row of `table` adds to the checksum. `row` is the row's name in the
// statement.
std::string hash_of(std::string_view table, std::string_view row) {
  if (table == "deletions") return fmt::format("row_hash({0}.key, {0}.time)", row);
  return fmt::format("row_hash({0}.key, {0}.labels, {0}.names, {0}.time, {0}.is_dated)", row);
}

// Creates the triggers that keep the counts and the checksum in the table `state` up to date. An
// addition that has only its key left is not counted.
void create_totals_triggers(Database& database) {
  for (const std::string_view table : {"additions", "deletions"}) {
    // The SQL that adds a row to the totals, or subtracts it.
    const auto count = [&](char sign, std::string_view row) {
      const bool are_additions = table == "additions";
      const std::string pending = are_additions ? fmt::format("{}.is_pending", row) : "0";
      const std::string counts = are_additions ? fmt::format("({}.labels != x'')", row) : "1";
      return fmt::format(
          "UPDATE state SET {table} = {table} {sign} {counts}, pending = pending {sign} {pending}, "
          "checksum = checksum {sign} {hash};",
          fmt::arg("sign", sign), fmt::arg("table", table), fmt::arg("pending", pending),
          fmt::arg("hash", hash_of(table, row)), fmt::arg("counts", counts));
    };
    for (const auto& [event, body] : {std::pair("INSERT", count('+', "new")),
                                      {"DELETE", count('-', "old")},
                                      {"UPDATE", count('-', "old") + count('+', "new")}})
      database.run(
          fmt::format("CREATE TEMP TRIGGER IF NOT EXISTS {0}_{1} AFTER {1} ON {0} BEGIN {2} END",
                      table, event, body));
  }
}

// Format 1 had the three columns of taggings, and its deletions had no time.
void migrate_from_format_1(Database& database) {
  database.run("ALTER TABLE deletions RENAME TO old_deletions");
  create_tables(database, database.text("SELECT salt FROM digesting"),
                database.text("SELECT rules FROM digesting"));
  create_totals_triggers(database);
  const std::string key =
      "CAST(user_digest || iif(item_digest = x'', zeroblob(16), item_digest) || "
      "iif(tag_digest = x'', zeroblob(16), tag_digest) AS BLOB)";
  database.run(
      fmt::format("INSERT INTO additions SELECT {}, "
                  "CAST(user || x'00' || item || x'00' || tag AS BLOB), x'', time, is_dated, 1, 1, "
                  "0 FROM taggings",
                  key));
  // The table `restored` has the taggings that were added again after a deletion and have since
  // reached a model. Format 1 kept only their digests.
  database.run(fmt::format(
      "INSERT OR IGNORE INTO additions SELECT {}, x'', x'', 0, 0, 1, 0, 0 FROM restored", key));
  // Each deletion gets the present time. One that a wider deletion covers is left out.
  database.run(fmt::format("INSERT INTO deletions SELECT {}, ?, 1 FROM old_deletions AS own "
                           "WHERE (SELECT count(*) FROM old_deletions AS wider "
                           "WHERE wider.user_digest = own.user_digest "
                           "AND wider.item_digest IN (x'', own.item_digest) "
                           "AND wider.tag_digest IN (x'', own.tag_digest)) = 1",
                           key),
               {unix_time_now()});
  database.run("UPDATE state SET writes = additions + deletions > 0");
  for (const char* table : {"digesting", "taggings", "old_deletions", "restored"})
    database.run(fmt::format("DROP TABLE {}", table));
}

// SQLite does not notice all truncation: it pads a partial last page with zeros, and takes an empty
// file for a new database.
void require_whole_pages(Database& database, const std::string& path, Count bytes) {
  if (database.number("SELECT count(*) FROM sqlite_schema") == 0)
    refuse_damaged_journal(path, fmt::format("it has no tables, as if {}-wal were lost", path));
  if (bytes % static_cast<Count>(database.number("PRAGMA page_size")) != 0)
    refuse_damaged_journal(path, "it was cut short");
  if (database.text("PRAGMA quick_check(1)") != "ok")
    refuse_damaged_journal(path, "its pages do not fit together");
}

void require_right_checksum(Database& database, const std::string& path) {
  const std::string matches = fmt::format(
      "SELECT checksum = row_hash(salt) + (SELECT ifnull(sum({}), 0) FROM additions) + "
      "(SELECT ifnull(sum({}), 0) FROM deletions) FROM state",
      hash_of("additions", "additions"), hash_of("deletions", "deletions"));
  if (database.number(matches) == 0) refuse_damaged_journal(path, "its checksum is wrong");
}

// The salt is random and never changes, so its digest identifies the journal and its copies.
std::string id_of(Database& database) {
  const std::string digest = digest_of("id" + database.text("SELECT salt FROM state"));
  const std::vector<unsigned char> bytes(digest.begin(), digest.begin() + kDigestBytes);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Count writes_of(Database& database) {
  return static_cast<Count>(database.number("SELECT writes FROM state"));
}

}  // namespace

void create_journal_file(const std::string& path) {
  const AtomicFile file(path);
  std::ofstream(file.draft()).close();
  {
    Database database(file.draft());
    database.transaction([&] { create_tables(database, random_bytes(), ""); });
  }
  file.prepare(true);
  file.commit();
}

Database open_journal_file(const std::string& path, const JournalMarker& marker) {
  std::error_code error;
  const Count bytes = std::filesystem::file_size(path, error);
  if (error) throw_io_error("read", path, error.value());
  if (bytes == 0) refuse_damaged_journal(path, "it is empty");
  const bool has_log =
      std::filesystem::exists(std::filesystem::canonical(path).string() + "-wal", error);

  Database database(path);
  // If the journal is refused below, closing it must leave the files as they were found.
  database.keep_log_on_close(has_log);
  // Temporary files would hold labels, and would go to a folder that others can read.
  for (const char* setting : {"locking_mode = EXCLUSIVE", "temp_store = MEMORY"})
    database.run(fmt::format("PRAGMA {}", setting));
  require_whole_pages(database, path, bytes);
  const double version = database.number("PRAGMA user_version");
  if (database.number("PRAGMA application_id") != kApplicationId || version > kJournalVersion)
    throw IoError(path + " is another program's database, or the journal of a newer release");
  if (version == kJournalVersion) {
    require_right_checksum(database, path);
    // A missing log need not mean lost writes: any SQLite client checkpoints and deletes the log
    // when it closes. The marker tells the two cases apart.
    if (!has_log && database.number("SELECT is_open FROM state") != 0 &&
        !marker.vouches_for(id_of(database), writes_of(database)))
      refuse_damaged_journal(
          path, fmt::format("it was in use, and {}-wal with its latest writes is missing", path));
  }

  for (const char* setting : {"journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"})
    database.run(fmt::format("PRAGMA {}", setting));
  database.run("BEGIN IMMEDIATE");
  if (version == 1) migrate_from_format_1(database);
  marker.require_match(path, id_of(database), writes_of(database));
  create_totals_triggers(database);
  return database;
}

void commit_journal_opening(Database& database, const std::string& path, JournalMarker& marker) {
  database.run("UPDATE state SET is_open = 1");
  database.run("COMMIT");
  // Checkpoint, so that `is_open` is in the main file and shows in a copy made without the log.
  database.run("PRAGMA wal_checkpoint(TRUNCATE)");
  database.keep_log_on_close(false);
  marker.claim(path, id_of(database), writes_of(database));
}

void mark_journal_closed(Database& database) { database.run("UPDATE state SET is_open = 0"); }

}  // namespace cubesvd
