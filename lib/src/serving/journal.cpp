#include "serving/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
  database.run("CREATE TABLE digesting (salt, rules)");
  database.run("INSERT INTO digesting VALUES (?, '')", {random_bytes()});
  database.run(
      "CREATE TABLE taggings (user_digest, item_digest, tag_digest, user, item, tag, time, "
      "is_dated, "
      "PRIMARY KEY (user_digest, item_digest, tag_digest)) WITHOUT ROWID");
  // A restored tagging was added after its deletion, and a model has held it since.
  for (const char* table : {"deletions", "restored"})
    database.run(
        fmt::format("CREATE TABLE {} (user_digest, item_digest, tag_digest, "
                    "PRIMARY KEY (user_digest, item_digest, tag_digest)) WITHOUT ROWID",
                    table));
}

// All that `ModeSpec::key` goes by.
std::string rules_of(const Vocabularies& modes) {
  std::vector<std::string> rules;
  for (const Vocabulary& mode : modes) {
    const ModeSpec& spec = mode.spec();
    if (spec.words && spec.words->stems) {
      rules.push_back(spec.words->language + " stems");
    } else if (spec.ignores_case) {
      rules.emplace_back(spec.words ? "words in any case" : "any case");
    } else {
      rules.emplace_back("exact");
    }
  }
  return fmt::to_string(fmt::join(rules, ", "));
}

}  // namespace

Journal::Journal(const std::string& path, const Vocabularies& modes)
    : path_(path), database_(path) {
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
  database_.run("SELECT salt, rules FROM digesting", {}, [&](const Database::Row& row) {
    salt_ = row.text(0);
    rules_ = row.text(1);
  });
  taggings_ = static_cast<Count>(database_.number("SELECT count(*) FROM taggings"));
  deletions_ = static_cast<Count>(database_.number("SELECT count(*) FROM deletions"));
  if (taggings_ + deletions_ == 0 && rules_ != rules_of(modes))
    database_.run("UPDATE digesting SET rules = ?", {rules_ = rules_of(modes)});
  require_same_rules(modes);
}

void Journal::require_same_rules(const Vocabularies& modes) const {
  if (rules_of(modes) == rules_) return;
  throw DataError(fmt::format(
      "the model matches users, items and tags by ({}), and the journal {} by ({}); train with the "
      "earlier options, or on data that has all writes and deletions and then start a new journal",
      rules_of(modes), path_, rules_));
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

void Journal::add(std::span<const Addition> additions, const Vocabularies& modes, Count most) {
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
    if (added > 0 && taggings_ + added > most)
      throw BacklogFull(fmt::format(
          "the journal is at its limit of {} taggings; train a model that has them, and load it",
          most));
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
    const auto remove_from = [&](const char* table) {
      return database_.run(
          fmt::format("DELETE FROM {} WHERE user_digest = ?1 AND ?2 IN (x'', item_digest) "
                      "AND ?3 IN (x'', tag_digest)",
                      table),
          row);
    };
    removed = remove_from("taggings");
    remove_from("restored");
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
  using ByUser = std::map<std::string, std::set<std::pair<std::string, std::string>>>;
  const auto select = [&](const std::string& query) {
    ByUser rows;
    database_.run(query, {}, [&](const Database::Row& row) {
      rows[row.text(0)].emplace(row.text(1), row.text(2));
    });
    return rows;
  };
  std::unique_lock lock(mutex_);
  const ByUser by_user = select("SELECT * FROM deletions");
  ByUser added_again = select(
      "SELECT * FROM restored UNION ALL SELECT user_digest, item_digest, tag_digest FROM taggings "
      "WHERE user_digest IN (SELECT user_digest FROM deletions)");
  lock.unlock();
  if (by_user.empty() || !state.recommender) return {};
  const Vocabularies& modes = state.model.modes;
  const LiveTaggings taggings(*state.recommender->taggings);
  std::vector<TaggingFilter> filters;
  for (Index user = 0; user < modes[kUser].size(); ++user) {
    const std::string& id = modes[kUser].label(user);
    const auto found = by_user.find(digest(modes[kUser], id));
    if (found == by_user.end()) continue;
    const auto& deleted = found->second;
    const auto& spared = added_again[found->first];
    if (deleted.contains({}) && spared.empty()) {
      filters.push_back({id});
      continue;
    }
    for (const Index post : taggings.user_posts(user)) {
      const std::string& item = modes[kItem].label(taggings.post(post).item);
      const std::string of_item = digest(modes[kItem], item);
      for (const Index tag : taggings.post_tags(post).indices) {
        const std::string of_tag = digest(modes[kTag], modes[kTag].label(tag));
        const bool is_deleted = deleted.contains({}) || deleted.contains({of_item, ""}) ||
                                deleted.contains({"", of_tag}) ||
                                deleted.contains({of_item, of_tag});
        if (is_deleted && !spared.contains({of_item, of_tag}))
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
      for (Count i = 0; const auto& [user, item, tag] : keys) {
        if (database_.run("DELETE FROM taggings WHERE user_digest = ? AND item_digest = ? AND "
                          "tag_digest = ? AND time <= ?",
                          {user, item, tag, held[i++].time}) == 0)
          continue;
        ++dropped;
        database_.run(
            "INSERT OR IGNORE INTO restored SELECT ?1, ?2, ?3 FROM deletions "
            "WHERE user_digest = ?1 AND item_digest IN (x'', ?2) AND tag_digest IN (x'', ?3)",
            {user, item, tag});
      }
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
