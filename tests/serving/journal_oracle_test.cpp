#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "bench/harness/http_client.hpp"
#include "bench/harness/running_service.hpp"
#include "cubesvd/base/random.hpp"
#include "cubesvd/store/model_file.hpp"
#include "support/cli.hpp"
#include "support/taggings.hpp"

namespace cubesvd::test {
namespace {

using Cell = std::array<std::string, 3>;
// The time at which each row was made.
using Export = std::map<Cell, double>;

constexpr const char* kOracleToken = "token";
constexpr std::array<Count, 3> kLabelCounts{3, 3, 4};

std::string label_at(Mode mode, Count number) { return fmt::format("{}{}", "uit"[mode], number); }

double clock_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// The site's own table, which is the truth.
class Site {
 public:
  /// A row that is not sent reaches the service only by an export.
  void add(const Cell& cell, double time, bool is_sent) {
    rows_.emplace(cell, time);
    if (is_sent) sent_.insert(cell);
  }
  void remove_if(const std::function<bool(const Cell&)>& matches) {
    std::erase_if(rows_, [&](const auto& row) { return matches(row.first); });
    std::erase_if(sent_, matches);
  }
  [[nodiscard]] const Export& rows() const { return rows_; }

  /// What a service must hold while it serves the model of `loaded`.
  [[nodiscard]] std::set<Cell> served_with(const Export& loaded) const {
    std::set<Cell> cells = sent_;
    for (const auto& [cell, time] : loaded) {
      if (rows_.contains(cell) && rows_.at(cell) == time) cells.insert(cell);
    }
    return cells;
  }

 private:
  Export rows_;
  std::set<Cell> sent_;
};

// Does to a real service what a site and its operator might do.
class Operator : Files {
 public:
  explicit Operator(std::uint64_t seed) : random_(seed) {
    // No deletion names this user, so no model is ever left empty.
    site_.add({"keeper", "i0", "t0"}, clock_now() - 100, false);
    for (int row = 0; row < 12; ++row) site_.add(random_cell(), clock_now() - 100, false);
    exports_.push_back(site_.rows());
    install(exports_[0]);
    start();
  }

  void take_step() {
    const Count kind = random_.below(20);
    if (kind < 5) return add();
    if (kind < 7) return site_.add(random_cell(), clock_now(), false);
    if (kind < 10) return remove();
    if (kind < 12) return edit();
    if (kind < 14) return exports_.push_back(site_.rows());
    if (kind < 17) return load_some_export();
    if (kind < 18) return start();
    restart_with_damage();
  }

  [[nodiscard]] Verdict agrees() const {
    const std::set<Cell> wanted = site_.served_with(loaded_);
    const std::set<Cell> served = served_cells();
    if (served == wanted && Json::parse(request("GET", "/info")).at("entries") == wanted.size())
      return true;
    return mentions(fmt::format("{}", served), {fmt::format("exactly {}", wanted)});
  }
  [[nodiscard]] Count refusals() const { return refusals_; }

 private:
  Cell random_cell() {
    Cell cell;
    for (Mode mode = 0; mode < 3; ++mode)
      cell[mode] = label_at(mode, random_.below(kLabelCounts[mode]));
    return cell;
  }

  std::string request(const std::string& method, const std::string& target,
                      const std::string& body = "") const {
    const std::string answer =
        app::HttpClient(service_->port()).request(method, kOracleToken, target, body);
    BOOST_REQUIRE_MESSAGE(answer.starts_with("200 "), method + ' ' + target + ": " + answer);
    return answer.substr(4);
  }

  // Now and then the service is killed in the midst of a write, which is then sent again.
  void send_write(const std::string& method, const std::string& target, const std::string& body) {
    if (random_.below(10) == 0) {
      const std::jthread killer([&, delay = random_.below(2000)] {
        std::this_thread::sleep_for(std::chrono::microseconds(delay));
        service_->send(SIGKILL);
      });
      std::ignore = app::HttpClient(service_->port()).request(method, kOracleToken, target, body);
      is_killed_ = true;
    }
    if (is_killed_) start();
    request(method, target, body);
  }

  void add() {
    const Cell cell = random_cell();
    site_.add(cell, clock_now(), true);
    Json tagging{{"user", cell[kUser]}, {"item", cell[kItem]}, {"tag", cell[kTag]}};
    if (random_.below(2) == 0) tagging["time"] = site_.rows().at(cell);
    send_write("POST", "/taggings", Json{{"taggings", Json::array({tagging})}}.dump());
  }

  void remove() {
    const Cell named = random_cell();
    const bool names_item = random_.below(3) > 0;
    const bool names_tag = random_.below(2) > 0;
    site_.remove_if([&](const Cell& cell) {
      return cell[kUser] == named[kUser] && (!names_item || cell[kItem] == named[kItem]) &&
             (!names_tag || cell[kTag] == named[kTag]);
    });
    send_write("DELETE",
               "/taggings?user=" + named[kUser] + (names_item ? "&item=" + named[kItem] : "") +
                   (names_tag ? "&tag=" + named[kTag] : ""),
               "");
  }

