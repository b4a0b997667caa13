#include "io/wfdb_header.hpp"

#include <fmt/core.h>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "io/companions.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

constexpr std::size_t most_wfdb_signals = 4096;
constexpr std::size_t most_wfdb_segments = 100'000;
constexpr std::size_t most_wfdb_frames = std::size_t{1} << 40U;

/// Takes the text up to one of the characters `ends`, which stays.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view part = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(part.size());
  return part;
}

std::string_view take_wfdb_word(std::string_view& line) {
  const std::string_view word = take_until(line, " \t");
  line = trim(line);
  return word;
}

[[noreturn]] void wfdb_field_damaged(std::string_view what, std::string_view text) {
  throw InputError(fmt::format("damaged WFDB header: its {} is {}", what, excerpt(text)));
}

std::size_t wfdb_count(std::string_view text, std::string_view what, std::size_t most) {
  const auto count = parse_count(text);
  if (!count) wfdb_field_damaged(what, text);
  if (*count <= most) return *count;
  throw InputError(fmt::format("the WFDB header's {} is {}, more than the limit of {}", what, *count, most));
}

double wfdb_number(std::string_view text, std::string_view what) {
  if (const auto number = header_number(text)) return *number;
  wfdb_field_damaged(what, text);
}

/// From "13:05:00.5", in which the hours and minutes may be left out, and "25/04/1989".
std::optional<double> wfdb_epoch(std::string_view time, std::string_view date) {
  double seconds = 0;
  for (const std::string_view part : base::split_at(time, ':')) {
    seconds = seconds * 60 + header_number(part).value_or(-1e9);
  }
  const std::vector<std::string_view> parts = base::split_at(date, '/');
  if (parts.size() != 3 || !(seconds >= 0 && seconds <= 86400)) return std::nullopt;
  const auto part = [&](std::size_t k) { return parse_count(parts[k]).value_or(0); };
  return epoch_at(part(2), part(1), part(0), seconds);
}

/// FILE FORMAT[xSAMPLES][:SKEW][+OFFSET] GAIN[(BASELINE)][/UNIT] BITS ZERO FIRST CHECKSUM BLOCK NAME, which
/// may end anywhere after the format.
WfdbSignal parse_wfdb_signal(std::string_view line) {
  WfdbSignal signal{.file = std::string(take_wfdb_word(line))};
  std::string_view layout = take_wfdb_word(line);
  const auto take_count = [&](std::string_view what, std::size_t most) {
    return wfdb_count(take_until(layout, "x:+"), what, most);
  };
  signal.format = take_count("signal format", 9999);
  if (consume(layout, "x")) signal.per_frame = std::max<std::size_t>(1, take_count("frame size", 1U << 20U));
  if (consume(layout, ":")) signal.skew = take_count("skew", 1U << 30U);
  if (consume(layout, "+")) signal.offset = take_count("byte offset", most_wfdb_frames);
  if (!layout.empty()) wfdb_field_damaged("signal format", layout);
  if (line.empty()) return signal;

  std::string_view scale = take_wfdb_word(line);
  if (const double gain = wfdb_number(take_until(scale, "(/"), "gain"); gain != 0) signal.gain = gain;
  std::optional<double> baseline;
  if (consume(scale, "(")) baseline = wfdb_number(take_until(scale, ")"), "baseline");
  consume(scale, ")");
  if (consume(scale, "/") && !scale.empty()) signal.unit = header_text(scale);
  for (int field = 0; field < 5; ++field) {
    std::string_view rest = line;
    const auto number = header_number(take_wfdb_word(rest));
    if (!number) break;
    if (field == 1 && !baseline) baseline = number;
    line = rest;
  }
  signal.baseline = baseline.value_or(0);
  signal.name = header_text(line);
  return signal;
}

}  // namespace

WfdbHeader parse_wfdb_header(Input& header) {
  std::vector<std::string_view> lines = header_lines(header);
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  if (lines.empty()) throw InputError("damaged WFDB header: it holds only comments");

  // NAME[/SEGMENTS] SIGNALS RATE[/COUNTER] FRAMES TIME DATE, which may end anywhere after the signals.
  std::string_view line = lines.front();
  std::string_view name = take_wfdb_word(line);
  take_until(name, "/");
  const std::size_t segments =
      consume(name, "/") ? wfdb_count(name, "number of segments", most_wfdb_segments) : 0;
  const std::size_t signals = wfdb_count(take_wfdb_word(line), "number of signals", most_wfdb_signals);
  if (signals == 0) throw InputError("the WFDB record holds no signals, only annotations");
  WfdbHeader parsed;
  if (std::string_view rate = take_wfdb_word(line); !rate.empty()) {
    parsed.frame_rate = wfdb_number(take_until(rate, "/("), "sampling rate");
  }
  if (!line.empty()) parsed.frames = wfdb_count(take_wfdb_word(line), "number of samples", most_wfdb_frames);
  const std::string_view time = take_wfdb_word(line);
  parsed.epoch = wfdb_epoch(time, take_wfdb_word(line));

  const std::size_t promised = segments > 0 ? segments : signals;
  if (lines.size() <= promised) {
    throw InputError(fmt::format("truncated WFDB header: it promises {}, and lists {}",
                                 counted(promised, segments > 0 ? "segment" : "signal"), lines.size() - 1));
  }
  for (std::size_t k = 1; k <= promised; ++k) {
    if (segments == 0) {
      parsed.signals.push_back(parse_wfdb_signal(lines[k]));
      continue;
    }
    const std::string_view segment = take_wfdb_word(lines[k]);
    parsed.segments.push_back({std::string(segment), wfdb_count(take_wfdb_word(lines[k]),
                                                                "length of a segment", most_wfdb_frames)});
  }
  return parsed;
}

std::unique_ptr<Input> find_wfdb_header(const Input& input) {
  if (input.location().empty()) return nullptr;
  const std::string name = base::utf8(plain_name(input));
  // The signal files of the record "a" have names such as "a.dat", "a_1.dat" and "ae.dat".
  for (std::string record = base::utf8(plain_name(input).stem()); !record.empty(); record.pop_back()) {
    std::unique_ptr<Input> header = open_header(input, base::path_of(record + ".hea"));
    if (!header) continue;
    const std::vector<std::string_view> lines = header_lines(*header);
    for (std::size_t k = 1; k < lines.size(); ++k) {
      std::string_view line = lines[k];
      if (take_wfdb_word(line) == name) return header;
    }
  }
  return nullptr;
}

}  // namespace clrecur::io
