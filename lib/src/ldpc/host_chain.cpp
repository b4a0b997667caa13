#include <algorithm>
#include <chrono>

#include "ldpc/noise.hpp"
#include "ldpc/simulator.hpp"
#include "ldpc/symbols.hpp"
#include "random/draws.hpp"

namespace clrecur::ldpc {
namespace {

class HostChain final : public Chain {
 public:
  HostChain(const CodeData& code, const SweepSpec& spec)
      : code_(code),
        spec_(spec),
        roles_(bit_roles(code, spec.counted)),
        decoder_(code, spec.decoding),
        noise_(code, spec),
        sent_(code.encoder.slots()),
        received_(padded_length(code)),
        llrs_(code.matrix.columns) {
    if (!is_plain_link(code, spec)) modem_.emplace(code, spec);
  }

  Counts step(const Channel& channel, FrameRange range) override {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    const std::uint64_t count = std::min<std::uint64_t>(range.count, spec_.batch.value_or(range.count));
    Counts counts;
    do {
      counts.add(simulate_frame(channel, range.first + counts.frames));
    } while (counts.frames < count && counts.frame_errors < range.error_limit &&
             std::chrono::steady_clock::now() < end);
    return counts;
  }

 private:
  void encode_frame(const Channel& channel, std::uint64_t frame) {
    const std::vector<std::uint32_t>& places = code_.encoder.information_bits;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const std::uint32_t word = random::random_word(spec_.seed, channel.source_stream(index), frame / 32);
      sent_[places[index]] = word >> frame % 32 & 1;
    }
    code_.encoder.run(sent_);
  }

  Outcome simulate_frame(const Channel& channel, std::uint64_t frame) {
    if (!spec_.all_zero) encode_frame(channel, frame);
    modem_ ? modem_->receive(channel, frame, sent_, received_) : noise_.fill(channel, frame, received_);
    const Quantiser quantiser(spec_.decoding);
    for (std::size_t bit = 0; bit < llrs_.size(); ++bit) {
      const float units = modem_ ? received_[bit] : channel.receive(sent_[bit] != 0, received_[bit]);
      llrs_[bit] = (roles_[bit] & transmitted_role) != 0 ? quantiser.from_units(units) : 0;
    }
    Outcome outcome = decoder_.decode(llrs_);
    for (std::size_t bit = 0; bit < llrs_.size(); ++bit) {
      const bool right = sent_[bit] != 0 ? llrs_[bit] < 0 : llrs_[bit] > 0;
      if (!right && (roles_[bit] & counted_role) != 0) ++outcome.bit_errors;
    }
    return outcome;
  }

  const CodeData& code_;
  const SweepSpec& spec_;
  std::vector<std::uint8_t> roles_;
  HostDecoder decoder_;
  HostNoise noise_;
  std::vector<std::uint8_t> sent_;
  std::optional<Modem> modem_;
  std::vector<float> received_;  // the modem's LLRs, or else normal numbers
  std::vector<Llr> llrs_;
};

}  // namespace

std::unique_ptr<Chain> make_host_chain(const CodeData& code, const SweepSpec& spec) {
  return std::make_unique<HostChain>(code, spec);
}

}  // namespace clrecur::ldpc
