#include "dispatch/shards/bytes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::shards {
namespace {

std::uint64_t word_of(std::string_view bytes) {
  std::uint64_t word = 0;
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    word |= std::uint64_t{static_cast<unsigned char>(bytes[place])} << 8 * place;
  }
  return word;
}

}  // namespace

Writer& Writer::number(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
  return *this;
}

Writer& Writer::word(std::uint64_t value) {
  for (int scope = 0; scope < 64; scope += 8) bytes.push_back(static_cast<char>(value >> scope));
  return *this;
}

Writer& Writer::real(double value) { return word(std::bit_cast<std::uint64_t>(value)); }

Writer& Writer::text(std::string_view value) {
  number(value.size()).bytes.append(value);
  return *this;
}

std::string_view Reader::take(std::uint64_t size) {
  check_stored(size <= rest_.size());
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint64_t Reader::number() {
  std::uint64_t value = 0;
  for (int scope = 0;; scope += 7) {
    check_stored(scope < 64);
    const auto byte = static_cast<unsigned char>(take(1).front());
    value |= std::uint64_t{byte & 0x7fU} << scope;
    if (byte < 0x80) return value;
  }
}

std::uint64_t Reader::word() { return word_of(take(8)); }

double Reader::real() { return std::bit_cast<double>(word()); }

std::string_view Reader::text() { return take(number()); }

std::size_t Reader::count() {
  const std::uint64_t entries = number();
  check_stored(entries <= rest_.size());
  return entries;
}

// Each step is one-to-one in the state and in the value, so a change of one value always shows.
Fingerprint& Fingerprint::number(std::uint64_t value) {
  state_ = ((state_ ^ value) + 1) * 0x9e3779b97f4a7c15;
  state_ = (state_ ^ state_ >> 32) * 0xbf58476d1ce4e5b9;
  state_ ^= state_ >> 29;
  return *this;
}

Fingerprint& Fingerprint::real(double value) {
  return number(std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value));
}

// Four hashes side by side keep the multiplier busy.
Fingerprint& Fingerprint::reals(std::span<const double> values) {
  number(values.size());
  Fingerprint lanes[4];
  for (std::size_t place = 0; place < values.size(); ++place) lanes[place % 4].real(values[place]);
  for (const Fingerprint& lane : lanes) number(lane.value());
  return *this;
}

Fingerprint& Fingerprint::text(std::string_view value) {
  number(value.size());
  for (std::size_t first = 0; first < value.size(); first += 8) number(word_of(value.substr(first, 8)));
  return *this;
}

void check_stored(bool holds) {
  if (!holds) throw CheckpointError("the stored results are damaged");
}

}  // namespace clrecur::shards
