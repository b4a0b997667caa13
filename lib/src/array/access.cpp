#include "array/access.hpp"

#include <new>

#include "array/graph.hpp"
#include "base/large_pages.hpp"
#include "clrecur/error.hpp"
#include "dispatch/sides.hpp"

namespace clrecur::arrays {
namespace {

void find_storages(const NodePtr& node, std::vector<const Node*>& seen,
                   std::vector<std::shared_ptr<Storage>>& found) {
  if (std::find(seen.begin(), seen.end(), node.get()) != seen.end()) return;
  seen.push_back(node.get());
  if (node->storage) found.push_back(node->storage);
  for (const NodePtr& operand : node->operands) find_storages(operand, seen, found);
}

}  // namespace

runtime::Buffer device_values(runtime::Stream& stream, const Array& array) {
  return evaluate(array.context(), node_of(array))->on_device(stream);
}

Transfers transfers(const Array& array) {
  const NodePtr node = base_of(array);
  std::vector<std::shared_ptr<Storage>> storages;
  {
    const auto lock = lock_graph();
    std::vector<const Node*> seen;
    find_storages(node, seen, storages);
  }
  Transfers all;
  for (const auto& storage : storages) {
    const Transfers one = storage->transfers();
    all.to_host += one.to_host;
    all.to_device += one.to_device;
  }
  return all;
}

std::shared_ptr<void> allocate_host(std::size_t bytes) {
  // Allocators seldom reuse a block that they have aligned themselves, and fresh pages are slow.
  std::size_t room = bytes + runtime::shared_alignment;
  void* block = ::operator new(room);
  void* memory = block;
  std::align(runtime::shared_alignment, bytes, memory, room);
  base::prefer_large_pages(memory, bytes);
  return {memory, [block](void*) { ::operator delete(block); }};
}

NewValues allocate_values(dispatch::Call& call, std::size_t bytes) {
  return call.on_host() ? NewValues{allocate_host(bytes)} : NewValues{nullptr, call.stream().allocate(bytes)};
}

Array finish_with(dispatch::Call& call, const Shape& shape, DType type, NewValues values) {
  call.finish();
  const std::size_t bytes = checked_size(shape) * item_size(type);
  auto storage = values.on_device.memory ? std::make_shared<Storage>(bytes, std::move(values.on_device))
                                         : std::make_shared<Storage>(bytes, std::move(values.on_host));
  storage->explain = call.reason();
  return array_of(call.context(), stored_node(type, shape, std::move(storage)));
}

bool is_same_context(const Context& first, const Context& second) {
  // The host's side of an automatic context stands for it without opening the driver.
  return &dispatch::Sides::host(first).device() == &dispatch::Sides::host(second).device();
}

void check_same_context(const Array& first, const Array& second) {
  if (!is_same_context(first.context(), second.context())) {
    throw InputError(
        "the arrays belong to different contexts: copy one to the other's, with Array::to or in Python with "
        "clrecur.asarray(a, device=...)");
  }
}

}  // namespace clrecur::arrays
