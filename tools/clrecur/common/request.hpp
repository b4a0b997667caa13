#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/io/read.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/schema/studies.hpp"
#include "common/options.hpp"

namespace clrecur::cli {

/// The options that a further series of a joint plot has for itself, as in JointSeries.
struct JointOptions {
  RqaSpec given;
  std::vector<std::string> own;
};

/// What the options say about the plot, before any file is read.
struct Request {
  io::ReadOptions read;
  std::optional<Convention> convention;
  /// An option that has a list in `sweep` holds the list's first value.
  RqaSpec spec;
  Sweep sweep;
  /// The options that have a list.
  std::vector<std::string> listed;
  schema::WindowOptions windows;

  std::string cross_file;
  std::string cross_column;
  std::string cross_samples;
  io::Align align = io::Align::time;
  /// The list of pairs, each of which has its own second series.
  std::string pairs_file;
  schema::PairOptions pairs;
  /// Those options hold stand-ins, but in what counted() returns.
  Durations durations;

  // Each list below is empty, has one entry for all further series, or has one for each.
  std::vector<std::string> joint_files;
  std::vector<std::string> joint_columns;
  std::map<std::string, std::vector<std::string>, std::less<>> joint_values;
  /// For each further series, after check().
  std::vector<JointOptions> joint;

  /// The options that `rqa` and `plot` share: reading, the second series, the embedding and the
  /// neighbourhood.
  void add_plot_options(OptionSet& options);
  /// Of those, the ones for a cross series.
  void add_cross_options(OptionSet& options, const std::string& purpose);
  /// The last two of those, under a title.
  void add_embedding_options(OptionSet& options, std::string title);
  void add_measure_options(OptionSet& options);
  /// In the current group.
  void add_window_options(OptionSet& options) { options.add_all(schema::window_options, windows); }

  /// Follows the parsing. Throws OptionError for what is wrong whatever the files hold.
  void check(const OptionSet& options);
  /// Throws OptionError if an option has a list.
  void refuse_lists(const OptionSet& options) const;

  /// With durations as counts of samples. `times` are those of the first series, and then of the joint ones.
  [[nodiscard]] Request counted(std::span<const io::Timeline> times, Console& console) const;

  [[nodiscard]] bool is_cross() const {
    return !cross_file.empty() || !cross_column.empty() || has_pairs(Pairing::cross);
  }
  [[nodiscard]] bool has_pairs(Pairing pairing) const {
    return !pairs_file.empty() && pairs.pairing == pairing;
  }
  /// `files` and those of the second series.
  [[nodiscard]] std::vector<std::string> inputs(std::vector<std::string> files) const;
};

/// The entry of a --joint list for further series `k`; empty if the list is.
inline std::string joint_entry(const std::vector<std::string>& list, std::size_t k) {
  return list.empty() ? "" : list[std::min(k, list.size() - 1)];
}

}  // namespace clrecur::cli
