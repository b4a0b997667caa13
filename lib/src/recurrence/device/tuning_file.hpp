#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "recurrence/device/tuning.hpp"
#include "runtime/stream.hpp"

// The tuning that `clrecur tune` has found for a device, in a JSON file beside the kernel cache.
namespace clrecur::recurrence {

/// A member of Tuning that is searched and stored.
struct Knob {
  std::string_view name;
  bool of_clusters = false;
  std::vector<std::size_t> values;          ///< all that it may take
  std::span<const std::string_view> words;  ///< that stand for its values; empty for numbers
  std::size_t (*get)(const Tuning&);
  void (*set)(Tuning&, std::size_t);

  [[nodiscard]] std::string text(const Tuning& tuning) const;
};

/// The most influential come first.
const std::vector<Knob>& tuning_knobs();

/// Empty if there is no cache folder.
std::filesystem::path tuning_path(const runtime::Stream& stream);

/// `tuning` with the knobs that a file's text sets. Throws InputError, which names the fault.
Tuning parse_tuning(std::string_view text, Tuning tuning);

/// The device's stored tuning, or else its default. A file that cannot be used gets a warning.
Tuning tuning_for(runtime::Stream& stream);

/// Throws FileError if store_tuning would have no place, or would replace the file of a later release.
void check_tuning_can_be_stored(const runtime::Stream& stream);

/// The stream's context uses it from now on, and so do those that are made later.
void store_tuning(runtime::Stream& stream, const Tuning& tuning);

}  // namespace clrecur::recurrence
