#include "rqa/pairs.hpp"

#include <algorithm>
#include <filesystem>

#include "common/subject.hpp"

namespace clrecur::cli {
namespace {

// The keys of a result's record, and the columns of its row.
std::vector<std::string> taken_names(const Request& request) {
  const Record record = schema::record_of(RqaResult{request.spec});
  std::vector<std::string> names{"file",  "column", "start",     "time",       "date",       "end_date",
                                 "cross", "joint",  "intervals", "strangers",  "histograms", "per_vector",
                                 "lag",   "length", "count",     "cross_file", "joint_file", "cross_column"};
  for (const Field& field : record + part(record, "parameters")) names.push_back(field.name);
  for (const Measure& measure : measures_of(request.spec)) {
    for (const char* ending : {"", "_low", "_high", "_strangers"})
      names.push_back(std::string(measure.name) + ending);
  }
  return names;
}

}  // namespace

std::vector<ListedPair> read_pairs(const Request& request) {
  const std::string needed[] = {"first", "second"};
  io::WordTable table = io::read_word_table(request.pairs_file, needed, request.read.encoding);
  if (table.rows.empty()) throw InputError(request.pairs_file + " lists no pairs");
  std::vector<std::string> taken = taken_names(request);
  for (std::string& name : table.names) {
    while (!name.empty() && std::ranges::count(taken, name) > 0) name.insert(0, "pair_");
    taken.push_back(name);
  }
  const std::filesystem::path folder = std::filesystem::path(request.pairs_file).parent_path();
  std::vector<ListedPair> pairs;
  for (const std::vector<std::string>& row : table.rows) {
    ListedPair& pair = pairs.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string& name = table.names[column];
      if (name == needed[0] || name == needed[1]) {
        (name == needed[0] ? pair.first : pair.second) = (folder / row[column]).string();
      } else if (!name.empty()) {
        pair.columns.push_back({name, row[column]});
      }
    }
  }
  return pairs;
}

}  // namespace clrecur::cli
