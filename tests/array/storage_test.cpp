#include "array/storage.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "support/device.hpp"

namespace clrecur::test {
namespace {

constexpr std::size_t stored_count = 1001;
constexpr std::size_t stored_bytes = stored_count * sizeof(int);

std::shared_ptr<void> counting_on_host() {
  std::shared_ptr<void> memory = arrays::allocate_host(stored_bytes);
  std::iota(static_cast<int*>(memory.get()), static_cast<int*>(memory.get()) + stored_count, 0);
  return memory;
}

int last_on_host(arrays::Storage& storage) {
  return static_cast<const int*>(storage.on_host(device()).get())[stored_count - 1];
}

int last_in(runtime::Stream& stream, const runtime::Buffer& buffer) {
  return stream.download<int>(buffer, 1, stored_count - 1).front();
}

}  // namespace

TEST_CASE("small: a CPU's device takes the host's values without a transfer, and keeps them alive") {
  runtime::Stream stream(device());
  runtime::Buffer buffer;
  std::weak_ptr<void> memory;
  {
    std::shared_ptr<void> values = counting_on_host();
    memory = values;
    arrays::Storage storage(stored_bytes, std::move(values));
    buffer = storage.on_device(stream);
  }
  // Wine's OpenCL.dll cannot tell when a buffer ends, so the values are copied there.
  const bool is_wine = std::getenv("WINELOADER") != nullptr;
  CHECK(memory.expired() != (runtime::can_share(stream.device()) && !is_wine));
  CHECK(last_in(stream, buffer) == 1000);
}

TEST_CASE("small: values on both sides are lent only to others, and a write on one side reaches the other") {
  arrays::Storage storage(stored_bytes, counting_on_host());
  {
    runtime::Stream stream(device());  // which holds the buffers that it has allocated
    const runtime::Buffer lent = storage.on_device(stream);
    CHECK(storage.is_lent());
  }
  CHECK_FALSE(storage.is_lent());
  {
    const std::shared_ptr<const void> lent = storage.on_host(device());
    CHECK(storage.is_lent());
  }

  runtime::Stream stream(device());
  static_cast<int*>(storage.writable_on_host(device()))[stored_count - 1] = -1;
  CHECK(last_in(stream, storage.on_device(stream)) == -1);
  const int written = -2;
  stream.write(storage.writable_on_device(stream), stored_bytes - sizeof(int), &written, sizeof(int));
  CHECK(last_on_host(storage) == -2);
  const std::shared_ptr<const void> lent = storage.on_host(device());
  CHECK(storage.is_lent());
}

}  // namespace clrecur::test
