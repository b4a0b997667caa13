#include "surrogates/null_part.hpp"

#include <algorithm>
#include <cmath>

#include "surrogates/warp.hpp"

namespace clrecur::surrogate {
namespace {

using base::not_a_number;

// The rounded sum, and what rounding lost.
WideSum exact_sum(double a, double b) {
  const double sum = a + b;
  const double part_of_b = sum - a;
  return {sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

double origin_for(double observed) { return std::isnan(observed) ? 0 : observed; }

double rank_p(const Tally& tally, Alternative alternative) {
  const double greater = base::ratio(1 + tally.at_least, 1 + tally.defined);
  const double less = base::ratio(1 + tally.at_most, 1 + tally.defined);
  if (alternative == Alternative::two_sided) return std::min(1.0, 2 * std::min(greater, less));
  return alternative == Alternative::greater ? greater : less;
}

void find_moments(MeasureTest& test, const Tally& tally) {
  const auto count = static_cast<double>(tally.defined);
  const double shift = tally.sum.high / count;
  const bool all_agree = tally.least == tally.greatest;
  const double squares = all_agree ? 0 : std::max(0.0, tally.squares.high - shift * tally.sum.high);
  test.mean = all_agree ? tally.least : origin_for(test.value) + shift;
  test.deviation = std::sqrt(base::ratio(squares, count - 1));
  test.z = std::isnan(test.value) ? not_a_number : base::ratio(-shift, test.deviation);
}

}  // namespace

void WideSum::add(double term) {
  const WideSum sum = exact_sum(high, term);
  *this = exact_sum(sum.high, sum.low + low);
}

void Tally::add(double value, double observed) {
  if (std::isnan(value)) return;
  const double gap = value - origin_for(observed);
  add({1, value <= observed ? 1U : 0U, value >= observed ? 1U : 0U, value, value, {gap}, {gap * gap}});
}

void Tally::add(const Tally& other) {
  defined += other.defined;
  at_most += other.at_most;
  at_least += other.at_least;
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  for (const double term : {other.sum.high, other.sum.low}) sum.add(term);
  for (const double term : {other.squares.high, other.squares.low}) squares.add(term);
}

void NullPart::append(const NullPart& next) {
  shards::check_stored(next.first == first + count);
  count += next.count;
  for (std::size_t place = 0; place < tallies.size(); ++place) tallies[place].add(next.tallies[place]);
  kept.insert(kept.end(), next.kept.begin(), next.kept.end());
}

shards::Bytes to_bytes(const NullPart& part) {
  shards::Writer writer;
  writer.number(part.first).number(part.count).number(part.tallies.size());
  for (const Tally& tally : part.tallies) {
    writer.number(tally.defined).number(tally.at_most).number(tally.at_least);
    writer.real(tally.least).real(tally.greatest);
    writer.real(tally.sum.high).real(tally.sum.low).real(tally.squares.high).real(tally.squares.low);
  }
  for (const double value : part.kept) writer.real(value);
  return std::move(writer.bytes);
}

NullPart part_from(std::string_view bytes, std::size_t tallies) {
  shards::Reader reader(bytes);
  NullPart part{reader.number(), reader.number(), std::vector<Tally>(tallies)};
  shards::check_stored(reader.number() == tallies);
  for (Tally& tally : part.tallies) {
    tally = {reader.number(),
             reader.number(),
             reader.number(),
             reader.real(),
             reader.real(),
             {reader.real(), reader.real()},
             {reader.real(), reader.real()}};
  }
  const std::uint64_t kept = kept_surrogates(tallies);
  part.kept.resize(std::min(part.count, kept - std::min(kept, part.first)) * tallies);
  for (double& value : part.kept) value = reader.real();
  shards::check_stored(reader.at_end());
  return part;
}

std::size_t kept_surrogates(std::size_t tallies) {
  return std::clamp<std::size_t>((std::size_t{1} << 24) / tallies, 1000, 10'000);
}

MeasureTest untested(const Measure& measure, std::string_view reason) {
  MeasureTest test{measure};
  for (double* number : {&test.p, &test.z, &test.mean, &test.deviation, &test.low, &test.high,
                         &test.p_corrected, &test.low_corrected, &test.high_corrected})
    *number = not_a_number;
  if (test.undefined_reason.empty()) test.undefined_reason = reason;
  return test;
}

std::size_t significant_ranks(std::size_t count, double alpha, double sides) {
  std::size_t rank = 0;
  while (rank < count && sides * base::ratio(rank + 1, count + 1) <= alpha) ++rank;
  return rank;
}

Band band_of(std::span<const double> sorted, Alternative alternative, double alpha) {
  const std::size_t rank =
      significant_ranks(sorted.size(), alpha, alternative == Alternative::two_sided ? 2 : 1);
  return {rank == 0 || alternative == Alternative::greater ? -base::infinity : sorted[rank - 1],
          rank == 0 || alternative == Alternative::less ? base::infinity : sorted[sorted.size() - rank]};
}

MeasureTest test_of(const Measure& observed, const NullPart& all, std::size_t place,
                    const SignificanceSpec& spec) {
  const Tally& tally = all.tallies[place];
  const Alternative alternative = alternative_of(observed, spec);
  MeasureTest test = untested(observed);
  test.defined = tally.defined;
  test.null_values.reserve(all.kept.size() / all.tallies.size());
  for (std::size_t index = place; index < all.kept.size(); index += all.tallies.size())
    test.null_values.push_back(all.kept[index]);
  if (tally.defined == 0) return test;
  if (!std::isnan(test.value)) test.p = rank_p(tally, alternative);
  find_moments(test, tally);
  const Band band = band_of(sorted_present(test.null_values), alternative, spec.alpha);
  test.low = band.low;
  test.high = band.high;
  return test;
}

}  // namespace clrecur::surrogate