  void edit() {
    const Cell post = random_cell();
    std::set<std::string> tags;
    for (Count count = random_.below(4); count > 0; --count) tags.insert(random_cell()[kTag]);
    site_.remove_if([&](const Cell& cell) {
      return cell[kUser] == post[kUser] && cell[kItem] == post[kItem] && !tags.contains(cell[kTag]);
    });
    for (const std::string& tag : tags)
      site_.add({post[kUser], post[kItem], tag}, clock_now(), true);
    send_write("PUT", "/taggings",
               Json{{"user", post[kUser]}, {"item", post[kItem]}, {"tags", tags}}.dump());
  }

  void install(const Export& rows) {
    Strings lines;
    for (const auto& [cell, time] : rows)
      lines.push_back(fmt::format("{} {}", fmt::join(cell, " "), time));
    const Dataset data = taggings_of(fmt::to_string(fmt::join(lines, ",")));
    save_model(train(data, {.method = "mix", .ranks = {2}}, {.threads = 1}).value, model_);
    loaded_ = rows;
  }

  void load_some_export() {
    install(exports_[random_.below(exports_.size())]);
    if (random_.below(3) == 0) return start();
    service_->send(SIGHUP);
    const std::string counter = fmt::format("reloads_total{{result=\"ok\"}} {}\n", ++reloads_);
    BOOST_REQUIRE(
        soon([&] { return request("GET", "/metrics").find(counter) != std::string::npos; }));
  }

  // Any service before it is killed.
  void start() {
    service_.reset();
    service_ = std::make_unique<app::RunningService>(
        model_, Strings{"--journal", journal_, "--token-file", token_, "--threads", "1"});
    reloads_ = 0;
    is_killed_ = false;
  }

  void damage(const std::string& file) {
    if (!std::filesystem::exists(file)) return;
    std::string bytes = read_whole_file(file);
    const Count kind = random_.below(5);
    if (kind == 0) return static_cast<void>(std::filesystem::remove(file));
    if (kind == 1) bytes.clear();
    if (kind == 2) bytes.resize(bytes.size() - std::min(bytes.size(), 1 + random_.below(3000)));
    if (kind == 3) bytes.resize(random_.below(bytes.size() + 1));
    if (kind == 4 && !bytes.empty()) bytes[random_.below(bytes.size())] ^= 0x10;
    std::ofstream(file, std::ios::binary) << bytes;
  }

  // A damaged journal must be refused, or else have lost nothing.
  void restart_with_damage() {
    if (random_.below(2) == 0) {
      service_->send(SIGTERM);
      service_->process().wait();
    }
    service_.reset();
    const auto copy_folder = [&](const std::string& from, const std::string& to) {
      std::filesystem::remove_all(path(to));
      std::filesystem::copy(path(from), path(to));
    };
    copy_folder("journal", "whole");
    damage(journal_ + (random_.below(2) == 0 ? "-wal" : ""));
    try {
      start();
    } catch (const Error&) {
      ++refusals_;
      copy_folder("whole", "journal");
      start();
    }
  }

  // An answer leaves out the tags that the post has, unless it is asked to keep them.
  [[nodiscard]] std::set<Cell> served_cells() const {
    std::set<Cell> cells{{"keeper", "i0", "t0"}};
    for (Count post = 0; post < kLabelCounts[kUser] * kLabelCounts[kItem]; ++post) {
      const std::string user = label_at(kUser, post % kLabelCounts[kUser]);
      const std::string item = label_at(kItem, post / kLabelCounts[kUser]);
      const std::string question = fmt::format("/recommend?user={}&item={}&n=9", user, item);
      const Json all = Json::parse(request("GET", question + "&keep-known=true")).at("results");
      const Json unknown = Json::parse(request("GET", question)).at("results");
      for (const Json& tag : all) cells.insert({user, item, tag.at("label")});
      for (const Json& tag : unknown) cells.erase({user, item, tag.at("label")});
    }
    return cells;
  }

  Random random_;
  Site site_;
  std::vector<Export> exports_;
  Export loaded_;
  std::string model_ = path("model.npz");
  std::string token_ = write("journal/token", kOracleToken);
  std::string journal_ = path("journal/journal.db");
  std::unique_ptr<app::RunningService> service_;
  Count reloads_ = 0;
  Count refusals_ = 0;
  bool is_killed_ = false;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(journal_oracle_test)

BOOST_AUTO_TEST_CASE(no_write_is_lost_and_no_deleted_row_returns) {
  Count refusals = 0;
  for (std::uint64_t seed = 0; seed < (CUBESVD_IS_SANITIZED != 0 ? 1 : 10); ++seed) {
    Operator site_operator(seed);
    for (int step = 0; step < 120; ++step) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", step " << step);
      site_operator.take_step();
      BOOST_REQUIRE(site_operator.agrees());
    }
    refusals += site_operator.refusals();
  }
  BOOST_CHECK_GT(refusals, 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cubesvd::test
