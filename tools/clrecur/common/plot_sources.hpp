#pragma once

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

  /// Aligns them, and gives their plot, which they must outlive. It tells the console what is chosen for
  /// auto, and of the default rate unless the plot is `without_threshold`.
  [[nodiscard]] SettledPlot settled(const Context& context, const Request& request, Console& console,
                                    bool without_threshold = false);

  /// For the record of a result of theirs.
  [[nodiscard]] schema::RqaLabels labels(const Request& request, const RqaResult& result,
                                         const Console& console) const;
};

/// Reads each file together with the second series that the request gives it.
class PlotReader {
 public:
  /// Reads the files of --cross and --joint, which all plots share.
  PlotReader(const Request& request, Console& console);

  /// `column` replaces that of the request.
  PlotSources read(const std::string& file, const std::string& column = {});
  /// A plot for each chosen channel, whatever its sampling rate.
  std::vector<PlotSources> read_each_column(const std::string& file);

 private:
  [[nodiscard]] io::ReadOptions options_for(const RqaSpec& spec, const std::string& column) const;
  /// Its errors name these two options for the column and the samples.
  SharedSource read_further(const std::string& file, const io::ReadOptions& options, std::string_view column,
                            std::string_view samples);
  SharedSource read_cross(const std::string& file);
  SharedSource read_joint(const std::string& file, std::size_t k);

  const Request& request_;
  Reader reader_;
  SharedSource cross_;
  std::vector<SharedSource> joint_;
};

/// Tells of the default rate, if the spec leaves the neighbourhood to it.
void note_default_rate(const RqaSpec& spec, Console& console);

}  // namespace clrecur::cli
