#pragma once

#include <functional>
#include <string>

#include "clrecur/context.hpp"
#include "common/console.hpp"
#include "common/options.hpp"
#include "common/output.hpp"
#include "common/record.hpp"

// What the computing commands share: where they run, and where their results go.
namespace clrecur {
class Cluster;
}

namespace clrecur::cli {

class DeviceOptions {
 public:
  /// --quiet and --verbose go to `console`.
  void add_to(OptionSet& options, Console& console);
  /// A context that logs to the console and drives its progress bar.
  [[nodiscard]] Context open(Console& console, const std::shared_ptr<Cluster>& cluster = nullptr) const;

 private:
  std::string device_;
  ContextOptions context_;
};

enum class ReportFormat { text, json, csv };

struct ReportOptions {
  std::string path{standard_stream};
  ReportFormat format = ReportFormat::text;

  /// `has_array` lets the path end in .npy, which the command then looks for with is_npy().
  void add_to(OptionSet& options, bool has_array = false);
  [[nodiscard]] bool is_npy() const { return extension(path) == ".npy"; }

  using Writer = std::function<void(Output&)>;
  /// Writes the report with the one that the format asks for.
  void write(const Writer& text, const Writer& json, const Writer& csv) const;
};

/// Such as "0.012 s on NAME, and 0.4 s to build or load kernels".
std::string timings_text(const Timings& seconds, const Placement& placement);

}  // namespace clrecur::cli
