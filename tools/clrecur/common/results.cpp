#include "common/results.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clrecur::cli {

void Failures::reading(const std::string& file, Console& console, const std::function<void()>& read) {
  const auto keep = [&](const Error& error) {
    console.error(all_.emplace_back(Failure{file, std::nullopt, console.spelled(error.message())}).message);
  };
  try {
    read();
  } catch (const InputError& error) {
    keep(error);
  } catch (const FileError& error) {
    keep(error);
  }
}

void Failures::add(const Source& source, const Error& error, Console& console) {
  all_.push_back({source.file, source.column(), console.spelled(source.label() + ": " + error.message())});
  console.error(all_.back().message);
}

Field Failures::field() const {
  return {"errors", list_of(all_, [](const Failure& failure) {
            return Record{{"file", failure.file}, {"column", failure.column}, {"error", failure.message}};
          })};
}

void CautionTally::add(std::span<const Caution> cautions) {
  for (const Caution& caution : cautions) {
    if (counts_[caution.kind]++ == 0) firsts_.push_back(caution);
  }
}

void CautionTally::tell(std::size_t results, Console& console) {
  for (auto& [kind, message] : firsts_) {
    if (results > 1)
      message = message + fmt::format(" ({} of {} results)", std::min(counts_[kind], results), results);
  }
  console.caution(firsts_);
}

void add_seconds(Timings& total, const Timings& more) {
  total.compile += more.compile;
  total.transfer += more.transfer;
  total.kernel += more.kernel;
  total.compute += more.compute;
}

}  // namespace clrecur::cli
