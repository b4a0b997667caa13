#include <doctest/doctest.h>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "diagnostics/checks.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

using Values = std::vector<double>;

std::string failure_of(Values (*answer)(const Context&), double tolerance = 0) {
  return diagnostics::run_check({"invented", answer, tolerance}, device()).failure;
}

TEST_CASE("a check fails where the device differs from the host, or throws") {
  const auto slightly_off = [](const Context& context) { return Values{100, context.is_host() ? 2 : 2.5}; };
  CHECK_EQ(failure_of(slightly_off), "value 1 is 2.5, but 2 on the host");
  CHECK_EQ(failure_of(slightly_off, 0.01), "");
  CHECK_EQ(failure_of(
               [](const Context& context) { return Values{context.is_host() ? 1 : base::not_a_number}; }, 1),
           "value 0 is nan, but 1 on the host");
  CHECK_EQ(failure_of([](const Context& context) { return Values(context.is_host() ? 3 : 2); }),
           "2 values, but 3 on the host");
  CHECK_EQ(failure_of([](const Context& context) {
             return context.is_host() ? Values{} : throw DeviceError("lost");
           }),
           "lost");
}

TEST_CASE("a check with a twin expects the twin's answer") {
  const diagnostics::Check check{"invented", [](const Context&) { return Values{1}; }, 0,
                                 [] { return Values{2}; }};
  CHECK_EQ(diagnostics::run_check(check, device()).failure, "value 0 is 1, but 2 on the host");
}

TEST_CASE("every check has an answer that can differ") {
  for (const diagnostics::Check& check : diagnostics::all_checks()) {
    const Values answer = check.answer(host());
    CHECK_MESSAGE(answer != Values(answer.size()), std::string(check.name));
  }
}

}  // namespace
}  // namespace clrecur::test
