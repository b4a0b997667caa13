#include "common/job.hpp"

#include <fmt/core.h>

#include "clrecur/embedding.hpp"
#include "clrecur/error.hpp"

namespace clrecur::cli {

RqaInput Job::input() const {
  RqaInput input(source.recording.series());
  if (cross) input.cross = cross->recording.series();
  for (const Joint& further : joint)
    input.joint.push_back({further.source->recording.series(), further.spec});
  return input;
}

JobReader::JobReader(const Request& request, Console& console) : request_(request), reader_(console) {
  if (!request.cross_file.empty()) cross_ = read_cross(request.cross_file);
  if (request.joint_files.empty()) return;
  for (std::size_t k = 0; k < request.joint_count(); ++k) {
    joint_.push_back(read_joint(joint_entry(request.joint_files, k), k));
  }
}

io::ReadOptions JobReader::options_for(const RqaSpec& spec, const std::string& column) const {
  io::ReadOptions options = request_.read;
  options.categorical = spec.match == Match::category;
  if (!column.empty()) options.column = column;
  return options;
}

SharedSource JobReader::read_cross(const std::string& file) {
  io::ReadOptions options = options_for(request_.spec, request_.cross_column);
  if (!request_.cross_samples.empty()) options.samples = request_.cross_samples;
  return std::make_shared<const Source>(reader_.read(file, options));
}

SharedSource JobReader::read_joint(const std::string& file, std::size_t k) {
  const RqaSpec spec = request_.joint_spec(k, request_.spec).value_or(request_.spec);
  return std::make_shared<const Source>(
      reader_.read(file, options_for(spec, joint_entry(request_.joint_columns, k))));
}

Job JobReader::read(const std::string& file) {
  Job job{.spec = request_.spec};
  io::ReadOptions options = options_for(job.spec, "");
  if (request_.is_cross()) {
    job.cross = cross_ ? cross_ : read_cross(file);
    // A label must have one code in both series.
    options.categories = job.cross->recording.categories;
  }
  job.source = reader_.read(file, options);
  for (std::size_t k = 0; k < request_.joint_count(); ++k) {
    job.joint.push_back({joint_.empty() ? read_joint(file, k) : joint_[k], request_.joint_spec(k, job.spec)});
  }
  return job;
}

void choose_embedding(const Context& context, const Request& request, Job& job, Console& console) {
  const Series series = job.source.recording.series();
  EmbedSpec search = request.search;
  search.normalize = job.spec.normalize;
  search.all_methods = false;
  const auto tell = [&](std::string_view name, std::size_t value, const std::string& reason) {
    console.note(fmt::format("{}: using --{} {}: {}", job.source.label(), name, value, reason));
  };

  if (request.auto_delay) {
    const DelayResult found = choose_delay(context, series, search);
    job.spec.delay = found.delay;
    tell("delay", found.delay, found.delay_reason);
  }
  if (request.auto_dim) {
    search.delay = job.spec.delay;
    const EmbedResult found = embed(context, series, search);
    if (!found.dim) {
      throw InputError(
          fmt::format("--dim auto finds no dimension at delay {}: {}. 'clrecur "
                      "embed --plot' shows "
                      "the curves; give --dim yourself, or try another --dim-method{}",
                      job.spec.delay, found.dim_reason, request.auto_delay ? "" : " or --delay auto"));
    }
    job.spec.dim = *found.dim;
    tell("dim", *found.dim, found.dim_reason);
  }
  for (std::size_t k = 0; k < job.joint.size(); ++k) job.joint[k].spec = request.joint_spec(k, job.spec);
}

void note_default_rate(const RqaSpec& spec, Console& console) {
  if (spec.match != Match::distance || spec.threshold || spec.rate || spec.neighbours) return;
  console.note(
      fmt::format("using --rate {}, since no --threshold, --rate or --neighbours is given", default_rate));
}

}  // namespace clrecur::cli
