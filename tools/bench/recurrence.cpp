// Times the recurrence engine, from samples in host memory to measures in host memory, with kernels already
// built.

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <random>

#include "clrecur/embedding.hpp"
#include "clrecur/names.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "clrecur/signals.hpp"
#include "timing.hpp"

namespace {

namespace po = boost::program_options;
using clrecur::Context;
using clrecur::RqaSpec;
using Signal = std::vector<double>;

/// Does the timed work once, and returns a few of its results as text.
using Run = std::function<std::string(const Context&)>;

constexpr RqaSpec benchmark_spec{.dim = 3, .delay = 6, .threshold = 1.2};
constexpr std::size_t window_width = 1000;

Signal white_noise(std::size_t samples) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  Signal signal(samples);
  std::generate(signal.begin(), signal.end(), [&] { return normal(random); });
  return signal;
}

Signal quantised_roessler(std::size_t samples, double levels_per_unit) {
  Signal signal = clrecur::roessler(samples);
  for (double& value : signal) value = std::round(value * 10) / (10 / levels_per_unit);
  return signal;
}

Run analysis(Signal signal, const RqaSpec& spec) {
  return [signal = std::move(signal), spec](const Context& context) {
    const clrecur::RqaResult result = clrecur::rqa(context, signal, spec);
    return fmt::format("RR {:.6f}  DET {:.6f}  LAM {:.6f}  kernels {:.4f} s", result.recurrence_rate(),
                       result.determinism(), result.laminarity(), result.seconds.kernel);
  };
}

// The search for the threshold alone.
Run rate_search(std::size_t samples) {
  return [signal = clrecur::roessler(samples)](const Context& context) {
    clrecur::RecurrencePlot plot(context, signal, {.dim = 3, .delay = 6, .rate = 0.05});
    return fmt::format("threshold {}", *plot.threshold());
  };
}

// From 1% to all of the attractor's extent, so that every cell is sorted.
Run hundred_rates(std::size_t samples) {
  Signal thresholds(100);
  for (std::size_t place = 0; place < thresholds.size(); ++place)
    thresholds[place] = 0.24 * static_cast<double>(place + 1);
  return [signal = clrecur::roessler(samples), thresholds](const Context& context) {
    const Signal rates = clrecur::recurrence_rates(context, signal, {.dim = 3, .delay = 6}, thresholds);
    return fmt::format("RR {:.6f} at 1.2, {:.6f} at 24", rates[4], rates.back());
  };
}

Run windows(std::size_t count, std::size_t step) {
  return [signal = clrecur::roessler((count - 1) * step + window_width), step](const Context& context) {
    const std::vector<clrecur::RqaResult> results =
        clrecur::rqa_windows(context, signal, benchmark_spec, {window_width, step});
    double sum = 0;
    for (const clrecur::RqaResult& result : results) sum += result.measures()[1].value;
    return fmt::format("{} windows  mean DET {:.6f}  kernels {:.4f} s", results.size(),
                       sum / static_cast<double>(results.size()), results.front().seconds.kernel);
  };
}

Run embedding(std::size_t samples) {
  return [signal = clrecur::roessler(samples)](const Context& context) {
    const clrecur::EmbedResult result = clrecur::embed(context, signal, {.max_dim = 10});
    return fmt::format("delay {}  dim {}", result.delay, result.dim.value_or(0));
  };
}

// Each case is made for a size: its samples, or its windows.
std::map<std::string, std::function<Run(std::size_t)>> all_cases() {
  RqaSpec single = benchmark_spec;
  single.precision = clrecur::Precision::single;
  return {
      {"exact", [](std::size_t size) { return analysis(clrecur::roessler(size), benchmark_spec); }},
      {"single", [=](std::size_t size) { return analysis(clrecur::roessler(size), single); }},
      {"noise", [](std::size_t size) { return analysis(white_noise(size), {.dim = 3, .threshold = 0.839}); }},
      {"integer-ties",
       [](std::size_t size) {
         return analysis(quantised_roessler(size, 10),
                         {.dim = 3, .delay = 6, .metric = clrecur::Metric::maximum, .threshold = 10});
       }},
      {"decimal-ties",
       [](std::size_t size) {
         return analysis(quantised_roessler(size, 1),
                         {.dim = 3, .delay = 6, .metric = clrecur::Metric::maximum, .threshold = 1});
       }},
      {"rate", rate_search},
      {"rates", hundred_rates},
      {"windows", [](std::size_t size) { return windows(size, 100); }},
      {"disjoint-windows", [](std::size_t size) { return windows(size, window_width); }},
      {"embed", embedding},
  };
}

void time_case(const Context& context, const std::string& name, const Run& run, std::size_t repeats,
               double warm_up) {
  // A short job gets its fastest kernels only once it has been repeated for a while.
  std::string summary;
  for (double total = 0; total < warm_up;)
    total += sorted_seconds(1, [&] { summary = run(context); }).front();
  const auto seconds = sorted_seconds(std::max<std::size_t>(repeats, 1), [&] { summary = run(context); });
  std::cout << fmt::format("{:24} median {:.5f} s  ({:.5f} to {:.5f})  {}", name, seconds[seconds.size() / 2],
                           seconds.front(), seconds.back(), summary)
            << '\n'
            << std::flush;
}

int run_benchmarks(int argc, char** argv) {
  std::string device;
  std::string input_path;
  std::size_t repeats = 0;
  double warm_up = 0;
  std::vector<std::string> wanted;
  po::options_description options("Options");
  options.add_options()                                                                              //
      ("device", po::value(&device), "as for clrecur")                                               //
      ("input-path", po::value(&input_path)->default_value("auto"), "auto, buffer, image or local")  //
      ("repeat", po::value(&repeats)->default_value(5), "timed runs")                                //
      ("warm-up", po::value(&warm_up)->default_value(3), "seconds of runs before those")             //
      ("case", po::value(&wanted), "NAME:SIZE; the option's name may be left out")("help", "print this");
  po::variables_map given;
  po::store(po::command_line_parser(argc, argv)
                .options(options)
                .positional(po::positional_options_description().add("case", -1))
                .run(),
            given);
  po::notify(given);

  const auto cases = all_cases();
  if (wanted.empty()) {
    std::cout << "Usage: clrecur-bench [options] NAME:SIZE...\nNames:";
    for (const auto& [name, make] : cases) std::cout << ' ' << name;
    std::cout << "\n\n" << options;
    return given.count("help") > 0 ? 0 : 2;
  }
  const Context context(device,
                        {.input_path = clrecur::from_name<clrecur::InputPath>(input_path, "input path")});
  std::cout << fmt::format("{}, input path {}\n", context.device().name, input_path);
  for (const std::string& word : wanted) {
    const std::size_t colon = word.find(':');
    const auto found = cases.find(word.substr(0, colon));
    if (colon == std::string::npos || found == cases.end())
      throw clrecur::OptionError(fmt::format("'{}' is not NAME:SIZE", word));
    time_case(context, word, found->second(std::stoul(word.substr(colon + 1))), repeats,
              std::max(warm_up, 1e-9));
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_benchmarks(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clrecur-bench: %s\n", error.what());
    return 1;
  }
}
