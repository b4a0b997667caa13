// An application with an OpenCL context of its own. It includes CL/opencl.hpp without exceptions, and links
// the library statically and after its own copies of that header's inline functions.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <doctest/doctest.h>

#include <CL/opencl.hpp>
#include <chrono>
#include <cmath>
#include <future>
#include <numeric>
#include <thread>

#include "application/job.hpp"
#include "application/spy.hpp"
#include "clrecur/clrecur.h"
#include "clrecur/embedding.hpp"
#include "clrecur/hmm.hpp"
#include "clrecur/significance.hpp"
#include "runtime/stream.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

constexpr std::size_t sample_offset = 13;

struct Application {
  /// A buffer that the host cannot read, with `signal` at sample_offset between infinities.
  template <class Value>
  cl::Buffer upload(const std::vector<double>& signal) {
    std::vector<Value> values(sample_offset, INFINITY);
    values.insert(values.end(), signal.begin(), signal.end());
    values.resize(values.size() + 5, INFINITY);
    return {context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
            values.size() * sizeof(Value), values.data()};
  }

  cl::Device handle = cl::CommandQueue(device().queue(), true).getInfo<CL_QUEUE_DEVICE>();
  cl::Context context{handle};
  cl::CommandQueue queue{context, handle};
};

std::vector<double> narrowed(const std::vector<double>& signal) {
  const std::vector<float> narrow(signal.begin(), signal.end());
  return {narrow.begin(), narrow.end()};
}

DeviceSamples samples_in(const cl::Buffer& buffer, std::size_t length,
                         SampleType type = SampleType::float64) {
  return {.buffer = buffer(), .type = type, .offset = sample_offset, .length = length};
}

/// Sets one of the spy's faults for a scope.
struct Fault {
  explicit Fault(std::atomic<bool>& which) : fault(which) { fault = true; }
  ~Fault() { fault = false; }
  std::atomic<bool>& fault;
};

/// Whether so many numbers are the same after a trip to the device, where they are copied to another place.
bool survive_a_trip(const Context& context, std::size_t count, std::uint32_t first = 1) {
  constexpr std::size_t margin = 3;
  std::vector<std::uint32_t> values(count);
  std::iota(values.begin(), values.end(), first);
  runtime::Stream stream(context);
  const runtime::Buffer there = stream.zeros((count + margin) * 4);
  const runtime::Buffer back = stream.allocate(there.bytes);
  stream.write(there, margin * 4, values.data(), count * 4);
  stream.copy(there, 0, back, 0, there.bytes);
  return stream.download<std::uint32_t>(back, count, margin) == values &&
         stream.download<std::uint32_t>(back, margin + 1) == std::vector<std::uint32_t>{0, 0, 0, first};
}

}  // namespace

TEST_CASE_FIXTURE(Application, "large transfers to a device with its own memory go through pinned memory") {
  const Fault own_memory(spy.has_own_memory);
  const cl_command_queue_properties offered = handle.getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
  for (const int wanted : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    CAPTURE(wanted);
    spy.mappings = spy.unmappings = 0;
    {
      const Context adopted =
          Context::adopt(cl::CommandQueue(context, handle, wanted & offered)(), {.threads = 3});
      CHECK(survive_a_trip(adopted, 1000000));
      CHECK(spy.mappings == 0);
      for (const std::size_t count : {1U << 22, (1U << 23) + 1}) CHECK(survive_a_trip(adopted, count));
      std::vector<std::future<bool>> trips;
      for (const std::uint32_t first : {7U, 8U, 9U})
        trips.push_back(std::async(std::launch::async, survive_a_trip, adopted, 5000001, first));
      for (std::future<bool>& trip : trips) CHECK(trip.get());
    }
    CHECK(spy.mappings == 1);
    CHECK(spy.unmappings == 1);
  }
  const Fault no_mappings(spy.fail_mappings);
  CHECK(survive_a_trip(Context::adopt(queue()), 1U << 22));
}

TEST_CASE_FIXTURE(Application, "the library's errors survive an opencl.hpp without exceptions") {
  const Fault fault(spy.fail_queue_queries);
  cl_int status = CL_SUCCESS;
  CHECK_NOTHROW(queue.getInfo<CL_QUEUE_DEVICE>(&status));
  CHECK(status == CL_INVALID_COMMAND_QUEUE);
  CHECK_THROWS_WITH_AS(Context::adopt(queue()), doctest::Contains("the queue is not valid"), DeviceError);
}

