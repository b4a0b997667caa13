#include "diagnostics/checks.hpp"

#include <cmath>

#include "clrecur/array_algorithms.hpp"
#include "clrecur/array_math.hpp"
#include "clrecur/embedding.hpp"
#include "clrecur/hmm.hpp"
#include "clrecur/ldpc.hpp"
#include "clrecur/random.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/surrogates.hpp"
#include "diagnostics/workloads.hpp"
#include "recurrence/device/tuning_file.hpp"
#include "recurrence/reference/engine.hpp"

namespace clrecur::diagnostics {
namespace {

using Answer = std::vector<double>;

// No multiple of a word, a vector or a work group.
constexpr std::size_t check_samples = 333;

Answer lengths_and_counts(const Histograms& histograms) {
  Answer answer;
  for (const LineHistogram& histogram : histograms) {
    for (const auto& [length, count] : histogram)
      answer.insert(answer.end(), {static_cast<double>(length), static_cast<double>(count)});
  }
  return answer;
}

Answer lines_answer(const Context& context) {
  const Workload workload = tied_workload(check_samples);
  const RqaResult result = rqa(context, workload.signal, workload.spec);
  return lengths_and_counts({result.diagonal, result.vertical});
}

// The kernels of long series, on a short one.
Answer clusters_answer(const Context& context) {
  runtime::Stream stream(context);
  recurrence::Tuning tuning = stream.is_host() ? recurrence::Tuning{} : recurrence::tuning_for(stream);
  tuning.min_cluster_rows = 1;
  if (stream.device().kind == DeviceKind::gpu) tuning.min_long_rows = 1;
  tuning.tube_cost = 0;
  return lengths_and_counts(count_lines(stream, tied_workload(check_samples), tuning));
}

Workload rate_workload() {
  return {"rate", roessler_workload(check_samples).signal, {.dim = 3, .delay = 6, .rate = 0.1}};
}

Answer rate_answer(const Context& context) {
  const Workload workload = rate_workload();
  return {*rqa(context, workload.signal, workload.spec).threshold};
}

RqaResult twin_result_of(const Workload& workload) {
  runtime::Stream stream{Context("host")};
  const RqaInput input(workload.signal);
  recurrence::Analysis twin(stream, {&input, 1}, workload.spec, recurrence::reference_engine());
  return twin.results(workload.spec).front();
}

Answer twin_lines() {
  const RqaResult result = twin_result_of(tied_workload(check_samples));
  return lengths_and_counts({result.diagonal, result.vertical});
}

Answer twin_rate() { return {*twin_result_of(rate_workload()).threshold}; }

Answer embedding_answer(const Context& context) {
  Answer answer;
  for (const DimCurves& curves :
       embed(context, roessler_workload(check_samples).signal, {.delay = 6, .max_dim = 3, .theiler = 5})
           .curves) {
    for (const std::uint64_t pairs : curves.close_pairs) answer.push_back(static_cast<double>(pairs));
    answer.push_back(curves.false_neighbours);
  }
  return answer;
}

Array noise_array(const Context& context, std::size_t count) {
  const std::vector<double> noise = noise_workload(count).signal;
  return {context, std::vector<float>(noise.begin(), noise.end())};
}

Answer as_answer(const Array& array) {
  const std::vector<float> values = array.to_vector<float>();
  return {values.begin(), values.end()};
}

Answer arrays_answer(const Context& context) {
  const Array x = noise_array(context, 5001);
  return as_answer(sum(sin(x) * x + 1));
}

Answer scan_answer(const Context& context) {
  return as_answer(scan(ScanOp::sum, noise_array(context, 5001)));
}

Answer sort_answer(const Context& context) { return as_answer(sort(noise_array(context, 5001))); }

Answer fft_answer(const Context& context) {
  const Array spectrum = fft(noise_array(context, 360));
  std::vector<float> parts(2 * spectrum.size());
  spectrum.read(parts.data(), parts.size() * sizeof(float));
  return {parts.begin(), parts.end()};
}

Answer random_answer(const Context& context) {
  return as_answer(Random(context, {.seed = 1}).normal({1001}));
}

Answer surrogates_answer(const Context& context) {
  const Array made =
      surrogates(context, noise_workload(check_samples).signal, {.method = SurrogateMethod::shuffle}, 2);
  return made.to_vector<double>();
}

Answer hmm_answer(const Context& context) {
  const hmm::Model model{
      .startprob = {0.5, 0.5}, .transmat = {0.9, 0.1, 0.2, 0.8}, .means = {-1, 1}, .covars = {1, 2}};
  return hmm::posteriors(context, model, noise_workload(check_samples).signal).probabilities;
}

Answer ldpc_answer(const Context& context) {
  const ldpc::Point point =
      ldpc::simulate(context, ldpc::Code::regular(96, 48), {.ebn0_db = {1.5}, .max_frames = 50})
          .points.front();
  return {static_cast<double>(point.frame_errors), static_cast<double>(point.bit_errors),
          point.mean_iterations};
}

}  // namespace

std::span<const Check> all_checks() {
  static constexpr Check checks[] = {
      {"lines", lines_answer, 0, twin_lines},
      {"clusters", clusters_answer, 0, twin_lines},
      {"rate", rate_answer, 0, twin_rate},
      {"embedding", embedding_answer},
      {"arrays", arrays_answer, 1e-5},
      {"scan", scan_answer, 1e-4},
      {"sort", sort_answer},
      {"fft", fft_answer, 1e-5},
      {"random", random_answer},
      {"surrogates", surrogates_answer},
      {"hmm", hmm_answer, 1e-4},
      {"ldpc", ldpc_answer},
  };
  return checks;
}

}  // namespace clrecur::diagnostics
