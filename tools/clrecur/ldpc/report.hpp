#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clrecur/ldpc.hpp"
#include "common/console.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {

/// One sweep of `clrecur ldpc`.
struct LdpcSweep {
  /// The file, or the words that describe a built-in code.
  std::string code_name;
  ldpc::Code code;
  ldpc::SweepSpec spec;
  ldpc::SweepResult result;

  /// Such as "mwc-div 2".
  [[nodiscard]] std::string noise_name() const;
};

/// Writes each point as soon as it is complete, where the format allows that. If those rows do not show on
/// the terminal, standard error gets the table.
class LdpcReport {
 public:
  /// An `experiment` compares each sweep with the last one before it that had the host's noise.
  LdpcReport(const ReportOptions& destination, Console& console, bool experiment);

  void begin(const LdpcSweep& sweep);
  void show(const LdpcSweep& sweep, const ldpc::Point& point);
  void end(const LdpcSweep& sweep);
  void finish(const std::vector<LdpcSweep>& sweeps);

 private:
  void write_text(const std::string& text);

  ReportFormat format_;
  Console& console_;
  bool experiment_;
  bool echoes_;
  Output output_;
  CsvWriter csv_{output_};
};

}  // namespace clrecur::cli