TEST_CASE_FIXTURE(Application, "a context works on after its device ran out of memory") {
  const Context adopted = Context::adopt(queue());
  {
    const Fault fault(spy.fail_launches);
    CHECK_THROWS_WITH_AS(gives_right_answer(adopted), doctest::Contains("out of memory"), DeviceError);
  }
  CHECK(gives_right_answer(adopted));
}

TEST_CASE_FIXTURE(Application, "queues of every kind are adopted") {
  const cl_command_queue_properties offered = handle.getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
  const std::vector<double> signal = job_signal();
  for (const int wanted : {0, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE}) {
    CAPTURE(wanted);
    // The application lets go of its queue at once.
    const Context adopted = Context::adopt(cl::CommandQueue(context, handle, wanted & offered)());
    const RqaResult result = rqa(adopted, signal, job_spec);
    CHECK(is_right(result, signal));
    CHECK((result.seconds.kernel > 0) == ((wanted & CL_QUEUE_PROFILING_ENABLE) != 0));
  }
}

TEST_CASE_FIXTURE(Application, "float32 and float64 buffers are read at their offset") {
  const Context adopted = Context::adopt(queue());
  const std::vector<double> signal = job_signal();
  CHECK(is_right(rqa(adopted, samples_in(upload<double>(signal), signal.size()), job_spec), signal));
  CHECK(
      is_right(rqa(adopted, samples_in(upload<float>(signal), signal.size(), SampleType::float32), job_spec),
               narrowed(signal)));
}

TEST_CASE_FIXTURE(Application, "samples in a buffer do not pass through the host") {
  const Context adopted = Context::adopt(queue());
  std::vector<double> signal = roessler(20000);
  for (const double sample : {signal[777], double{NAN}}) {
    signal[777] = sample;
    const cl::Buffer buffer = upload<float>(signal);
    spy.host_bytes = 0;
    const RqaResult result = rqa(adopted, samples_in(buffer, signal.size(), SampleType::float32), job_spec);
    CHECK(spy.host_bytes > 0);
    CHECK(spy.host_bytes < signal.size() * sizeof(float) / 2);
    CHECK(result.diagonal == rqa(adopted, narrowed(signal), job_spec).diagonal);
  }
}

TEST_CASE_FIXTURE(Application, "nor do they to train a hidden Markov model") {
  const std::vector<double> signal = roessler(40000);
  const cl::Buffer buffer = upload<double>(signal);
  const hmm::FitSpec training{.states = 2, .iterations = 2};
  spy.host_bytes = 0;
  const hmm::Fit fit = hmm::fit(Context::adopt(queue()), samples_in(buffer, signal.size()), training,
                                {.strategy = hmm::Strategy::sequences});
  CHECK(spy.host_bytes < signal.size() * sizeof(double) / 4);
  CHECK(fit.log_likelihood == doctest::Approx(hmm::fit(host(), signal, training).log_likelihood));
}

TEST_CASE_FIXTURE(Application, "nor do they to be normalised and joined") {
  const Context adopted = Context::adopt(queue());
  const std::vector<double> signal = narrowed(roessler(10000));
  RqaSpec spec = job_spec;
  spec.normalize = Normalize::zscore;
  spec.threshold = 0.02;
  spec.threshold_unit = ThresholdUnit::std;
  const cl::Buffer buffer = upload<float>(signal);
  const std::vector<Series> batch(2, samples_in(buffer, signal.size(), SampleType::float32));
  spy.host_bytes = 0;
  const std::vector<RqaResult> results = rqa_batch(adopted, batch, spec);
  CHECK(spy.host_bytes < signal.size() * sizeof(float) / 2);
  CHECK(results.back().diagonal == rqa(adopted, signal, spec).diagonal);
}

TEST_CASE_FIXTURE(Application, "nor do they to choose a delay and a dimension") {
  const Context adopted = Context::adopt(queue());
  std::vector<double> signal = narrowed(roessler(12000));
  for (const double sample : {signal[777], double{NAN}}) {
    signal[777] = sample;
    const cl::Buffer buffer = upload<float>(signal);
    const DeviceSamples samples = samples_in(buffer, signal.size(), SampleType::float32);
    spy.host_bytes = 0;
    const DelayResult delay = choose_delay(adopted, samples, {.max_delay = 40});
    CHECK(spy.host_bytes < signal.size() * sizeof(float) / 8);
    CHECK(delay.mutual_information == choose_delay(host(), signal, {.max_delay = 40}).mutual_information);

    const EmbedSpec spec{.max_delay = 40, .dim_method = DimMethod::false_neighbours, .all_methods = false};
    spy.host_bytes = 0;
    const EmbedResult result = embed(adopted, samples, spec);
    CHECK(spy.host_bytes < signal.size() * sizeof(float) / 3);
    CHECK(result.dim == 3);
  }
}

