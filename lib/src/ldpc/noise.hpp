#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "ldpc/channel.hpp"
#include "random/mwc.hpp"

namespace clrecur::ldpc {

/// The standard normal numbers of any frame, from the generator that the spec names. Multiply-with-carry
/// begins anew at each point, and a frame is one call of the published scheme.
class HostNoise {
 public:
  HostNoise(const CodeData& code, const SweepSpec& spec)
      : spec_(spec), length_(static_cast<std::uint32_t>(padded_length(code))) {}

  /// Fills whole frames of padded length, from the frame `first` on.
  void fill(const Channel& channel, std::uint64_t first, std::span<float> normals) {
    const std::size_t frames = normals.size() / length_;
    std::vector<std::uint64_t> saved;
    if (spec_.noise == Noise::mwc_div) saved = saved_states(channel, first, frames);
    std::uint64_t sequential = 0;
    if (spec_.noise == Noise::host) {
      sequential = random::mwc_repeat(random::mwc_start(spec_.seed, channel.noise_stream(0)),
                                      random::mwc_jump(length_), first);
    }
    std::vector<std::uint32_t> words(length_);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      if (spec_.noise == Noise::host) {
        for (std::uint32_t& word : words) word = random::mwc_next(sequential);
      } else if (spec_.noise == Noise::mwc_div) {
        for (std::uint32_t bit = 0; bit < length_; ++bit) {
          words[bit] = random::bashkirov_word(saved[frame], static_cast<std::uint32_t>(spec_.div), bit);
        }
      } else {
        for (std::uint32_t bit = 0; bit < length_; bit += 4) {
          const random::Block quad =
              random::random_block(spec_.seed, channel.noise_stream(bit / 4), first + frame);
          std::copy(quad.begin(), quad.end(), &words[bit]);
        }
      }
      random::box_muller_in_place(words);
      std::memcpy(&normals[frame * length_], words.data(), length_ * sizeof(float));
    }
  }

  /// The saved state from which the published scheme makes each of these frames.
  std::vector<std::uint64_t> saved_states(const Channel& channel, std::uint64_t first, std::size_t count) {
    const auto after = [&](std::uint64_t saved) {
      return random::bashkirov_state(saved, static_cast<std::uint32_t>(spec_.div), length_ - 1);
    };
    if (point_ != channel.key || first < frame_) {
      point_ = channel.key;
      frame_ = 0;
      saved_ = random::mwc_start(spec_.seed, channel.noise_stream(0));
    }
    for (; frame_ < first; ++frame_) saved_ = after(saved_);
    std::vector<std::uint64_t> states(count, saved_);
    for (std::size_t index = 1; index < count; ++index) states[index] = after(states[index - 1]);
    return states;
  }

 private:
  const SweepSpec& spec_;
  std::uint32_t length_;

  /// The chain of saved states cannot jump, so it is followed from where it was last asked for.
  std::optional<std::int32_t> point_;
  std::uint64_t frame_ = 0;
  std::uint64_t saved_ = 0;
};

}  // namespace clrecur::ldpc
