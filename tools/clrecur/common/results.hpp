#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/plot_sources.hpp"

// What the commands share that analyse many series.
namespace clrecur::cli {

struct Failure {
  std::string file;
  std::optional<std::string> column;
  std::string message;
};

/// The series that could not be read or analysed, while the others went on.
class Failures {
 public:
  /// Runs `read`, and keeps and tells an error of the file's.
  void reading(const std::string& file, Console& console, const std::function<void()>& read);
  void add(const Source& source, const Error& error, Console& console);

  [[nodiscard]] bool empty() const { return all_.empty(); }
  /// The field "errors".
  [[nodiscard]] Field field() const;

 private:
  std::vector<Failure> all_;
};

/// Tells each kind once, with the number of results that have it if there are several.
class CautionTally {
 public:
  void add(std::span<const Caution> cautions);
  void tell(std::size_t results, Console& console);

 private:
  std::vector<Caution> firsts_;
  std::map<std::string, std::size_t> counts_;
};

void add_seconds(Timings& total, const Timings& more);

}  // namespace clrecur::cli
