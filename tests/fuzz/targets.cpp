#include "targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <ranges>

#include "bench/harness/process.hpp"
#include "cubesvd/base/error.hpp"
#include "cubesvd/io/convert.hpp"
#include "cubesvd/io/csv.hpp"
#include "cubesvd/io/read.hpp"
#include "cubesvd/model/queries.hpp"
#include "cubesvd/store/model_file.hpp"
#include "cubesvd/tasks/recommend.hpp"

namespace cubesvd::fuzz {
namespace {

using Seeds = std::vector<std::string>;
using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr const char* kTaggings =
    "user,item,tag,time\nu,i,a b,1\nu,j,b,2\nv,i,\"c,\"\"d\",3\nv,j,a b,4\n";
// Parts the names and the contents of a folder's files, or of a model's members, which a CRC would
// shield from change.
constexpr std::string_view kMark = "\n@@@\n";

Context small() { return {.threads = 1, .memory_limit = Count{64} << 20U}; }

std::string file_with(std::string_view bytes, const std::string& name) {
  static const app::ScratchFolder folder;
  // Truncating a file makes ext4 write it out, which would be most of the time.
  std::filesystem::remove(folder / name);
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::vector<std::string> split_at_marks(std::string_view bytes) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(bytes, kMark))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

void check_data(const Dataset& data) {
  require(std::ranges::all_of(data.values(), [](double value) { return std::isfinite(value); }),
          "values are finite");
  for (const Vocabulary& mode : data.modes()) {
    for (Index i = 0; i < mode.size(); ++i)
      require(mode.find_label(mode.label(i)) == i, "a label leads to its index");
  }
}

Dataset checked_read(std::string_view bytes, const std::string& name, const InputOptions& options) {
  Dataset data = read_dataset(file_with(bytes, name), options, small()).value;
  check_data(data);
  return data;
}

// The first byte chooses the options, and so the parsers: rows, numbers, times, words and names.
void read_table(std::string_view bytes) {
  if (bytes.empty()) throw DataError("no options");
  const std::string_view text = bytes.substr(1);
  const auto read = [&](const InputOptions& options) {
    return checked_read(text, "in.csv", options);
  };
  switch (bytes[0] % 8) {
    case 0:
      read({.columns = {.are_taggings = true}});
      break;
    case 1:
      read({.columns = {.modes = {"a", "b"}, .values = {"v", "w"}},
            .missing = Missing::ignore,
            .standardize = "measure"});
      break;
    case 2:
      read({.columns = {.modes = {"user"},
                        .lists = {{"item", "|"}},
                        .words = {"tag"},
                        .word_rules = {.stems = true}},
            .weight = Weight::tfidf});
      break;
    case 3:
      read({.columns = {.bins = {{"time", TimeUnit::hour}}}});
      break;
    case 4:
      read({.encoding = "latin1",
            .table = {"::", false},
            .columns = {
                .modes = {"1"}, .time_format = "%d/%m/%Y", .bins = {{"2", TimeUnit::month}}}});
      break;
    case 5:
      checked_read(kTaggings, "tags.csv", {.names = {{"user", file_with(text, "in.csv")}}});
      break;
    case 6:
      std::ignore = read_questions(Model{.modes = checked_read(kTaggings, "tags.csv", {}).modes()},
                                   file_with(text, "in.csv"), {}, {}, small());
      break;
    default:
      std::ignore = split_csv_line(text);
  }
}

Seeds table_seeds() {
  const std::string taggings = kTaggings;
  return {"0" + taggings,
          "0\xEF\xBB\xBFsep=;\r\nTitle\r\ntag;user;item\r\n\"a\r\nb\";u;i\r\n",
          "1a;b;v;w\nx;y;1.234,5;NA\nx;z;-1e3;2\n",
          "2user,item,tag\nu,i|j,The café's cameras\nv,j,lens\n",
          "3user\titem\ttag\ttime\nu\ti\ta\t2010-01-02T03:04:05.6+01:00\nu\ti\tb\t1262304000\n",
          "4\xE9::01/02/2024\n",
          "5id,name\nu,Ada\nv,Ada\n",
          "6user,item,given\nu,i,a|b\n",
          "7a,\"b,c\", d"};
}

// The first byte chooses the options: taggings, nested keys with lists, money, or a wide table.
InputOptions record_options(std::string_view bytes) {
  if (bytes.empty()) throw DataError("no options");
  switch (bytes[0] % 4) {
    case 0:
      return {.columns = {.are_taggings = true}};
    case 1:
      return {.columns = {.modes = {"a.id", "b"}, .bins = {{"t", TimeUnit::day}}}};
    case 2:
      return {.columns = {.modes = {"a", "b"}, .values = {"v"}}};
    default:
      return {.columns = {.values = {"*"}}, .missing = Missing::ignore};
  }
}

void read_records(std::string_view bytes) {
  const InputOptions options = record_options(bytes);
  checked_read(bytes.substr(1), "in.txt", options);
}

Seeds record_seeds() {
  return {R"(0{"user":"u","item":1,"tag":"caf\u00e9","time":1.5}
{"tag":"b","user":"v","item":2e0,"time":2,"x":[{"y":null}]})",
          R"(1{"a":{"id":true},"b":["x",2],"t":"2024-03-01T00:30+01:00"})",
          "2a,b,v\nx,y,\"$1,200.50 \"\nx,z, $-  \nw,z,($45)\n",
          "2a;b;v\nx;y;1.200,5 EUR\nx;z;12,- EUR\n",
          "3,id,p,q\n0,x,1,NA\n1,y,€3,4\n",
          R"(3{"p":1,"q":"2","r":null})"};
}

// After the byte of options come the paths and the contents of a folder's files, in turn.
void read_folder(std::string_view bytes) {
  const InputOptions options = record_options(bytes);
  const app::ScratchFolder folder;
  const std::vector<std::string> parts = split_at_marks(bytes);
  for (Count i = 1; i + 1 < parts.size(); i += 2) {
    // No path may lead out of the folder.
    if (parts[i].find("..") != std::string::npos) continue;
    const std::filesystem::path file = folder.path().string() + '/' + parts[i];
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    std::ofstream(file, std::ios::binary) << parts[i + 1];
  }
  check_data(
      read_dataset(folder.path(), bytes[0] == '-' ? InputOptions{} : options, small()).value);
}

Seeds folder_seeds() {
  const auto joined = [](const std::vector<std::string>& parts) {
    return fmt::to_string(fmt::join(parts, kMark));
  };
  return {
      joined({"0", "part-0.csv", kTaggings, "part-1",
              R"({"user":"w","item":"i","tag":"b","time":5})", "_SUCCESS", ""}),
      joined({"2", "a=x%2Fy/0.csv", "b,v\np,1\n", "a=z/0.csv", "b,v\nq,2\n"}),
      joined({"-", "matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n2 1 1\n2 1 5\n",
              "features.tsv", "G1\talpha\nG2\tbeta\n", "barcodes.tsv", "AAAC-1\n"}),
      joined({"-", "one.txt", "Ships at sea.", "two.txt", "The sky, and ships."})};
}

void read_tensor(std::string_view bytes, const std::string& name) {
  const Dataset data =
      checked_read(bytes, name, {.missing = static_cast<Missing>(bytes.size() % 3)});
  std::string written;
  write_dataset([&](std::string_view piece) { written += piece; }, data, Format::tns, small());
  // A label of which no cell is known has no line.
  require(checked_read(written, "again.tns", {}).shape() == data.shape() || data.is_partial(),
          "what is read can be written");
}

Seeds array_seeds() {
  Seeds seeds;
  for (const std::string type : {"<f8", ">f4", "<f2", "<i2", "|u1", "|b1"}) {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': True, 'shape': (2, 1, 2), }\n";
    seeds.push_back(std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                    header + std::string(4 * static_cast<Count>(type[2] - '0'), '\1'));
  }
  return seeds;
}

std::string members_of(const std::string& path) {
  const Zip zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), &zip_discard);
  std::string members;
  for (zip_stat_t member{}; zip_stat_index(zip.get(), member.index, 0, &member) == 0;
       ++member.index) {
    std::string content(member.size, '\0');
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(zip.get(), member.index, 0), &zip_fclose);
    zip_fread(file.get(), content.data(), content.size());
    members.append(kMark).append(member.name).append(kMark).append(content);
  }
  return members;
}

