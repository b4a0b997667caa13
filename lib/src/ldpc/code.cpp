#include "ldpc/code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/arithmetic.hpp"

namespace clrecur::ldpc {
namespace {

/// `owner` names the list in errors.
std::vector<std::uint32_t> sorted_bits(std::vector<std::uint32_t> bits, std::size_t length,
                                       const std::string& owner) {
  std::sort(bits.begin(), bits.end());
  if (!bits.empty() && bits.back() >= length) {
    throw InputError(
        fmt::format("{} holds bit {}, but the bits are 0 to {}", owner, bits.back(), length - 1));
  }
  const auto repeated = std::adjacent_find(bits.begin(), bits.end());
  if (repeated != bits.end()) throw InputError(fmt::format("{} holds bit {} twice", owner, *repeated));
  return bits;
}

void require_light_rows(const Matrix& matrix, std::string_view row_name) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    if (matrix.row(row).size() > max_weight) {
      throw InputError(fmt::format("{} {} has the weight {}, and the limit is {}", row_name, row,
                                   matrix.row(row).size(), max_weight));
    }
  }
}

}  // namespace

Code::Code(std::size_t length, const std::vector<std::vector<std::uint32_t>>& checks,
           const std::vector<std::uint32_t>& punctured) {
  if (length < 2 || length > max_length) {
    throw InputError(fmt::format("a code must have from 2 to {} bits, not {}", max_length, length));
  }
  if (checks.empty() || checks.size() > max_checks) {
    throw InputError(fmt::format("a code must have from 1 to {} checks, not {}", max_checks, checks.size()));
  }
  auto data = std::make_shared<CodeData>();
  data->matrix.columns = length;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    data->matrix.add_row(sorted_bits(checks[index], length, fmt::format("check {}", index)));
  }
  if (data->matrix.ones.empty()) throw InputError("no check holds a bit");
  require_light_rows(data->matrix, "check");
  require_light_rows(data->matrix.transposed(), "bit");
  data->punctured = sorted_bits(punctured, length, "punctured");
  for (std::uint32_t bit = 0; bit < length; ++bit) {
    if (!std::binary_search(data->punctured.begin(), data->punctured.end(), bit)) data->sent.push_back(bit);
  }
  if (data->sent.empty()) throw InputError("every bit is punctured");
  data->encoder = make_encoder(data->matrix);
  if (data->encoder.information_bits.empty()) {
    throw InputError(fmt::format("the {} checks leave none of the {} bits free; is the matrix transposed?",
                                 checks.size(), length));
  }
  data_ = std::move(data);
}

Code::Code(std::shared_ptr<const CodeData> data) : data_(std::move(data)) {}

Code Code::with_sent(const std::vector<std::uint32_t>& bits) const {
  if (bits.empty()) throw InputError("every bit is punctured");
  if (bits.size() > max_sent)
    throw InputError(fmt::format("a code may send {} bits at most, not {}", max_sent, bits.size()));
  sorted_bits({*std::max_element(bits.begin(), bits.end())}, length(), "sent");
  auto data = std::make_shared<CodeData>(*data_);
  data->sent = bits;
  data->punctured.clear();
  const Matrix places = places_of(bits, length());
  require_light_rows(places, "among those that are sent, bit");
  for (std::uint32_t bit = 0; bit < length(); ++bit) {
    if (places.row(bit).empty()) data->punctured.push_back(bit);
  }
  return Code(std::move(data));
}

Code Code::puncture(const std::vector<std::uint32_t>& bits) const {
  const std::vector<std::uint32_t> unsent = sorted_bits(bits, length(), "the list to puncture");
  std::vector<std::uint32_t> left = data_->sent;
  std::erase_if(left,
                [&](std::uint32_t bit) { return std::binary_search(unsent.begin(), unsent.end(), bit); });
  return with_sent(left);
}

Code Code::shorten(const std::vector<std::uint32_t>& bits) const {
  const std::vector<std::uint32_t> zeros = sorted_bits(bits, length(), "the list to shorten");
  for (const std::uint32_t bit : zeros) {
    if (!std::binary_search(information_bits().begin(), information_bits().end(), bit))
      throw InputError(fmt::format("bit {} is no information bit, so it cannot be shortened", bit));
  }
  if (zeros.size() == dimension()) throw InputError("every information bit is shortened");
  const auto moved_up = [&](std::span<const std::uint32_t> old_bits) {
    std::vector<std::uint32_t> left;
    for (const std::uint32_t bit : old_bits) {
      const auto next = std::lower_bound(zeros.begin(), zeros.end(), bit);
      if (next == zeros.end() || *next != bit)
        left.push_back(bit - static_cast<std::uint32_t>(next - zeros.begin()));
    }
    return left;
  };
  std::vector<std::vector<std::uint32_t>> rows(checks());
  for (std::size_t index = 0; index < rows.size(); ++index) rows[index] = moved_up(check(index));
  return Code(length() - zeros.size(), rows).with_sent(moved_up(sent()));
}

std::span<const std::uint32_t> Code::sent() const { return data_->sent; }

std::size_t Code::length() const { return data_->matrix.columns; }

std::size_t Code::dimension() const { return data_->encoder.information_bits.size(); }

std::size_t Code::checks() const { return data_->matrix.rows(); }

double Code::rate() const { return base::ratio(dimension(), data_->sent.size()); }

std::span<const std::uint32_t> Code::check(std::size_t index) const {
  if (index >= checks()) {
    throw InputError(fmt::format("there is no check {}: the checks are 0 to {}", index, checks() - 1));
  }
  return data_->matrix.row(index);
}

std::span<const std::uint32_t> Code::punctured() const { return data_->punctured; }

std::span<const std::uint32_t> Code::information_bits() const { return data_->encoder.information_bits; }

std::vector<std::uint8_t> Code::encode(std::span<const std::uint8_t> information) const {
  if (information.size() % dimension() != 0) {
    throw InputError(fmt::format("{} bits do not divide into frames of {} information bits",
                                 information.size(), dimension()));
  }
  std::vector<std::uint8_t> words;
  words.reserve(information.size() / dimension() * length());
  std::vector<std::uint8_t> slots(data_->encoder.slots());
  for (std::size_t index = 0; index < information.size();) {
    for (const std::uint32_t bit : information_bits()) {
      if (information[index] > 1) {
        throw InputError(fmt::format("information bit {} is {}, not 0 or 1", index, information[index]));
      }
      slots[bit] = information[index++];
    }
    data_->encoder.run(slots);
    words.insert(words.end(), slots.data(), slots.data() + length());
  }
  return words;
}

}  // namespace clrecur::ldpc
