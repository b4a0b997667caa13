#pragma once

#include "clrecur/ldpc.hpp"
#include "clrecur/schema/option.hpp"

namespace clrecur::schema {

inline constexpr auto decode_options = [](auto& spec, auto&& option) {
  option(spec.decoder, Option{"decoder", "the rule of the checks"});
  option(spec.schedule, Option{"schedule", "the order of the checks"});
  option(spec.iterations, Option{"iterations", "the most for a frame"});
  option(spec.early_stop, Option{"early_stop", "end a frame when it meets all checks"});
  option(spec.factor, Option{.name = "factor",
                             .help = "multiplies the messages of normalized-min-sum",
                             .needs = {"decoder", "normalized-min-sum"}});
  option(spec.offset, Option{.name = "offset",
                             .help = "is taken from the magnitudes of the messages of offset-min-sum",
                             .needs = {"decoder", "offset-min-sum"}});
  option(spec.message_bits,
         Option{"message_bits", "round the LLRs and the messages of min-sum to this many bits"});
  option(spec.message_step,
         Option{"message_step", "the LLR of one step of those (default: they reach 16, or under 6 bits 8)"});
};

/// Of ldpc::SweepSpec, but for its points and `decoding`.
inline constexpr auto link_options = [](auto& spec, auto&& option) {
  option(spec.frame_errors, Option{"frame_errors", "end a point at this many wrong frames"});
  option(spec.max_frames, Option{"max_frames", "or at this many frames"});
  option(spec.seed, Option{"seed", "of the source and the noise"});
  option(spec.all_zero, Option{"all_zero", "send the all-zero word, and skip the encoder"});
  option(spec.counted, Option{"counted", "the bits among which errors are counted"});
  option(spec.noise, Option{"noise", "the generator of the noise"});
  option(spec.div,
         Option{.name = "div", .help = "values from each stream of mwc-div", .needs = {"noise", "mwc-div"}});
  option(spec.batch, Option{"batch", "the most frames in a launch; it changes no count", unreported});
  option(spec.channel,
         Option{"channel", "Gaussian noise, the same with fading, flipped bits or erased bits"});
  option(spec.modulation, Option{"modulation", "how bits become symbols"});
  option(spec.demapper, Option{"demapper", "how symbols become LLRs"});
  option(spec.fading_block, Option{.name = "fading_block",
                                   .help = "the symbols that fade together; 0 is the whole frame",
                                   .needs = {"channel", "rayleigh"}});
  option(spec.interleave,
         Option{"interleave", "write the bits into a row for each bit of a symbol, and send the columns"});
};

inline constexpr auto table_options = [](auto& sizes, auto&& option) {
  option(sizes.length, Option{"length", "the bits that are sent, for a table of 5G or DVB-S2"});
  option(sizes.dimension, Option{"dimension", "the information bits, for a table of 5G"});
  option(sizes.lifting, Option{"lifting", "the size Z of the blocks, for a bare QC table"});
};

inline constexpr auto point_fields = [](auto& point, auto&& field) {
  field(point.ebn0_db, Option{"ebn0_db"});
  field(point.frames, Option{"frames"});
  field(point.frame_errors, Option{"frame_errors"});
  field(point.bit_errors, Option{"bit_errors"});
  field(point.undetected_errors, Option{"undetected_errors"});
  field(point.ber, Option{"ber"});
  field(point.ber_low, Option{"ber_low"});
  field(point.ber_high, Option{"ber_high"});
  field(point.fer, Option{"fer"});
  field(point.fer_low, Option{"fer_low"});
  field(point.fer_high, Option{"fer_high"});
  field(point.mean_iterations, Option{"mean_iterations"});
  field(point.seconds, Option{"seconds"});
  field(point.bits_per_second, Option{"bits_per_second"});
  field(point.esn0_db, Option{"esn0_db"});
  field(point.probability, Option{"probability"});
  field(point.complete, Option{"complete", "", unreported});
};

CLRECUR_API Record record_of(const ldpc::Code& code);
CLRECUR_API Record record_of(const ldpc::SweepSpec& spec);
/// `code` is the code's record, with whatever the caller knows besides.
CLRECUR_API Record record_of(const ldpc::SweepResult& result, Record code, const ldpc::SweepSpec& spec);

}  // namespace clrecur::schema
