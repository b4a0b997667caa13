#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/reading.hpp"
#include "common/request.hpp"

namespace clrecur::cli {

using SharedSource = std::shared_ptr<const Source>;

/// The series of one plot.
struct PlotSources {
  Source first;
  SharedSource cross;
  std::vector<SharedSource> joint;
  /// The request's lists and windows in counts of these samples, after settled().
  Sweep sweep;
  /// Of a pair: the further columns of its row.
  Record columns;

  /// Aligns them, and gives their plot, which they must outlive. Their samples lose the trends and
  /// seasons that the plot does. It tells the console what is chosen for
  /// auto, and of the default rate unless the plot is `without_threshold`.
  [[nodiscard]] SettledPlot settled(const Context& context, const Request& request, Console& console,
                                    bool without_threshold = false);

  /// For the record of a result of theirs.
  template <class Result>
  [[nodiscard]] schema::RqaLabels labels(const Request& request, const Result& result,
                                         const Console& console) const {
    return labels(request, result.start, result.samples, console);
  }
  [[nodiscard]] schema::RqaLabels labels(const Request& request, std::optional<std::size_t> start,
                                         std::size_t samples, const Console& console) const;
};

/// Reads each file together with the second series that the request gives it.
class PlotReader {
 public:
  /// Reads the files of --cross and --joint, which all plots share.
  PlotReader(const Request& request, Console& console);

  /// Reads those anew, after the request's column has changed.
  void read_shared();
  /// `column` replaces that of the request.
  PlotSources read(const std::string& file, const std::string& column = {});
  /// Labels have one code in all pairs.
  PlotSources read_pair(const std::string& first, const std::string& second);
  /// With `each_column`, a plot for each chosen channel, whatever its sampling rate; else just one.
  std::vector<PlotSources> read_all(const std::string& file, bool each_column);

 private:
  [[nodiscard]] io::ReadOptions options_for(const RqaSpec& spec, const std::string& column) const;
  /// Its errors name these two options for the column and the samples.
  SharedSource read_further(const std::string& file, const io::ReadOptions& options, std::string_view column,
                            std::string_view samples);
  Source read_matrix(const std::string& file, io::ReadOptions options);
  SharedSource read_member(const std::string& file, bool is_second);
  SharedSource read_cross(const std::string& file);
  SharedSource read_joint(const std::string& file, std::size_t k);

  const Request& request_;
  Reader reader_;
  SharedSource cross_;
  std::vector<SharedSource> joint_;
  /// The members of pairs by their role and file, since a list may name each many times.
  std::map<std::pair<bool, std::string>, SharedSource> members_;
  std::size_t member_values_ = 0;
  std::vector<std::string> pair_labels_;
};

/// Tells of the default rate, if the spec leaves the neighbourhood to it.
void note_default_rate(const RqaSpec& spec, Console& console);

}  // namespace clrecur::cli
