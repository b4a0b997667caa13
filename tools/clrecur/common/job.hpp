#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/rqa.hpp"
#include "common/reading.hpp"
#include "common/request.hpp"

namespace clrecur::cli {

using SharedSource = std::shared_ptr<const Source>;

/// The series of one plot, with its options.
struct Job {
  struct Joint {
    SharedSource source;
    std::optional<RqaSpec> spec;
  };

  Source source;
  SharedSource cross;
  std::vector<Joint> joint;
  RqaSpec spec;

  /// A view that the job must outlive.
  [[nodiscard]] RqaInput input() const;
};

/// Reads each file together with the second series that the request gives it.
class JobReader {
 public:
  /// Reads the files of --cross and --joint, which all jobs share.
  JobReader(const Request& request, Console& console);

  Job read(const std::string& file);

 private:
  [[nodiscard]] io::ReadOptions options_for(const RqaSpec& spec, const std::string& column) const;
  SharedSource read_cross(const std::string& file);
  SharedSource read_joint(const std::string& file, std::size_t k);

  const Request& request_;
  Reader reader_;
  SharedSource cross_;
  std::vector<SharedSource> joint_;
};

/// Settles --delay auto and --dim auto on the job's first series, and tells what was chosen.
void choose_embedding(const Context& context, const Request& request, Job& job, Console& console);

/// Tells of the default rate, if the spec leaves the neighbourhood to it.
void note_default_rate(const RqaSpec& spec, Console& console);

}  // namespace clrecur::cli
