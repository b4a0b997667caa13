#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/export.h"
#include "clrecur/series.hpp"

// Binary LDPC codes, their decoders and their error rates. docs/ldpc.md defines every term.
// Every device, and the host, gives the same bits and counts.
namespace clrecur::ldpc {

struct CodeData;

/// The sizes that a standard's table leaves open.
struct TableSizes {
  /// The bits that are sent. A table of DVB-S2 implies it, and 5G needs it.
  std::optional<std::size_t> length;
  /// The information bits of a 5G code.
  std::optional<std::size_t> dimension;
  /// The size of the blocks of a bare QC table, unless `length` tells.
  std::optional<std::size_t> lifting;
};

/// A parity-check matrix with its encoder. Bits and checks count from 0. Copies are cheap.
class CLRECUR_API Code {
 public:
  /// `checks` lists the bits of each check, and `punctured` the bits that are not sent. Checks may depend on
  /// each other. Throws InputError if an index is repeated or out of range, or if no bit is left free.
  Code(std::size_t length, const std::vector<std::vector<std::uint32_t>>& checks,
       const std::vector<std::uint32_t>& punctured = {});

  /// An alist or a QC file, a bare QC table, an address table of DVB-S2 or a base graph of 5G NR. An
  /// InputError names the line at fault. "-" is standard input.
  static Code read(const std::filesystem::path& path, const TableSizes& sizes = {});

  /// A random code without 4-cycles, whose `length - dimension` checks differ in weight by 1 at most.
  /// An even `column_weight` makes a check redundant, and so the dimension larger. Throws OptionError if
  /// there is no such code, or none is found.
  static Code regular(std::size_t length, std::size_t dimension, std::uint64_t seed = 0,
                      std::size_t column_weight = 3);

  /// The same code, of which these bits are sent in this order. A bit may be sent several times.
  [[nodiscard]] Code with_sent(const std::vector<std::uint32_t>& bits) const;
  /// The same code, of which these bits are not sent either.
  [[nodiscard]] Code puncture(const std::vector<std::uint32_t>& bits) const;
  /// The code that is left if these information bits are always 0. They leave it, and the later bits move up.
  [[nodiscard]] Code shorten(const std::vector<std::uint32_t>& bits) const;

  /// Bits in a codeword, punctured ones included.
  [[nodiscard]] std::size_t length() const;
  /// Information bits in a codeword: the length less the matrix's rank.
  [[nodiscard]] std::size_t dimension() const;
  [[nodiscard]] std::size_t checks() const;
  /// Information bits for each bit that is sent.
  [[nodiscard]] double rate() const;

  /// These three are in rising order.
  [[nodiscard]] std::span<const std::uint32_t> check(std::size_t index) const;
  [[nodiscard]] std::span<const std::uint32_t> punctured() const;
  /// Where the information stands in a codeword: at its start, wherever the matrix allows that.
  [[nodiscard]] std::span<const std::uint32_t> information_bits() const;

  /// The bits of a codeword in the order in which they are sent.
  [[nodiscard]] std::span<const std::uint32_t> sent() const;

  /// `length` bits for each `dimension` bits of `information`. Every bit is a byte that is 0 or 1.
  [[nodiscard]] std::vector<std::uint8_t> encode(std::span<const std::uint8_t> information) const;

  /// Throws InputError for a code with punctured or repeated bits, which the format cannot describe.
  void write_alist(const std::filesystem::path& path) const;

 private:
  friend struct CodeData;
  explicit Code(std::shared_ptr<const CodeData> data);

  std::shared_ptr<const CodeData> data_;
};

/// The rule by which a check computes its messages.
enum class Decoder { sum_product, min_sum, normalized_min_sum, offset_min_sum };
/// `first_fit` is layered too: each check joins the first layer that has none of its bits.
enum class Schedule { flooding, layered, first_fit };
/// The bits among which errors are counted, for both error rates.
enum class Counted { information, code };
/// `mwc_div` is the parallel multiply-with-carry scheme of Bashkirov et al. `host` is one sequential
/// multiply-with-carry generator on the host, whose noise is uploaded.
enum class Noise { philox, mwc_div, host };
/// Gaussian noise, the same after Rayleigh fading, the binary symmetric channel and the erasure channel.
enum class ChannelKind { awgn, rayleigh, bsc, bec };
/// With the Gray mapping of 5G.
enum class Modulation { bpsk, qpsk, qam16, qam64, qam256 };
enum class Demapper { exact, max_log };
/// What the points of a sweep are given as. Their names are those of a Point's members.
enum class Axis { ebn0_db, esn0_db, probability };

/// For to_name and from_name of names.hpp.
CLRECUR_API std::span<const std::string_view> value_names(Decoder);
CLRECUR_API std::span<const std::string_view> value_names(Schedule);
CLRECUR_API std::span<const std::string_view> value_names(Counted);
CLRECUR_API std::span<const std::string_view> value_names(Noise);
CLRECUR_API std::span<const std::string_view> value_names(ChannelKind);
CLRECUR_API std::span<const std::string_view> value_names(Modulation);
CLRECUR_API std::span<const std::string_view> value_names(Demapper);
CLRECUR_API std::span<const std::string_view> value_names(Axis);

struct DecodeSpec {
  Decoder decoder = Decoder::sum_product;
  Schedule schedule = Schedule::flooding;
  std::size_t iterations = 10;
  /// Whether a frame is done as soon as it meets all checks.
  bool early_stop = true;
  /// Multiplies the messages of `normalized_min_sum`.
  double factor = 0.75;
  /// Is taken from the magnitudes of the messages of `offset_min_sum`.
  double offset = 0.5;
  /// Rounds a min-sum decoder's inputs and messages to this many bits, as hardware does.
  std::optional<std::size_t> message_bits;
  /// The LLR of one step of those. Unset: they reach about 16, or with under 6 bits about 8.
  std::optional<double> message_step;
};

struct SweepSpec {
  /// The points. A point's noise follows from its value, so it is the same in every sweep that has it.
  std::vector<double> ebn0_db;
  DecodeSpec decoding;
  /// A point ends with the frame that reaches either count.
  std::uint64_t frame_errors = 100;
  std::uint64_t max_frames = 1'000'000;
  std::uint64_t seed = 0;
  /// Sends the all-zero word instead of encoding random bits.
  bool all_zero = false;
  Counted counted = Counted::information;
  Noise noise = Noise::philox;
  /// The values that each stream of `mwc_div` makes.
  std::size_t div = 2;
  /// The most frames in one launch. It changes no count.
  std::optional<std::size_t> batch;