TEST_CASE_FIXTURE(Application, "surrogates do not pass through the host") {
  const std::vector<double> signal = roessler(3000);
  spy.host_bytes = 0;
  const SignificanceResult result =
      significance(device(), signal, job_spec, {{SurrogateMethod::shuffle}, 20});
  CHECK(result.measure("DET").defined == 20);
  CHECK(spy.host_bytes < 20 * signal.size() * sizeof(float) / 4);
}

TEST_CASE_FIXTURE(Application, "a buffer is read only after its events") {
  const std::vector<double> signal = job_signal();
  const Context adopted = Context::adopt(queue());
  REQUIRE(is_right(rqa(adopted, samples_in(upload<double>(signal), signal.size()), job_spec), signal));

  // The samples arrive late, through another queue.
  const cl::Buffer buffer = upload<double>(job_signal(1));
  const cl::Buffer late = upload<double>(signal);
  cl::UserEvent ready(context);
  std::thread producer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const cl::CommandQueue other(context, handle);
    other.enqueueCopyBuffer(late, buffer, 0, 0, late.getInfo<CL_MEM_SIZE>());
    other.finish();
    ready.setStatus(CL_COMPLETE);
  });
  DeviceSamples samples = samples_in(buffer, signal.size());
  samples.wait_for = {ready()};
  CHECK_NOTHROW(CHECK(is_right(rqa(adopted, samples, job_spec), signal)));
  producer.join();
}

TEST_CASE_FIXTURE(Application, "a buffer that cannot be read is refused") {
  const std::vector<double> signal = job_signal();
  const cl::Buffer buffer = upload<double>(signal);
  const Context adopted = Context::adopt(queue());
  CHECK_THROWS_WITH_AS(rqa(adopted, samples_in(buffer, signal.size() + 6), job_spec),
                       doctest::Contains("too few"), InputError);
  CHECK_THROWS_WITH_AS(rqa(adopted, samples_in(buffer, signal.size() + 1), job_spec),
                       doctest::Contains("infinit"), InputError);
  CHECK_THROWS_WITH_AS(rqa(device(), samples_in(buffer, signal.size()), job_spec),
                       doctest::Contains("another OpenCL context"), InputError);
  CHECK_THROWS_AS(rqa(host(), samples_in(buffer, signal.size()), job_spec), InputError);
}

TEST_CASE_FIXTURE(Application, "the application's buffer is released again") {
  const std::vector<double> signal = job_signal();
  static std::atomic<bool> freed;
  {
    cl::Buffer buffer = upload<double>(signal);
    buffer.setDestructorCallback([](cl_mem, void*) { freed = true; });
    rqa(Context::adopt(queue()), samples_in(buffer, signal.size()), job_spec);
    CHECK_FALSE(freed);
  }
  // A driver may free it from a thread of its own.
  for (int tries = 0; tries < 1000 && !freed; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  CHECK(freed);
}

TEST_CASE_FIXTURE(Application, "the C interface takes a queue, a buffer and its events") {
  const std::vector<double> signal = job_signal();
  const cl::Buffer buffer = upload<double>(signal);
  cl::UserEvent ready(context);
  ready.setStatus(CL_COMPLETE);
  const clrecur_series series{.struct_size = sizeof series,
                              .length = signal.size(),
                              .buffer = buffer(),
                              .type = CLRECUR_FLOAT64,
                              .offset = sample_offset,
                              .wait_for = &ready(),
                              .wait_for_count = 1};
  const clrecur_rqa_input input{sizeof input, &series};
  clrecur_rqa_spec spec;
  clrecur_rqa_spec_init(&spec, sizeof spec);
  spec.dim = job_spec.dim;
  spec.delay = job_spec.delay;
  spec.threshold = *job_spec.threshold;

  clrecur_context* adopted = nullptr;
  clrecur_results* results = nullptr;
  double determinism = 0;
  CHECK(clrecur_context_adopt(queue(), nullptr, &adopted) == CLRECUR_OK);
  CHECK(clrecur_rqa(adopted, &input, &spec, &results) == CLRECUR_OK);
  CHECK(clrecur_results_measure(results, 0, "DET", &determinism) == CLRECUR_OK);
  CHECK(determinism == rqa(host(), signal, job_spec).determinism());
  clrecur_results_destroy(results);
  clrecur_context_destroy(adopted);
}

}  // namespace clrecur::test
