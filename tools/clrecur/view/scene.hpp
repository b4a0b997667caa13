#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/figures.hpp"
#include "common/run_options.hpp"
#include "view/server.hpp"

// The page's controls are options of the command, so a view is parsed, checked and told as a command is.
namespace clrecur::cli::view {

struct ViewOptions {
  explicit ViewOptions(Console& console);
  ViewOptions(const ViewOptions&) = delete;
  ViewOptions& operator=(const ViewOptions&) = delete;

  /// As OptionSet::parse(), with the checks.
  bool parse(Words words);

  OptionSet set;
  bool opens_browser = true;
  std::size_t port = 0;
  Request request;
  MatrixView matrix;
  FigureOptions look;
  DeviceOptions device;
};

/// The columns that the page offers, with their names. A pipe cannot be read again, and the arrays of one
/// file have no common numbering, so those have none.
std::vector<io::FileColumn> channels_of(const ViewOptions& options);

/// One plot, with all that it is made from.
class Scene {
 public:
  Scene(std::vector<std::string> own_words, std::unique_ptr<ViewOptions> own_options, PlotSources own_sources,
        const Context& context, Console& console);

  /// Runs `work` on the plot, when that is free and unless the page has stopped waiting by then.
  template <class Work>
  auto with_matrix(Work work) {
    const std::scoped_lock lock(matrix_mutex_);
    if (!is_awaited()) throw Cancelled();
    return work(matrix_);
  }

  /// The series along j: the second one, if there is one.
  [[nodiscard]] const Source& second() const;
  /// The samples of a vector after its first.
  [[nodiscard]] std::size_t reach() const { return plot.input.series.length() - rows; }
  /// The command that draws a part of the plot, for a POSIX shell.
  [[nodiscard]] std::string command(const Region& region) const;

  std::vector<std::string> words;
  std::unique_ptr<ViewOptions> options;
  PlotSources sources;
  SettledPlot plot;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Caution> cautions;
  std::optional<Region> zoom;

 private:
  std::mutex matrix_mutex_;
  RecurrencePlot matrix_;
};

/// Makes the scenes that the page asks for, and keeps the last few.
class Scenes {
 public:
  /// Makes the first, whose notes go to `console`, so that a bad file or option ends the command.
  Scenes(const ViewOptions& options, const Context& context, Console& console);

  /// The scene of the command's options, as the query's controls change them.
  std::shared_ptr<Scene> get(const Query& query);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const ViewOptions& options() const { return options_; }

 private:
  [[nodiscard]] std::vector<std::string> words_for(const Query& query) const;
  std::shared_ptr<Scene> kept(const std::vector<std::string>& words);
  std::shared_ptr<Scene> make(std::vector<std::string> words, Console& console);

  const ViewOptions& options_;
  Context context_;

  std::mutex making_mutex_;  // guards the next three
  Request reading_;          // with the column that was read last
  PlotReader reader_;
  std::optional<PlotSources> last_read_;

  std::mutex kept_mutex_;
  std::deque<std::shared_ptr<Scene>> kept_;  // the latest first
};

}  // namespace clrecur::cli::view