  ChannelKind channel = ChannelKind::awgn;
  Modulation modulation = Modulation::bpsk;
  Demapper demapper = Demapper::exact;
  /// The symbols that fade together. 0: the whole frame.
  std::size_t fading_block = 1;
  /// Writes the bits into as many rows as a symbol has bits, and sends the columns.
  bool interleave = false;
  /// The points, instead of `ebn0_db`: as Es/N0, or for `bsc` and `bec` as the chance that a bit is hit.
  std::vector<double> esn0_db;
  std::vector<double> probability;

  [[nodiscard]] Axis axis() const {
    if (channel == ChannelKind::bsc || channel == ChannelKind::bec) return Axis::probability;
    return esn0_db.empty() ? Axis::ebn0_db : Axis::esn0_db;
  }
};

/// Throw OptionError if an option is out of range. decode and simulate call these first.
CLRECUR_API void validate(const DecodeSpec& spec);
CLRECUR_API void validate(const SweepSpec& spec);
CLRECUR_API void validate(const Code& code, const SweepSpec& spec);

struct DecodeResult {
  /// `length` values for each frame.
  std::vector<std::uint8_t> bits;
  std::vector<float> llrs;
  /// One value for each frame.
  std::vector<std::uint32_t> iterations;
  std::vector<std::uint8_t> converged;  ///< 1 if the frame meets all checks
  Timings seconds;
  /// Where the call ran, and why.
  std::shared_ptr<const Placement> placement;
};

/// `llrs` holds ln(P(0) / P(1)) for the bits of one frame after another. A frame has those of the bits that
/// are sent if that is the series' number of channels, and else `length`. An infinity marks a known bit, and
/// any other value can be overruled. NaN throws InputError.
CLRECUR_API DecodeResult decode(const Context& context, const Code& code, const Series& llrs,
                                const DecodeSpec& spec = {});

/// The intervals hold the true rates with 95% confidence. Rates are NaN before the first frame.
struct Point {
  double ebn0_db = 0;
  std::uint64_t frames = 0;
  std::uint64_t frame_errors = 0;
  std::uint64_t bit_errors = 0;
  /// Frame errors in which the decoder found another codeword.
  std::uint64_t undetected_errors = 0;
  double ber = 0;
  double ber_low = 0;
  double ber_high = 0;
  double fer = 0;
  double fer_low = 0;
  double fer_high = 0;
  double mean_iterations = 0;
  /// By the clock, without building kernels, and with the runs that this one resumes.
  double seconds = 0;
  /// Code bits that were sent, for each of those seconds.
  double bits_per_second = 0;
  /// Whether the point has reached `frame_errors` or `max_frames`.
  bool complete = false;
  /// Like `ebn0_db`, these are NaN where the channel has none.
  double esn0_db = 0;
  double probability = 0;
  Axis axis = Axis::ebn0_db;

  /// Its place on its axis.
  [[nodiscard]] double level() const {
    return axis == Axis::ebn0_db ? ebn0_db : axis == Axis::esn0_db ? esn0_db : probability;
  }
};

struct SweepResult {
  /// In the order of the spec's.
  std::vector<Point> points;
  Timings seconds;
  /// Where the call ran, and why.
  std::shared_ptr<const Placement> placement;
};

/// Runs on the calling thread whenever a point's counts have grown, the last time with `complete` set.
using PointCallback = std::function<void(const Point&)>;

/// Measures error rates. On a context with a checkpoint, a sweep that was
/// interrupted resumes.
CLRECUR_API SweepResult simulate(const Context& context, const Code& code, const SweepSpec& spec,
                                 const PointCallback& on_point = {});

/// Where a curve falls to a bit error rate.
struct Crossing {
  double ebn0_db = 0;
  /// Half the width of its 95% interval, from those of the two points.
  double margin_db = 0;
  bool extrapolated = false;
};

/// On the straight line in log(BER) through the neighbouring points, or through the last two with errors if
/// they end less than a decade above `ber`.
CLRECUR_API std::optional<Crossing> find_crossing(std::vector<Point> points, double ber);

}  // namespace clrecur::ldpc
