#include "clrecur/ldpc.hpp"
#include "clrecur/output_file.hpp"
#include "support.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

void write_named(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

// No code page of Windows has all of these letters.
TEST_CASE("files may have names in any script") {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / u8"Müller 心電図";
  std::filesystem::create_directory(folder);

  write_named(folder / u8"пульс.txt", "1\n2\n3\n");
  CHECK_EQ(joined(io::read_recording(folder / u8"пульс.txt").values), "1 2 3");

  write_named(folder / u8"καρδιά.hea", "καρδιά 1 100 2\nκαρδιά.dat 16 1(0)/mV\n");
  write_named(folder / u8"καρδιά.dat", int16_bytes({4, 5}));
  for (const char8_t* name : {u8"καρδιά.hea", u8"καρδιά.dat"})
    CHECK_EQ(joined(io::read_recording(folder / name).values), "4 5");

  ldpc::Code::regular(96, 48).write_alist(folder / u8"符号.alist");
  CHECK_EQ(ldpc::Code::read(folder / u8"符号.alist").length(), 96);

  CHECK_THROWS_WITH_AS(io::read_recording(folder / u8"нет.txt"), doctest::Contains("нет.txt"), FileError);
}

}  // namespace
}  // namespace clrecur::test
