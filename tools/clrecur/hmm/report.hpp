#pragma once

#include "clrecur/hmm.hpp"
#include "common/run_options.hpp"
#include "hmm/input.hpp"

namespace clrecur::cli {

void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Score& score);
void write_hmm_report(const ReportOptions& destination, const HmmInput& input,
                      const hmm::Posteriors& posteriors);
void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Path& path);
void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Fit& fit,
                      const Message::Spelling& spell);

/// As text, the observations alone, so that they can be read again. Text and CSV spell symbols as `labels`,
/// unless that is empty.
void write_hmm_sample(const ReportOptions& destination, const hmm::Model& model,
                      const std::vector<std::size_t>& lengths, const hmm::Sample& sample,
                      const std::vector<std::string>& labels);

}  // namespace clrecur::cli
