#include "surrogates/twins.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "random/draws.hpp"
#include "recurrence/analysis.hpp"

namespace clrecur::surrogate {
namespace {

// 128 bits of Philox for each word that is not empty, added up. Zeros stand for an empty row.
random::Block fingerprint_of(std::span<const std::uint8_t> row) {
  random::Block sum{};
  for (std::size_t byte = 0; byte < row.size(); byte += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &row[byte], std::min<std::size_t>(8, row.size() - byte));
    if (word == 0) continue;
    const random::Block term = random::random_block(0, byte, word);
    for (std::size_t part = 0; part < sum.size(); ++part) sum[part] += term[part];
  }
  return sum;
}

std::vector<random::Block> row_fingerprints(runtime::Stream& stream, const Original& original) {
  RqaSpec spec = *original.spec.twins;
  spec.theiler = 0;
  spec.network = false;
  spec.ties = Ties::include;  // noise would tell equal vectors apart
  spec.precision = Precision::exact;
  const RqaInput input(original.series);
  recurrence::check_input(input, spec);
  recurrence::Analysis analysis(stream, {&input, 1}, spec);
  const recurrence::Plot plot = analysis.resolve(analysis.tasks(), spec).plots.front();
  std::vector<random::Block> fingerprints(plot.task.rows);
  analysis.engine().bit_rows(
      plot, 0, {0, plot.task.rows, 0, plot.task.columns},
      [&](std::size_t i, std::span<const std::uint8_t> row) { fingerprints[i] = fingerprint_of(row); });
  return fingerprints;
}

}  // namespace

Twins::Twins(runtime::Stream& stream, const Original& original)
    : families(original.length), members(original.length) {
  const std::vector<random::Block> fingerprints = row_fingerprints(stream, original);
  vectors = static_cast<std::uint32_t>(fingerprints.size());
  std::iota(members.begin(), members.end(), 0);
  std::stable_sort(members.begin(), members.begin() + vectors,
                   [&](std::uint32_t a, std::uint32_t b) { return fingerprints[a] < fingerprints[b]; });
  const auto are_twins = [&](std::uint32_t a, std::uint32_t b) {
    return b < vectors && fingerprints[a] == fingerprints[b] && fingerprints[a] != random::Block{};
  };
  bool found = false;
  for (std::uint32_t first = 0, end = 1; first < members.size(); first = end++) {
    while (end < members.size() && are_twins(members[first], members[end])) ++end;
    for (std::uint32_t place = first; place < end; ++place) families[members[place]] = {first, end - first};
    found = found || end - first > 1;
  }
  if (found) return;
  stream.log(
      LogLevel::warning,
      "no two vectors are twins, so twin surrogates are only shifted pieces of the series: try a larger "
      "neighbourhood or a smaller dim");
}

}  // namespace clrecur::surrogate
