#include "hmm/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "clrecur/io/write.hpp"
#include "clrecur/schema/hmm.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

using HmmRow = std::function<void(const Record&)>;

// One result in the three formats.
struct HmmReport {
  const HmmInput& input;
  const hmm::Method& method;
  Record record;
  std::function<void(const HmmRow&)> csv_rows;
  std::function<void(Output&)> tables;
  /// The name of JSON's list with a value for each step, if it has one.
  std::string_view steps;
  std::function<Value(std::size_t)> of_step;
  std::vector<Caution> cautions;
  Message::Spelling spell = Message::plain;
};

void write_hmm_json(Output& output, const HmmReport& report) {
  const io::Recording& recording = report.input.source.recording;
  std::vector<Caution> cautions = report.cautions;
  report.input.source.add_cautions_to(cautions);
  const Record whole =
      report.record +
      Record{
          {"samples", recording.length()}, {"lengths", report.input.lengths}, {"columns", recording.names}} +
      schema::record_of(report.method, cautions, report.spell);
  report.steps.empty() ? write_json(output, whole)
                       : write_json(output, report.steps, recording.length(), report.of_step, whole);
}

void write_hmm_text(Output& output, const HmmReport& report) {
  const HmmInput& input = report.input;
  output.write(fmt::format("{}: {} steps in {} sequence{}\n\n", printable(input.source.label()),
                           input.source.recording.length(), input.lengths.size(),
                           input.lengths.size() == 1 ? "" : "s"));
  TextTable summary;
  for (const Field& field : plain_fields(report.record)) {
    const double* real = field.value.as<double>();
    summary.row({field.name, real != nullptr ? fmt::format("{:.6f}", *real) : readable_text(field.value)});
  }
  summary.write(output);
  report.tables(output);
  output.write(fmt::format("\n{}{}, strategy {}; {}\n", to_name(report.method.arithmetic),
                           report.method.in_logs ? " in logarithms" : "", to_name(report.method.strategy),
                           timings_text(report.method.seconds, report.method.placement)));
}

void write_in_format(const ReportOptions& destination, const HmmReport& report) {
  destination.write([&](Output& output) { write_hmm_text(output, report); },
                    [&](Output& output) { write_hmm_json(output, report); },
                    [&](Output& output) {
                      CsvWriter csv(output);
                      report.csv_rows([&](const Record& row) { csv.row(row); });
                    });
}

void write_as_table(Output& output, const std::function<void(const HmmRow&)>& rows) {
  TextTable table;
  rows([&](const Record& row) { table.record(row); });
  output.write("\n");
  table.write(output);
}

// Calls `visit` with the index of each step and the fields that say where it is.
void for_each_step(const std::vector<std::size_t>& lengths, const std::vector<double>& window_starts,
                   const std::function<void(std::size_t, Record&)>& visit) {
  std::size_t index = 0;
  for (std::size_t sequence = 0; sequence < lengths.size(); ++sequence) {
    for (std::size_t step = 0; step < lengths[sequence]; ++step, ++index) {
      Record place{{"sequence", sequence}, {"step", step}};
      if (!window_starts.empty()) place.push_back({"start", static_cast<std::int64_t>(window_starts[index])});
      visit(index, place);
    }
  }
}

using Caption = std::function<std::string(std::size_t)>;

// A state has a row, or one for each of its `parts`, which are named `part`.
void write_by_state(Output& output, std::string_view name, const std::vector<double>& values,
                    std::size_t states, const Caption& heading, std::size_t parts = 1,
                    const Caption& part = {}) {
  if (values.empty()) return;
  const std::size_t width = values.size() / states / parts;
  write_as_table(output, [&](const HmmRow& add) {
    for (std::size_t index = 0; index < states * parts; ++index) {
      Record row{
          {std::string(name), fmt::format("state {}{}", index / parts, part ? part(index % parts) : "")}};
      for (std::size_t i = 0; i < width; ++i) row.push_back({heading(i), values[index * width + i]});
      add(row);
    }
  });
}

void write_model_tables(Output& output, const hmm::Model& model, const std::vector<std::string>& names) {
  const std::size_t states = model.states();
  const std::size_t components = model.components();
  Caption feature = [&](std::size_t i) { return names[i]; };
  const Caption number = [](std::size_t i) { return std::to_string(i); };
  const Caption component = [&](std::size_t i) {
    return model.weights.empty() ? "" : fmt::format(", component {}", i);
  };
  const auto pair = [&](std::string_view between) -> Caption {
    if (names.size() == 1) return feature;
    return [&names, between](std::size_t i) {
      return fmt::format("{} {} {}", names[i / names.size()], between, names[i % names.size()]);
    };
  };
  write_by_state(output, "startprob", model.startprob, states, [](std::size_t) { return ""; });
  write_by_state(output, "transmat", model.transmat, states,
                 [](std::size_t i) { return fmt::format("to {}", i); });
  write_by_state(output, "emissionprob", model.emissionprob, states, model.n_trials ? feature : number);
  write_by_state(output, "lambdas", model.lambdas, states, feature);
  write_by_state(output, "weights", model.weights, states, number);
  write_by_state(output, "means", model.means, states, feature, components, component);
  write_by_state(output, "intercepts", model.intercepts, states, feature);
  write_by_state(output, "coefficients", model.coefficients, states, pair("from"), model.order(),
                 [](std::size_t i) { return fmt::format(", lag {}", i + 1); });
  const bool has_pairs = model.covars.size() > states * components * names.size();
  write_by_state(output, "covars", model.covars, states, has_pairs ? pair("x") : feature, components,
                 component);
}

}  // namespace

