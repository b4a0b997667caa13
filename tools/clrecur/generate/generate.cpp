#include <fmt/core.h>

#include <algorithm>

#include "clrecur/io/write.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/schema/signals.hpp"
#include "common/commands.hpp"
#include "common/run_options.hpp"
#include "common/system.hpp"

namespace clrecur::cli {
namespace {

constexpr std::string_view generate_summary =
    "Writes a test signal, one sample a line and one column for each member of an ensemble. KIND is:\n"
    "  white, pink, brown  Gaussian noise with a spectrum of 1, 1/f or 1/f^2\n"
    "  power-law           the same with 1/f^beta\n"
    "  ar                  an autoregressive process\n"
    "  sine                a sum of sines\n"
    "  logistic, henon     a chaotic map\n"
    "  lorenz, roessler    a chaotic flow; roessler is the benchmark's signal\n"
    "  bits                raw 32-bit words of a random generator, for outside test suites";

struct GenerateRequest {
  std::optional<std::size_t> length;
  std::string path{standard_stream};
  SignalSpec signal;
  RandomSpec random;
  std::uint64_t position = 0;
  DeviceOptions device;
};

/// The values of the array's rows in turn.
template <class Value>
std::vector<Value> interleaved(const Array& array) {
  std::vector<Value> rows = array.to_vector<Value>();
  const std::size_t length = array.shape().back();
  const std::size_t count = rows.size() / length;
  if (count == 1) return rows;
  std::vector<Value> columns(rows.size());
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t row = 0; row < count; ++row) columns[i * count + row] = rows[row * length + i];
  }
  return columns;
}

void write_bits(const OptionSet& options, GenerateRequest& request, Console& console) {
  constexpr std::size_t piece_words = std::size_t{1} << 17;
  request.random.seed = request.signal.seed;
  validate(request.random);
  const std::size_t streams = request.random.streams.value_or(1);
  options.require("streams", streams <= std::size_t{1} << 20, "a number up to 1048576");
  if (request.path != standard_stream) {
    options.require("output", request.length.has_value(), "--length, since bits have no end");
    io::check_extension(request.path, {}, "bits are raw words, so end the name in .bin");
  } else if (is_output_a_terminal()) {
    throw OptionError("bits are binary: send them to a pipe, or to a file with -o");
  }

  Output output(request.path);
  Random random(request.device.open(console).with_progress({}), request.random);
  random.seek(request.position);
  const std::size_t total = request.length.value_or(SIZE_MAX);
  for (std::size_t done = 0; done < total;) {
    if (request.length && console.shows_progress()) {
      console.show_progress({"drawing", static_cast<double>(done) / static_cast<double>(total)});
    }
    // An odd length keeps the rows that are read side by side in different sets of the cache.
    const std::size_t each = std::min((piece_words / streams) | 17, (total - done - 1) / streams + 1);
    const std::vector words = interleaved<std::uint32_t>(random.bits({each}));
    const std::size_t count = std::min(words.size(), total - done);
    output.write({reinterpret_cast<const char*>(words.data()), count * sizeof(std::uint32_t)});
    done += count;
  }
  output.finish();
}

void write_signal(const OptionSet& options, GenerateRequest& request, Console& console) {
  SignalSpec& spec = request.signal;
  spec.length = request.length.value_or(spec.length);
  validate(spec);
  const io::SeriesFormat format = io::series_format_for(request.path);
  check_outputs({request.path}, {});
  // The library's array is copied once, and that of an ensemble twice.
  const double values = static_cast<double>(spec.length) * static_cast<double>(spec.count.value_or(1));
  check_memory(values * sizeof(double) * (spec.count > 1 ? 3 : 2), fmt::format("{:.0f} samples", values),
               "take a smaller " + mention("length") + " or " + mention("count"));

  Output output(request.path);
  // One orbit is a single sequence of steps, which no device speeds up.
  const bool needs_device = spec.kind != SignalKind::roessler || spec.count || options.given("device");
  const Context context = needs_device ? request.device.open(console) : Context("host");
  const std::vector samples = interleaved<double>(generate(context, spec));
  console.erase_progress();
  io::encode_series(
      Series(samples, spec.count.value_or(1)), [&](std::string_view bytes) { output.write(bytes); }, format);
  output.finish();
}

}  // namespace

int run_generate(Words words, Console& console) {
  OptionSet options("generate KIND [OPTION...]", std::string(generate_summary));
  GenerateRequest request;
  options.group("Options");
  options.add("length", "N", "samples (default: 10000), or words of bits (default: no end)", request.length);
  options.add("output", "FILE", "write here; .npy and .csv choose a signal's format", request.path).letter =
      'o';
  options.group("Signals");
  options.add_all(schema::signal_options, request.signal);
  options.group("Bits, which also take --seed; several streams are interleaved word by word");
  options.add_all(schema::random_options, request.random);
  options.add("position", "N", "skip this many words of each stream", request.position);
  request.device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::span signal_kinds = value_names(SignalKind{});
  std::vector kinds(signal_kinds.begin(), signal_kinds.end());
  kinds.emplace_back("bits");
  const std::size_t kind = find_name(kinds, options.only_operand("KIND"), "KIND");
  const bool is_bits = kind == signal_kinds.size();
  options.require("length", request.length != 0, "at least 1 sample");
  options.require_all(schema::signal_options, request.signal, !is_bits, "a signal as KIND, not bits");
  options.require_all(schema::random_options, request.random, is_bits, "bits as KIND");
  options.require("position", is_bits, "bits as KIND");

  if (is_bits) {
    write_bits(options, request, console);
  } else {
    request.signal.kind = static_cast<SignalKind>(kind);
    write_signal(options, request, console);
  }
  return exit_success;
}

}  // namespace clrecur::cli
