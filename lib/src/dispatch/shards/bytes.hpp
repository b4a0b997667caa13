#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clrecur/message.hpp"

// Results, messages and files are bytes that mean the same on every machine.
namespace clrecur::shards {

using Bytes = std::string;

class Writer {
 public:
  /// Seven bits to a byte, the lowest first.
  Writer& number(std::uint64_t value);
  /// Eight bytes, the lowest first.
  Writer& word(std::uint64_t value);
  Writer& real(double value);
  /// With its length.
  Writer& text(std::string_view value);

  Bytes bytes;
};

/// Takes what a Writer wrote, in the same order. Throws CheckpointError where the bytes end too soon.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number();
  std::uint64_t word();
  double real();
  std::string_view text();
  /// A number of entries that follow, each of at least one byte.
  std::size_t count();

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(std::uint64_t size);

  std::string_view rest_;
};

/// A 64-bit hash that tells apart honest inputs; it is no defence against forged ones. It is part of the
/// stored format, and must never change.
class Fingerprint {
 public:
  Fingerprint& number(std::uint64_t value);
  /// All NaNs are alike.
  Fingerprint& real(double value);
  Fingerprint& reals(std::span<const double> values);
  Fingerprint& text(std::string_view value);

  [[nodiscard]] std::uint64_t value() const { return state_; }

  /// Is added to the error about a checkpoint of another job. It is no part of the hash.
  Message advice;
  /// Names a rule that changes the results of some data only. A Run adds it to the hash, unless its store
  /// holds the job without it.
  std::string revision;
  /// The value under which a store may hold the same job, from a call that did not name a default.
  std::optional<std::uint64_t> alias;
  /// Asks those who describe the job for that value.
  bool omits_defaults = false;

 private:
  std::uint64_t state_ = 0;
};

/// Throws CheckpointError unless a stored result has the shape that its job gives it.
void check_stored(bool holds);

}  // namespace clrecur::shards