void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Score& score) {
  const auto rows = [&](const HmmRow& add) {
    for (std::size_t i = 0; i < input.lengths.size(); ++i) {
      add({{"sequence", i}, {"length", input.lengths[i]}, {"log_likelihood", score.per_sequence[i]}});
    }
  };
  write_in_format(destination, {input, score.method, schema::record_of(score), rows, [&](Output& output) {
                                  if (input.lengths.size() > 1) write_as_table(output, rows);
                                }});
}

void write_hmm_report(const ReportOptions& destination, const HmmInput& input,
                      const hmm::Posteriors& posteriors) {
  const std::size_t steps = input.source.recording.length();
  const std::size_t states = posteriors.probabilities.size() / steps;
  if (destination.is_npy()) return io::write_series({posteriors.probabilities, states}, destination.path);
  const auto of_step = [&](std::size_t step) {
    const double* first = &posteriors.probabilities[step * states];
    return schema::Reals(first, first + states);
  };
  const auto rows = [&](const HmmRow& add) {
    for_each_step(input.lengths, input.window_starts, [&](std::size_t step, Record& row) {
      for (std::size_t i = 0; i < states; ++i)
        row.push_back({fmt::format("state_{}", i), posteriors.probabilities[step * states + i]});
      add(row);
    });
  };
  write_in_format(destination,
                  {input, posteriors.method, schema::record_of(posteriors), rows,
                   [&](Output& output) { write_as_table(output, rows); }, "posteriors", of_step});
}

void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Path& path) {
  const auto rows = [&](const HmmRow& add) {
    for_each_step(input.lengths, input.window_starts, [&](std::size_t step, Record& row) {
      row.push_back({"state", path.states[step]});
      add(row);
    });
  };
  const auto runs = [&](const HmmRow& add) {
    Record open;
    std::size_t first = 0;
    const auto close = [&](std::size_t end) {
      open += {{"steps", end - first}, {"state", path.states[first]}};
      add(open);
    };
    for_each_step(input.lengths, input.window_starts, [&](std::size_t step, Record& place) {
      if (step > 0 && place[0].value == open[0].value && path.states[step] == path.states[first]) return;
      if (step > 0) close(step);
      open = place;
      first = step;
    });
    close(path.states.size());
  };
  write_in_format(destination, {input, path.method, schema::record_of(path), rows,
                                [&](Output& output) { write_as_table(output, runs); }, "path",
                                [&](std::size_t step) { return path.states[step]; }});
}

void write_hmm_report(const ReportOptions& destination, const HmmInput& input, const hmm::Fit& fit,
                      const Message::Spelling& spell) {
  const auto rows = [&](const HmmRow& add) {
    for (const hmm::Candidate& candidate : fit.candidates) add(schema::record_of(candidate));
    for (std::size_t i = 0; i <= fit.history.size() && fit.candidates.empty(); ++i) {
      add({{"iterations", i},
           {"log_likelihood", i < fit.history.size() ? fit.history[i] : fit.log_likelihood}});
    }
  };
  const auto tables = [&](Output& output) {
    if (!fit.candidates.empty()) write_as_table(output, rows);
    write_model_tables(output, fit.model, input.source.recording.names);
  };
  write_in_format(destination,
                  {input, fit.method, schema::record_of(fit), rows, tables, {}, {}, fit.cautions, spell});
}

void write_hmm_sample(const ReportOptions& destination, const hmm::Model& model,
                      const std::vector<std::size_t>& lengths, const hmm::Sample& sample,
                      const std::vector<std::string>& labels) {
  const bool has_symbols = model.emission() == hmm::Emission::categorical;
  const std::size_t width = sample.observations.size() / sample.states.size();
  if (destination.is_npy()) {
    if (width > 0) return io::write_series({sample.observations, width}, destination.path);
    const std::vector<double> states(sample.states.begin(), sample.states.end());
    return io::write_series(states, destination.path);
  }
  const auto observed = [&](std::size_t step, std::size_t i) {
    const double value = sample.observations[step * width + i];
    return model.covars.empty() ? Value(static_cast<std::uint64_t>(value)) : Value(value);
  };
  const auto spelled = [&](std::size_t step, std::size_t i) {
    return labels.empty() ? observed(step, i)
                          : Value(labels[static_cast<std::size_t>(sample.observations[step])]);
  };
  const auto text = [&](Output& output) {
    for (std::size_t step = 0; step < sample.states.size(); ++step) {
      for (std::size_t i = 0; i < width; ++i)
        output.write((i == 0 ? "" : " ") + exact_text(spelled(step, i)));
      output.write(width == 0 ? fmt::format("{}\n", sample.states[step]) : "\n");
    }
  };
  const auto json = [&](Output& output) {
    const auto of_step = [&](std::size_t step) {
      const double* first = &sample.observations[step * width];
      return has_symbols ? observed(step, 0) : schema::Reals(first, first + width);
    };
    write_json(output, "observations", width > 0 ? sample.states.size() : 0, of_step,
               (labels.empty() ? Record{} : Record{{"labels", labels}}) +
                   Record{{"states", sample.states}, {"lengths", lengths}} + schema::version_record());
  };
  destination.write(text, json, [&](Output& output) {
    CsvWriter csv(output);
    for_each_step(lengths, {}, [&](std::size_t step, Record& row) {
      row.push_back({"state", sample.states[step]});
      for (std::size_t i = 0; i < width; ++i)
        row.push_back({has_symbols ? "symbol" : fmt::format("x{}", i), spelled(step, i)});
      csv.row(row);
    });
  });
}

}  // namespace clrecur::cli
