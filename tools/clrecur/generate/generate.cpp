#include <algorithm>

#include "clrecur/error.hpp"
#include "clrecur/io/write.hpp"
#include "clrecur/random.hpp"
#include "clrecur/signals.hpp"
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

constexpr std::string_view signal_options[] = {"count",        "first",     "snr",        "beta",
                                               "coefficients", "periods",   "amplitudes", "parameters",
                                               "component",    "transient", "interval"};
constexpr std::string_view bits_options[] = {"generator",    "stream", "streams", "position", "partition",
                                             "block-length", "stride", "div",     "batch"};

struct GenerateRequest {
  std::optional<std::size_t> length;
  std::uint64_t seed = 0;
  std::string path{standard_stream};
  SignalSpec signal;
  RandomSpec random;
  std::uint64_t position = 0;
  DeviceOptions device;
};

void add_signal_options(OptionSet& options, SignalSpec& spec) {
  options.group("Signals");
  options.add("count", "N", "members of an ensemble", spec.count);
  options.add("first", "N", "the number of the first member (default: 0)", spec.first);
  options.add("snr", "DB", "add white noise at this signal-to-noise ratio", spec.snr);
  options.add("beta", "X", "power-law: the exponent", spec.beta);
  options.add("coefficients", "LIST", "ar: those of x(t-1), x(t-2), ...", spec.coefficients);
  options.add("periods", "LIST", "sine: in samples (default: 50)", spec.periods);
  options.add("amplitudes", "LIST", "sine: one for each period (default: 1)", spec.amplitudes);
  options.add("parameters", "LIST",
              "logistic: r (4); henon: a,b (1.4,0.3); lorenz: sigma,rho,beta (10,28,8/3); roessler: a,b,c "
              "(0.25,0.25,4)",
              spec.parameters);
  options.add("component", "NAME", "maps and flows: x (default), y or z", spec.component);
  options.add("transient", "N", "maps and flows: samples to drop first (default: 1000)", spec.transient);
  options.add("interval", "TIME", "between the samples of lorenz (default: 0.01) or roessler (0.05)",
              spec.interval);
}

void add_bits_options(OptionSet& options, RandomSpec& spec, std::uint64_t& position) {
  options.group("Bits");
  options.add("generator", "NAME", one_of(value_names(Generator{})) + " (default: philox)", spec.generator);
  options.add("stream", "N", "the number of the first stream (default: 0)", spec.stream);
  options.add("streams", "N", "interleave this many streams word by word", spec.streams);
  options.add("position", "N", "skip this many words of each stream", position);
  options.add("partition", "NAME", "mwc: " + one_of(value_names(Partition{})) + " (default: the first)",
              spec.partition);
  options.add("block-length", "N", "block-splitting: the words in a stream (default: 2^40)",
              spec.block_length);
  options.add("stride", "N", "leapfrog: the number of all streams (default: --streams)", spec.stride);
  options.add("div", "N", "bashkirov: the words from each inner stream (default: 2)", spec.div);
  options.add("batch", "N", "bashkirov: the words between saved states (default: 8000)", spec.batch);
}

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
  request.random.seed = request.seed;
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
  for (std::size_t done = 0; done < total && !output.is_unread();) {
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
  spec.seed = request.seed;
  validate(spec);
  const io::SeriesFormat format = io::series_format_for(request.path);

  Output output(request.path);
  // One orbit is a single sequence of steps, which no device speeds up.
  const bool needs_device = spec.kind != SignalKind::roessler || spec.count || options.given("device");
  const Context context = needs_device ? request.device.open(console) : Context("host");
  std::vector<double> samples;
  samples = interleaved<double>(generate(context, spec));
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
  options.add("seed", "N", "chooses the noise and the starting point (default: 0)", request.seed);
  options.add("output", "FILE", "write here; .npy and .csv choose a signal's format", request.path).letter =
      'o';
  add_signal_options(options, request.signal);
  add_bits_options(options, request.random, request.position);
  request.device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::span signal_kinds = value_names(SignalKind{});
  std::vector kinds(signal_kinds.begin(), signal_kinds.end());
  kinds.emplace_back("bits");
  const std::size_t kind = find_name(kinds, options.only_operand("KIND"), "KIND");
  const bool is_bits = kind == signal_kinds.size();
  options.require("length", request.length != 0, "at least 1 sample");
  for (const std::string_view name : signal_options)
    options.require(name, !is_bits, "a signal as KIND, not bits");
  for (const std::string_view name : bits_options) options.require(name, is_bits, "bits as KIND");

  if (is_bits) {
    write_bits(options, request, console);
  } else {
    request.signal.kind = static_cast<SignalKind>(kind);
    write_signal(options, request, console);
  }
  return exit_success;
}

}  // namespace clrecur::cli
