#include "clrecur/spool.hpp"

#include <doctest/doctest.h>

#include <random>

namespace clrecur::test {
namespace {

TEST_CASE("a spool gives its entries back, wherever they have waited") {
  std::mt19937 random(1);
  for (const std::size_t memory : {0UL, 100UL, 100'000UL}) {
    Spool spool(memory);
    std::vector<std::string> added;
    for (int round = 0; round < 3; ++round) {
      for (int k = 0; k < 50; ++k)
        spool.add(added.emplace_back(random() % 40, static_cast<char>(random() % 4)));
      std::vector<std::string> read;
      spool.for_each([&](std::string_view entry) { read.emplace_back(entry); });
      CHECK(read == added);
    }
  }
}

}  // namespace
}  // namespace clrecur::test
