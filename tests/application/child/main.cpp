// An application that process_test.cpp starts in surroundings of its choice. It prints nothing unless it
// fails.
//
//   application_child host              uses no OpenCL, and fails if the library has
//   application_child analyse           analyses on the device that CLRECUR_DEVICE names
//   application_child analyse BYTES     the same where no file can grow past BYTES
//   application_child drivers LIST      lists devices, and fails unless OCL_ICD_FILENAMES is still LIST
//   application_child localised FOLDER  takes on the user's locale, and writes each kind of text into FOLDER
#include <sys/resource.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <locale>
#include <string>

#include "application/job.hpp"
#include "application/spy.hpp"
#include "base/system.hpp"
#include "clrecur/io/read.hpp"
#include "clrecur/io/write.hpp"
#include "clrecur/output_file.hpp"
#include "clrecur/plot/draw.hpp"
#include "primitives/fft_parts.hpp"

namespace clrecur::test {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

void limit_file_size(rlim_t bytes) {
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit limit{bytes, bytes};
  expect(setrlimit(RLIMIT_FSIZE, &limit) == 0, "cannot limit the size of files");
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

std::string refusal_of(const RqaSpec& spec) {
  try {
    validate(spec);
  } catch (const OptionError& error) {
    return error.what();
  }
  throw std::logic_error("a bad option passed");
}

/// VkFFT writes its kernels' constants with sprintf.
void transform_by_vkfft(const Context& context) {
  runtime::Stream stream(context);
  const runtime::Buffer signal = stream.zeros(40);
  expect(primitives::transform_by_vkfft(stream, {.length = 5}, signal, stream.allocate(signal.bytes)),
         "VkFFT failed");
}

void write_localised(const std::filesystem::path& folder) {
  std::locale::global(std::locale(""));
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  write_text(folder.parent_path() / "decimal point", std::localeconv()->decimal_point);

  const Context context("", {.dump_kernels = folder});
  expect(gives_right_answer(context), "wrong answer");
  if (primitives::has_vkfft()) transform_by_vkfft(context);
  write_text(folder / "error", refusal_of({.rate = 1234.5}));

  const std::vector<double> signal = roessler(1200);
  io::write_series(signal, folder / "signal.csv");
  expect(io::read_recording(folder / "signal.csv").values == signal, "the signal was read back wrongly");
  RecurrencePlot matrix(Context("host"), signal, job_spec);
  io::write_matrix(matrix, folder / "matrix.mtx", {.format = io::MatrixFormat::mtx});
  if (plot::available()) plot::draw_histograms({folder / "lines.svg"}, matrix.analyse());

  expect(locale == std::setlocale(LC_ALL, nullptr) && std::locale() == std::locale(""),
         "the locale was changed");
}

void run(const std::vector<std::string>& arguments) {
  expect(spy.platform_queries == 0, "OpenCL was called before main");
  if (arguments.at(0) == "host") {
    expect(gives_right_answer(Context("host")), "wrong answer");
    expect(spy.platform_queries == 0, "the host context called OpenCL");
  } else if (arguments.at(0) == "drivers") {
    spy.split_driver_list = true;
    static_cast<void>(list_platforms());
    expect(base::environment("OCL_ICD_FILENAMES") == arguments.at(1), "the list of drivers was changed");
  } else if (arguments.at(0) == "localised") {
    write_localised(arguments.at(1));
  } else {
    if (arguments.size() > 1) limit_file_size(std::stoul(arguments[1]));
    const Context context;
    // This opens the driver, which so small a job would not under "auto".
    expect(!context.device().name.empty(), "the device has no name");
    expect(gives_right_answer(context), "wrong answer");
    expect(spy.platform_queries > 0, "the spy sees no OpenCL call");
    expect(std::string_view(std::setlocale(LC_ALL, nullptr)) == "C", "the locale was set");
  }
}

}  // namespace
}  // namespace clrecur::test

int main(int count, char** arguments) {
  try {
    clrecur::test::run({arguments + 1, arguments + count});
    return 0;
  } catch (const clrecur::Error& error) {
    std::printf("clrecur::Error: %s\n", error.what());
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
  }
  return 1;
}
