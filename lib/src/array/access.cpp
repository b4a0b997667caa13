#include "array/access.hpp"

#include "array/evaluate.hpp"
#include "clrecur/error.hpp"
#include "dispatch/placed.hpp"

namespace clrecur::arrays {
namespace {

Array explained_array(const Context& context, const Shape& shape, DType type,
                      std::shared_ptr<Storage> storage, std::string explanation) {
  if (!explanation.empty()) storage->explain = [text = std::move(explanation)] { return text; };
  return array_of(context, stored_node(type, shape, std::move(storage)));
}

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

std::shared_ptr<const void> host_values(const Array& array) {
  return evaluate(array.context(), node_of(array))->on_host(array.context());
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

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Array wrap(const Context& context, Shape shape, DType type, runtime::Stream& stream, runtime::Buffer values,
           std::string explanation) {
  stream.finish();
  auto storage = std::make_shared<Storage>(checked_size(shape) * item_size(type), std::move(values));
  return explained_array(context, shape, type, std::move(storage), std::move(explanation));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Array wrap(const Context& context, Shape shape, DType type, std::shared_ptr<void> values,
           std::string explanation) {
  auto storage = std::make_shared<Storage>(checked_size(shape) * item_size(type), std::move(values));
  return explained_array(context, shape, type, std::move(storage), std::move(explanation));
}

bool is_same_context(const Context& first, const Context& second) {
  // The host's side of an automatic context stands for it without opening the driver.
  return &placement::Placed::host_side(first).device() == &placement::Placed::host_side(second).device();
}

void check_same_context(const Array& first, const Array& second) {
  if (!is_same_context(first.context(), second.context())) {
    throw InputError(
        "the arrays belong to different contexts: copy one to the other's, with Array::to or in Python with "
        "clrecur.asarray(a, device=...)");
  }
}

}  // namespace clrecur::arrays