std::string archive_of(std::string_view members) {
  const std::vector<std::string> parts = split_at_marks(members);
  std::string path = file_with("", "in.npz");
  Zip zip(zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), &zip_discard);
  for (Count i = 1; i + 1 < parts.size(); i += 2) {
    zip_source_t* source =
        zip_source_buffer(zip.get(), parts[i + 1].data(), parts[i + 1].size(), 0);
    const zip_int64_t index = zip_file_add(zip.get(), parts[i].c_str(), source, 0);
    if (index < 0) {
      zip_source_free(source);
    } else {
      zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0);
    }
  }
  if (zip_close(zip.get()) == 0) std::ignore = zip.release();
  return path;
}

// A model that loads must be safe to ask.
void read_model(std::string_view bytes) {
  const Model model = load_model(
      bytes.starts_with(kMark) ? archive_of(bytes) : file_with(bytes, "in.npz"), small());
  for (Mode mode = 0; mode < model.modes.size(); ++mode)
    std::ignore = similar(model, mode, model.modes[mode].label(0));
  std::ignore = recommend(model, {"u", "i", {"b"}});
}

Seeds model_seeds() {
  const Dataset data = checked_read(
      kTaggings, "tags.csv",
      {.columns = {.are_taggings = true}, .names = {{"user", file_with("u,Ada\n", "in.csv")}}});
  const std::string path = file_with("", "seed.npz");
  Seeds seeds;
  for (const std::string& method : recommender_names()) {
    save_model(train(data, {method, {2}}, small()).value, path);
    seeds.push_back(members_of(path));
  }
  seeds.push_back(app::read_whole_file(path));
  return seeds;
}

}  // namespace

const std::vector<Target>& targets() {
  static const std::vector<Target> all{
      {"table", table_seeds, read_table},
      {"records", record_seeds, read_records},
      {"folder", folder_seeds, read_folder},
      {"coordinates",
       [] {
         return Seeds{"# note\n1 2 3 1.5\r\n0 99999999999 3e0 -2\n", "sptensor\n2\n3 3\n1\n1 2 5\n",
                      "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n",
                      "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n"};
       },
       [](std::string_view bytes) { read_tensor(bytes, "in.tns"); }},
      {"npy", array_seeds, [](std::string_view bytes) { read_tensor(bytes, "in.npy"); }},
      {"model", model_seeds, read_model}};
  return all;
}

bool accepts(const Target& target, std::string_view bytes) {
  try {
    target.read(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cubesvd::fuzz
