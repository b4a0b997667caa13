#include "clrecur/io/write.hpp"
#include "support.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {

TEST_CASE("a cross plot is exported with i along the first series") {
  const std::vector<double> first{0, 1, 5};
  const std::vector<double> second{5, 0, 9, 0};
  const RqaInput input = cross(first, second);
  RecurrencePlot plot(host(), input, {.threshold = 0.5});
  const ScratchFolder folder;
  const auto path = folder / "matrix";

  io::write_matrix(plot, path, {.format = io::MatrixFormat::csv});
  CHECK(file_bytes(path) == "i,j\n0,1\n0,3\n2,0\n");
  io::write_matrix(plot, path, {.format = io::MatrixFormat::distances, .region = Region{1, 2, 1, 2}});
  CHECK(outcome(file_bytes(path), {.column = "1,2"}) == "1 8 5 4");
  io::write_matrix(plot, path, {.format = io::MatrixFormat::pbm});
  const std::string bitmap("P4\n4 3\n\x50\0\x80", 10);
  CHECK(file_bytes(path) == bitmap);

  CHECK_THROWS_AS(io::write_matrix(plot, path, {.region = Region{2, 2, 0, 1}}), InputError);
  CHECK_THROWS_AS(io::write_matrix(plot, path, {.format = io::MatrixFormat::csv, .max_bytes = 9}),
                  InputError);
  CHECK(file_bytes(path) == bitmap);
}

}  // namespace clrecur::test
