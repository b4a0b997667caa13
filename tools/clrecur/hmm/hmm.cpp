#include "clrecur/schema/hmm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "common/commands.hpp"
#include "common/figures.hpp"
#include "hmm/report.hpp"

namespace clrecur::cli {
namespace {

enum class HmmAction { score, decode, posterior, fit, sample };

constexpr std::string_view hmm_actions[] = {"score", "decode", "posterior", "fit", "sample"};

struct HmmOptions {
  std::string model_path;
  std::optional<std::size_t> length;
  hmm::Spec spec;
  hmm::FitSpec training;
  std::optional<hmm::Covariance> covariance;
  io::ReadOptions read;
  ReportOptions destination;
  std::string figure_path;
  FigureOptions look;
  DeviceOptions device;
};

void add_training_options(OptionSet& options, HmmOptions& own) {
  hmm::FitSpec& training = own.training;
  options.group("Training (fit)");
  options.add_action(
      "states", "N", "the number of states, if there is no --model; of a list, the best by BIC is kept",
      [&training](const Argument& states) {
        is_list(states.text) ? parse(states, training.candidates) : parse(states, training.states);
      });
  options.add("components", "N", "each state emits a mixture of N Gaussians (default for a mixture: 2)",
              training.components);
  options.add("order", "N", "each state is an autoregression on N steps (default for one: 2)",
              training.order);
  options.add("symbols", "N", "the number of symbols (default: up to the largest that occurs)",
              training.symbols);
  options.add("covariance", "TYPE", "diag (default), full, spherical or tied", own.covariance);
  options.add_all(schema::training_options, training);
  options.at("tolerance").apply = [&training](const Argument& gain) {
    training.tolerance = -std::numeric_limits<double>::infinity();
    if (gain.text != "-inf") parse(gain, training.tolerance);
  };
}

void set_labels(io::ReadOptions& read, const Argument& words) {
  read.categorical = true;
  std::set<std::string_view> seen;
  for (const Argument& word : words.split(',')) {
    if (word.text.empty()) words.refuse("words with one comma between them");
    if (!seen.insert(word.text).second)
      throw OptionError(fmt::format("--labels names '{}' twice", word.text));
    read.categories.emplace_back(word.text);
  }
}

void add_hmm_options(OptionSet& options, HmmOptions& own, Console& console) {
  options.group("Model and sequences");
  options.add("model", "FILE", "JSON with hmmlearn's field names, or what 'hmm fit --json' wrote",
              own.model_path);
  options.add("length", "N", "cut the observations into sequences of N steps; for sample, the steps to draw",
              own.length);
  options.add_action("labels", "WORDS",
                     "the words, separated by commas, that stand for the symbols 0, 1, 2...",
                     [&own](const Argument& words) { set_labels(own.read, words); });
  options.add_all(schema::hmm_options, own.spec);
  options.add_action("workspace", "MB", "about how much working memory to use",
                     [&own](const Argument& megabytes) {
                       own.spec.workspace_bytes = parse_count(megabytes, std::uint64_t{1} << 24) * 1'000'000;
                     });
  add_training_options(options, own);
  add_reading_options(options, own.read);
  own.destination.add_to(options, true);
  options.group("The figure of decode (.png, .svg or .pdf)");
  options.add("plot", "FILE", "draw the states under the observations", own.figure_path);
  own.look.add_to(options);
  own.device.add_to(options, console);
}

HmmAction check_hmm_usage(const OptionSet& options, const HmmOptions& own) {
  const std::vector<std::string>& operands = options.operands();
  if (operands.empty()) throw OptionError("hmm needs an action: " + one_of(hmm_actions));
  const auto action = static_cast<HmmAction>(find_name(hmm_actions, operands.front(), "action"));
  const bool trains = action == HmmAction::fit;
  for (const char* name : {"states", "symbols", "components", "order", "covariance"})
    options.require(name, trains, "the action fit");
  options.require_all(schema::training_options, own.training, trains, "the action fit");
  options.require("seed", trains || action == HmmAction::sample, "the action fit or sample");
  options.require("plot", action == HmmAction::decode, "the action decode");
  if (own.destination.is_npy()) {
    options.require("output", action == HmmAction::sample || action == HmmAction::posterior,
                    "a name that ends in .json, .csv or .txt: only sample and posterior write .npy");
    for (const char* name : {"json", "csv"})
      options.require(name, false, "an --output that does not end in .npy");
  }
  options.forbid_together("length", "lengths");
  options.forbid_together("components", "order");
  for (const auto& [name, size] :
       {std::pair{"components", own.training.components}, {"order", own.training.order}}) {
    if (options.given(name) && size == 0) throw OptionError(fmt::format("--{} must be at least 1", name));
  }
  if (own.length == 0U) throw OptionError("--length must be at least 1");
  if (std::ranges::count(own.spec.lengths, 0U) > 0) throw OptionError("each of --lengths must be at least 1");
  if (own.model_path.empty() && !(trains && options.given("states"))) {
    throw OptionError(fmt::format("{} needs {}--model", operands.front(), trains ? "--states or " : ""));
  }
  if (action == HmmAction::sample) {
    if (operands.size() > 1)
      throw OptionError(fmt::format("sample reads no file, but '{}' is given", operands[1]));
  } else if (operands.size() == 1) {
    throw OptionError("no FILE of observations is given");
  }
  if (std::ranges::count(operands, standard_stream) + (own.model_path == standard_stream ? 1 : 0) > 1) {
    throw OptionError("standard input can be read only once");
  }
  io::validate(own.read);
  return action;
}

void settle_lengths(HmmOptions& own, HmmInput& input) {
  if (own.length) {
    std::vector<std::size_t> pieces;
    for (const std::size_t whole : input.lengths) {
      pieces.insert(pieces.end(), whole / *own.length, *own.length);
      if (whole % *own.length != 0) pieces.push_back(whole % *own.length);
    }
    input.lengths = std::move(pieces);
  }
  if (own.spec.lengths.empty()) own.spec.lengths = input.lengths;
  input.lengths = own.spec.lengths;
}

void settle_emissions(HmmOptions& own, const HmmInput& input, Console& console) {
  hmm::FitSpec& training = own.training;
  hmm::Model& start = training.start;
  if (own.covariance && !start.covars.empty() && *own.covariance != start.covariance_type) {
    throw OptionError(fmt::format("--covariance is {}, but the model's type is {}", to_name(*own.covariance),
                                  to_name(start.covariance_type)));
  }
  const hmm::Emission asked =
      training.emission.value_or(training.components != 0 ? hmm::Emission::mixture : start.emission());
  if (start.emission() != hmm::Emission::given && asked != start.emission()) {
    throw OptionError(fmt::format("{} emissions are asked for, but the model's are {}", to_name(asked),
                                  to_name(start.emission())));
  }
  if (own.covariance && (asked == hmm::Emission::categorical || asked == hmm::Emission::poisson ||
                         asked == hmm::Emission::multinomial))
    throw OptionError(fmt::format("{} emissions have no --covariance", to_name(asked)));
  start.covariance_type = own.covariance.value_or(start.covariance_type);
  if (training.symbols == 0) training.symbols = own.read.categories.size();
  if (training.emission || training.components + training.order != 0 ||
      start.emission() != hmm::Emission::given)
    return;
  if (own.covariance) {
    training.emission = hmm::Emission::gaussian;
  } else if (training.symbols != 0) {
    training.emission = hmm::Emission::categorical;
  } else if (start.states() == 0 && looks_like_symbols(input.source.recording)) {
    training.emission = hmm::Emission::categorical;
    console.note(
        "taking the whole numbers as symbols; --emission gaussian takes them as measurements, and poisson as "
        "counts");
  }
}

void draw_hmm_sample(const Context& context, HmmOptions& own, Console& console) {
  const hmm::Model& model = own.training.start;
  const std::vector<std::string>& labels = own.read.categories;
  const std::size_t symbols = model.symbols();
  if (!labels.empty() && labels.size() != symbols) {
    throw OptionError(fmt::format("--labels needs a word for each symbol: it has {}, and {} has {} symbols",
                                  labels.size(), Source{own.model_path}.file_label(), symbols));
  }
  if (own.spec.lengths.empty()) own.spec.lengths = {own.length.value_or(1000)};
  const hmm::Sample sample = hmm::sample(context, model, own.spec, own.training.seed);
  console.erase_progress();
  write_hmm_sample(own.destination, model, own.spec.lengths, sample, labels);
}

void draw_decoded(const plot::Figure& figure, const io::Recording& recording, const hmm::Path& path) {
  plot::draw_states(
      figure, path.states,
      {.signal = {recording.values, recording.channels, recording.names, time_axis_of(recording)}});
}

void run_hmm_action(HmmAction action, const Context& context, const HmmOptions& own, const HmmInput& input,
                    Console& console) {
  const hmm::Model& model = own.training.start;
  const Series series = input.source.recording.series();
  const auto report = [&](const auto& compute) {
    decltype(compute()) result;
    naming(input.source, [&] { result = compute(); });
    console.erase_progress();
    console.explain(result.method.placement);
    if constexpr (std::is_same_v<decltype(result), hmm::Fit>) {
      console.caution(result.cautions);
      write_hmm_report(own.destination, input, result, console.spelling());
    } else {
      write_hmm_report(own.destination, input, result);
    }
    return result;
  };
  double score = 0;
  if (action == HmmAction::score) {
    score = report([&] { return hmm::score(context, model, series, own.spec); }).log_likelihood;
  } else if (action == HmmAction::posterior) {
    score = report([&] { return hmm::posteriors(context, model, series, own.spec); }).log_likelihood;
  } else if (action == HmmAction::decode) {
    const hmm::Path path = report([&] { return hmm::decode(context, model, series, own.spec); });
    if (!own.figure_path.empty()) draw_decoded(own.look.at(own.figure_path), input.source.recording, path);
    score = path.log_prob;
  } else {
    report([&] { return hmm::fit(context, series, own.training, own.spec); });
  }
  if (std::isinf(score))
    console.note("a sequence is impossible under this model: its log-probability is -inf");
}

}  // namespace

int run_hmm(Words words, Console& console) {
  OptionSet options(
      "hmm ACTION [FILE...] [OPTION...]",
      "Hidden Markov models. Each row of FILE is a step, and each file a sequence. ACTION is one of:\n"
      "  score      the log-likelihood of the observations\n"
      "  decode     the most likely path of states\n"
      "  posterior  the probability of each state at each step; '-o FILE.npy' writes an array\n"
      "  fit        train a model; '-o model.json' keeps it for --model\n"
      "  sample     draw observations from a model; '-o FILE.npy' writes an array");
  HmmOptions own;
  add_hmm_options(options, own, console);
  if (!options.parse(words)) return exit_success;
  const HmmAction action = check_hmm_usage(options, own);
  const std::vector<std::string> files(options.operands().begin() + 1, options.operands().end());
  if (!own.figure_path.empty()) std::ignore = own.look.at(own.figure_path);
  std::vector<std::string> inputs = files;
  inputs.push_back(own.model_path);
  check_outputs({own.destination.path, own.figure_path}, inputs);

  const Context context = own.device.open(console);
  const HmmModelFile file = own.model_path.empty() ? HmmModelFile{} : read_hmm_model(own.model_path);
  own.training.start = file.model;
  if (action == HmmAction::sample) {
    draw_hmm_sample(context, own, console);
    return exit_success;
  }
  // These lengths count rows.
  if (!own.spec.lengths.empty()) own.read.gaps = io::Gaps::close;
  HmmInput input = read_hmm_input(files, own.read, console);
  if (own.read.column.empty() || own.read.column == "all") check_column_order(file.columns, input.source);
  settle_lengths(own, input);
  if (action == HmmAction::fit) settle_emissions(own, input, console);
  run_hmm_action(action, context, own, input, console);
  return exit_success;
}

}  // namespace clrecur::cli
