#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/embedding.hpp"
#include "clrecur/io/read.hpp"
#include "clrecur/rqa.hpp"
#include "common/options.hpp"

namespace clrecur::cli {

/// The fields of a spec that a further series of a joint plot can have for itself, as --joint-NAME.
inline constexpr std::array<std::string_view, 7> joint_fields = {"dim",  "delay",      "metric", "threshold",
                                                                 "rate", "neighbours", "match"};

/// What the options say about the plot, before any file is read.
struct Request {
  io::ReadOptions read;
  std::optional<Convention> convention;
  /// A field that has a list in `sweep` holds the list's first value.
  RqaSpec spec;
  Sweep sweep;
  /// The fields of `spec` that have a list.
  std::vector<std::string> listed;

  bool auto_dim = false;
  bool auto_delay = false;
  EmbedSpec search;

  std::string cross_file;
  std::string cross_column;
  std::string cross_samples;

  // Each list below is empty, has one entry for all further series, or has one for each.
  std::vector<std::string> joint_files;
  std::vector<std::string> joint_columns;
  std::map<std::string, std::vector<std::string>, std::less<>> joint_values;

  [[nodiscard]] bool is_cross() const { return !cross_file.empty() || !cross_column.empty(); }
  /// The further series of a joint plot.
  [[nodiscard]] std::size_t joint_count() const { return std::max(joint_files.size(), joint_columns.size()); }
  /// `first` with the --joint-NAME options of further series `k`; unset if there are none.
  [[nodiscard]] std::optional<RqaSpec> joint_spec(std::size_t k, const RqaSpec& first) const;
  /// `files` and those of the second series.
  [[nodiscard]] std::vector<std::string> inputs(std::vector<std::string> files) const;
};

/// The entry of a --joint list for further series `k`; empty if the list is.
std::string joint_entry(const std::vector<std::string>& list, std::size_t k);

/// The options of the searches behind `auto`, which `clrecur embed` has too.
void add_search_options(OptionSet& options, EmbedSpec& search);

/// The options that `rqa` and `plot` share: reading, the second series, the embedding and the neighbourhood.
void add_plot_options(OptionSet& options, Request& request);

/// The last two of those, under a title.
void add_embedding_options(OptionSet& options, Request& request, std::string title);

/// --window and --step, in the current group.
void add_window_options(OptionSet& options, std::optional<Windows>& windows);

/// The fields of the spec that change only the measures.
void add_measure_options(OptionSet& options, Request& request);

/// Throws OptionError for what is wrong whatever the files hold.
void check(const Request& request, const OptionSet& options);

}  // namespace clrecur::cli
