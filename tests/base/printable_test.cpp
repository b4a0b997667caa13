#include "clrecur/printable.hpp"

#include <doctest/doctest.h>

namespace clrecur::test {
namespace {

TEST_CASE("printable text has nothing that a terminal obeys, and keeps the rest") {
  CHECK_EQ(printable("a\x1b[2J\a\x7f\n"), "a?[2J???");
  CHECK_EQ(printable("\n\r\t", "\n"), "\n??");
  CHECK_EQ(printable("\xc2\x9b|\x9b|\xe2\x80\xa8"), "?|?|?");
  // The second byte of the first letter is a control character on its own.
  CHECK_EQ(printable("\xc3\x9b \xe6\x97\xa5 caf\xe9"), "\xc3\x9b \xe6\x97\xa5 caf\xe9");
  CHECK_EQ(printable("\xe9\x1b\xe9\xc3\x9b\xe2\x9b"), "\xe9?\xe9\xc3\x9b\xe2?");
}

}  // namespace
}  // namespace clrecur::test
