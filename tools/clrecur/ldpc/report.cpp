#include "ldpc/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "clrecur/schema/ldpc.hpp"

#include "common/system.hpp"

namespace clrecur::cli {
namespace {

/// The rate at which the published curves are compared.
constexpr double compared_ber = 1e-5;

Record sweep_record(const LdpcSweep& sweep) {
  return schema::record_of(sweep.result, Record{{"name", sweep.code_name}} + schema::record_of(sweep.code),
                           sweep.spec);
}

std::string decoder_text(const ldpc::DecodeSpec& spec) {
  std::string text(to_name(spec.decoder));
  if (spec.decoder == ldpc::Decoder::normalized_min_sum) text += fmt::format(" with factor {}", spec.factor);
  if (spec.decoder == ldpc::Decoder::offset_min_sum) text += fmt::format(" with offset {}", spec.offset);
  if (spec.message_bits) text += fmt::format(" in {} bits", *spec.message_bits);
  return fmt::format("{}, {}, {}{} iterations", text, to_name(spec.schedule),
                     spec.early_stop ? "at most " : "", spec.iterations);
}

std::string link_text(const ldpc::SweepSpec& spec) {
  if (spec.axis() == ldpc::Axis::probability) return std::string(to_name(spec.channel));
  std::string text = fmt::format("{} over {}", to_name(spec.modulation), to_name(spec.channel));
  if (spec.channel == ldpc::ChannelKind::rayleigh && spec.fading_block != 1)
    text += spec.fading_block == 0 ? " for each frame" : fmt::format(" in blocks of {}", spec.fading_block);
  if (spec.interleave) text += ", interleaved";
  return spec.modulation > ldpc::Modulation::qpsk
             ? fmt::format("{}, {} demapping", text, to_name(spec.demapper))
             : text;
}

std::string sweep_heading(const LdpcSweep& sweep) {
  const ldpc::Code& code = sweep.code;
  const ldpc::SweepSpec& spec = sweep.spec;
  const std::string punctured =
      code.punctured().empty() ? "" : fmt::format(", {} bits punctured", code.punctured().size());
  const std::string sent =
      code.sent().size() == code.length() ? "" : fmt::format(", {} sent", code.sent().size());
  constexpr std::string_view axes[] = {"Eb/N0", "Es/N0", "    p"};
  return fmt::format(
      "{}: length {}, dimension {}{}, rate {:.4g}\n{}; {}, {} noise, seed {}\n{}; "
      "errors among the {} {} bits, with 95% intervals; speed in code bits\n\n"
      "{}      frames  errors       FER      from        to  bit errors       BER      from        to"
      "  iterations   Mbit/s\n",
      printable(sweep.code_name), code.length(), code.dimension(), punctured + sent, code.rate(),
      decoder_text(spec.decoding), spec.all_zero ? "all-zero word" : "random words", sweep.noise_name(),
      spec.seed, link_text(spec), spec.counted == ldpc::Counted::code ? code.length() : code.dimension(),
      to_name(spec.counted), axes[static_cast<std::size_t>(spec.axis())]);
}

std::string point_line(const ldpc::Point& point) {
  const bool two_digits = std::abs(std::remainder(point.level(), 0.01)) < 1e-12;
  return fmt::format(
      "{:>5} {:>11} {:>7} {:9.2e} {:9.2e} {:9.2e} {:>11} {:9.2e} {:9.2e} {:9.2e} {:11.2f} {:8.2f}\n",
      two_digits ? fmt::format("{:.2f}", point.level()) : fmt::format("{}", point.level()), point.frames,
      point.frame_errors, point.fer, point.fer_low, point.fer_high, point.bit_errors, point.ber,
      point.ber_low, point.ber_high, point.mean_iterations, point.bits_per_second / 1e6);
}

/// The time that the frames of `reference` would take at the speeds of `sweep`, as a share of its own.
double time_share(const LdpcSweep& sweep, const LdpcSweep& reference) {
  double seconds = 0;
  double reference_seconds = 0;
  for (std::size_t index = 0; index < sweep.result.points.size(); ++index) {
    const ldpc::Point& theirs = reference.result.points[index];
    seconds += theirs.seconds * theirs.bits_per_second / sweep.result.points[index].bits_per_second;
    reference_seconds += theirs.seconds;
  }
  return reference_seconds == 0 ? std::nan("") : seconds / reference_seconds;
}

/// For each sweep, how it differs from the one with the host's noise.
std::vector<Record> noise_comparisons(const std::vector<LdpcSweep>& sweeps) {
  std::vector<Record> records;
  const LdpcSweep* host = &sweeps.front();
  for (const LdpcSweep& sweep : sweeps) {
    if (sweep.spec.noise == ldpc::Noise::host) host = &sweep;
    const auto own = ldpc::find_crossing(sweep.result.points, compared_ber);
    const auto theirs = ldpc::find_crossing(host->result.points, compared_ber);
    const bool both = own && theirs && host != &sweep;
    records.push_back({{"ebn0_db", own ? own->ebn0_db : Value()},
                       {"margin_db", own ? own->margin_db : Value()},
                       {"extrapolated", own ? own->extrapolated : Value()},
                       {"shift_db", both ? own->ebn0_db - theirs->ebn0_db : Value()},
                       {"shift_margin_db", both ? std::hypot(own->margin_db, theirs->margin_db) : Value()},
                       {"time_saved", 1 - time_share(sweep, *host)}});
  }
  return records;
}

void write_comparison_text(Output& output, const std::vector<LdpcSweep>& sweeps) {
  output.write(
      "Eb/N0 at a BER of 1e-5 with its 95% margin, and the shift and the share of time saved against "
      "the host's noise\n\n");
  const std::vector<Record> comparisons = noise_comparisons(sweeps);
  TextTable table;
  for (std::size_t index = 0; index < sweeps.size(); ++index) {
    Record row{{"code", sweeps[index].code_name}, {"noise", sweeps[index].noise_name()}};
    for (Field field : comparisons[index]) {
      if (const double* real = field.value.as<double>()) field.value = std::round(*real * 1000) / 1000;
      row.push_back(field);
    }
    table.record(row);
  }
  table.write(output);
}

void write_experiment_json(Output& output, const std::vector<LdpcSweep>& sweeps) {
  const std::vector<Record> comparisons = noise_comparisons(sweeps);
  write_json(
      output, "results", sweeps.size(),
      [&](std::size_t k) {
        return sweep_record(sweeps[k]) + Record{{"comparison", comparisons[k]}};
      },
      Record{{"compared_ber", compared_ber}} + schema::version_record());
}

}  // namespace

std::string LdpcSweep::noise_name() const {
  const std::string name(to_name(spec.noise));
  return spec.noise == ldpc::Noise::mwc_div ? fmt::format("{} {}", name, spec.div) : name;
}

LdpcReport::LdpcReport(const ReportOptions& destination, Console& console, bool experiment)
    : format_(destination.format),
      console_(console),
      experiment_(experiment),
      echoes_(console.shows_progress() &&
              (destination.path != standard_stream || format_ == ReportFormat::json)),
      output_(destination.path) {}

void LdpcReport::write_text(const std::string& text) {
  console_.erase_progress();
  if (echoes_) write_error(text);
  if (format_ == ReportFormat::text) output_.write(text);
  output_.flush();
}

void LdpcReport::begin(const LdpcSweep& sweep) { write_text(sweep_heading(sweep)); }

void LdpcReport::show(const LdpcSweep& sweep, const ldpc::Point& point) {
  if (!point.complete) {
    console_.set_progress_text(fmt::format("{}{}: {} of {} frames wrong, FER {:.1e}, BER {:.1e},",
                                           point.level(), point.axis == ldpc::Axis::probability ? "" : " dB",
                                           point.frame_errors, point.frames, point.fer, point.ber));
    return;
  }
  console_.set_progress_text({});
  if (format_ == ReportFormat::csv) {
    const Record values = schema::values_of(schema::point_fields, point);
    Record setting = Record{{"code", sweep.code_name}} + schema::record_of(sweep.code);
    // The limits would share their names with the counts.
    for (const Field& field : schema::record_of(sweep.spec)) {
      if (field.name != "frame_errors" && field.name != "max_frames") setting.push_back(field);
    }
    csv_.row({&values, &setting});
  }
  write_text(point_line(point));
}

void LdpcReport::end(const LdpcSweep& sweep) {
  console_.explain(*sweep.result.placement);
  const std::string timings = timings_text(sweep.result.seconds, *sweep.result.placement);
  write_text(fmt::format("\n{}\n{}", timings, experiment_ ? "\n" : ""));
}

void LdpcReport::finish(const std::vector<LdpcSweep>& sweeps) {
  if (format_ == ReportFormat::text && experiment_) write_comparison_text(output_, sweeps);
  if (format_ == ReportFormat::json)
    experiment_ ? write_experiment_json(output_, sweeps) : write_json(output_, sweep_record(sweeps.front()));
  output_.finish();
}

}  // namespace clrecur::cli
