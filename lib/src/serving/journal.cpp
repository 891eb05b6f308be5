#include "serving/journal.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "recommend/live/live_taggings.hpp"
#include "serving/digests.hpp"

namespace cubesvd {
namespace {

// "cube" in ASCII.
constexpr int kApplicationId = 0x63756265;
constexpr int kJournalVersion = 1;

void create_tables(Database& database) {
  database.run(fmt::format("PRAGMA application_id = {}", kApplicationId));
  database.run(fmt::format("PRAGMA user_version = {}", kJournalVersion));
  database.run("CREATE TABLE salt (bytes)");
  database.run("INSERT INTO salt VALUES (?)", {random_bytes()});
  database.run(
      "CREATE TABLE taggings (user_digest, item_digest, tag_digest, user, item, tag, time, "
      "is_dated, "
      "PRIMARY KEY (user_digest, item_digest, tag_digest)) WITHOUT ROWID");
  database.run(
      "CREATE TABLE deletions (user_digest, item_digest, tag_digest, "
      "PRIMARY KEY (user_digest, item_digest, tag_digest)) WITHOUT ROWID");
}

}  // namespace

Journal::Journal(const std::string& path) : path_(path), database_(path) {
  database_.run("PRAGMA locking_mode = EXCLUSIVE");
  const bool is_new = database_.number("SELECT count(*) FROM sqlite_schema") == 0;
  if (!is_new && (database_.number("PRAGMA application_id") != kApplicationId ||
                  database_.number("PRAGMA user_version") != kJournalVersion))
    throw IoError(path + " is another program's database, or the journal of a newer release");
  for (const char* setting : {"journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"})
    database_.run(fmt::format("PRAGMA {}", setting));
  // Even an empty transaction takes the lock.
  database_.transaction([&] {
    if (is_new) create_tables(database_);
  });
  database_.run("SELECT bytes FROM salt", {},
                [&](const Database::Row& row) { salt_ = row.text(0); });
  taggings_ = static_cast<Count>(database_.number("SELECT count(*) FROM taggings"));
  deletions_ = static_cast<Count>(database_.number("SELECT count(*) FROM deletions"));
}

JournalStatus Journal::status() const {
  JournalStatus status{taggings_, deletions_};
  for (const char* suffix : {"", "-wal"}) {
    std::error_code error;
    const auto bytes = std::filesystem::file_size(path_ + suffix, error);
    status.bytes += error ? 0 : bytes;
  }
  return status;
}

std::string Journal::digest(const Vocabulary& mode, std::string_view label) const {
  constexpr Count kBytes = 16;
  return label.empty() ? "" : digest_of(salt_ + mode.spec().key(label)).substr(0, kBytes);
}

Journal::Digests Journal::digests(const std::array<std::string, 3>& ids,
                                  const Vocabularies& modes) const {
  return {digest(modes[kUser], ids[kUser]), digest(modes[kItem], ids[kItem]),
          digest(modes[kTag], ids[kTag])};
}

void Journal::add(std::span<const Addition> additions, const Vocabularies& modes) {
  const std::scoped_lock lock(mutex_);
  Count added = 0;
  database_.transaction([&] {
    for (const auto& [ids, time, is_dated] : additions) {
      const auto [user, item, tag] = digests(ids, modes);
      const std::vector<Database::Value> row{user,       item,      tag,  ids[kUser],
                                             ids[kItem], ids[kTag], time, is_dated ? 1.0 : 0.0};
      if (database_.run("INSERT OR IGNORE INTO taggings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row) >
          0) {
        ++added;
      } else if (is_dated) {
        database_.run(
            "UPDATE taggings SET time = ?7, is_dated = ?8 "
            "WHERE user_digest = ?1 AND item_digest = ?2 AND tag_digest = ?3 AND time < ?7",
            row);
      }
    }
  });
  taggings_ += added;
}

void Journal::remove(const TaggingFilter& filter, const Vocabularies& modes) {
  const std::scoped_lock lock(mutex_);
  const auto [user, item, tag] = digests({filter.user, filter.item, filter.tag}, modes);
  const std::vector<Database::Value> row{user, item, tag};
  Count removed = 0;
  Count recorded = 0;
  database_.transaction([&] {
    removed = database_.run(
        "DELETE FROM taggings WHERE user_digest = ?1 AND ?2 IN (x'', item_digest) AND ?3 IN (x'', "
        "tag_digest)",
        row);
    recorded = database_.run("INSERT OR IGNORE INTO deletions VALUES (?, ?, ?)", row);
  });
  taggings_ -= removed;
  deletions_ += recorded;
  has_remains_ = has_remains_ || removed > 0;
}

std::vector<Addition> Journal::additions() {
  const std::scoped_lock lock(mutex_);
  std::vector<Addition> all;
  database_.run(
      "SELECT user, item, tag, time, is_dated FROM taggings", {}, [&](const Database::Row& row) {
        all.push_back({{row.text(0), row.text(1), row.text(2)}, row.number(3), row.number(4) != 0});
      });
  return all;
}

std::vector<TaggingFilter> Journal::removals_from(const ModelState& state) {
  std::map<std::string, std::set<std::pair<std::string, std::string>>> by_user;
  {
    const std::scoped_lock lock(mutex_);
    database_.run("SELECT * FROM deletions", {}, [&](const Database::Row& row) {
      by_user[row.text(0)].emplace(row.text(1), row.text(2));
    });
  }
  if (by_user.empty() || !state.recommender) return {};
  const Vocabularies& modes = state.model.modes;
  const LiveTaggings taggings(*state.recommender->taggings);
  std::vector<TaggingFilter> filters;
  for (Index user = 0; user < modes[kUser].size(); ++user) {
    const std::string& id = modes[kUser].label(user);
    const auto found = by_user.find(digest(modes[kUser], id));
    if (found == by_user.end()) continue;
    const auto& deleted = found->second;
    if (deleted.contains({})) {
      filters.push_back({id});
      continue;
    }
    for (const Index post : taggings.user_posts(user)) {
      const std::string& item = modes[kItem].label(taggings.post(post).item);
      const std::string of_item = digest(modes[kItem], item);
      for (const Index tag : taggings.post_tags(post).indices) {
        const std::string of_tag = digest(modes[kTag], modes[kTag].label(tag));
        if (deleted.contains({of_item, ""}) || deleted.contains({"", of_tag}) ||
            deleted.contains({of_item, of_tag}))
          filters.push_back({id, item, modes[kTag].label(tag)});
      }
    }
  }
  return filters;
}

void Journal::drop(std::span<const Addition> held, const Vocabularies& modes) {
  // Writers get their turn between these.
  constexpr Count kRowsAtOnce = 2000;
  for (; !held.empty(); held = held.subspan(std::min(held.size(), kRowsAtOnce))) {
    std::vector<Digests> keys;
    for (const Addition& one : held.first(std::min(held.size(), kRowsAtOnce)))
      keys.push_back(digests(one.ids, modes));
    const std::scoped_lock lock(mutex_);
    Count dropped = 0;
    database_.transaction([&] {
      for (Count i = 0; const auto& [user, item, tag] : keys)
        dropped += database_.run(
            "DELETE FROM taggings WHERE user_digest = ?1 AND item_digest = ?2 AND tag_digest = ?3 "
            "AND time <= ?4 "
            "AND NOT EXISTS (SELECT 1 FROM deletions AS d WHERE d.user_digest = ?1 AND "
            "d.item_digest IN (x'', ?2) AND d.tag_digest IN (x'', ?3))",
            {user, item, tag, held[i++].time});
    });
    taggings_ -= dropped;
    has_remains_ = true;
  }
}

void Journal::erase_deleted() {
  const std::scoped_lock lock(mutex_);
  if (!has_remains_) return;
  // secure_delete does not reach the copies that are left where a row has moved between pages.
  database_.run("VACUUM");
  database_.run("PRAGMA wal_checkpoint(TRUNCATE)");
  has_remains_ = false;
}

}  // namespace cubesvd
