#include "array/graph.hpp"

#include <algorithm>

namespace clrecur::arrays {
namespace {

constexpr std::size_t deepest_graph = 64;

// A loop that adds a new array in each round must not keep them all.
constexpr std::size_t most_held_arrays = 24;
constexpr std::size_t few_held_arrays = 8;
constexpr std::size_t most_held_bytes = std::size_t{1} << 30;

void hold(std::vector<Held>& all, const Held& further) {
  const auto is_same = [&](const Held& held) { return held.identity == further.identity; };
  if (std::none_of(all.begin(), all.end(), is_same)) all.push_back(further);
}

/// Returns the deepest operand that is pending, if any.
NodePtr measure(Node& node) {
  const auto lock = lock_graph();
  NodePtr deepest;
  node.held.clear();
  for (const NodePtr& operand : node.operands) {
    if (operand->storage) {
      hold(node.held, {operand->storage.get(), operand->size, operand->storage->bytes()});
      continue;
    }
    for (const Held& held : operand->held) hold(node.held, held);
    if (!deepest || operand->depth > deepest->depth) deepest = operand;
  }
  node.depth = deepest ? deepest->depth + 1 : 1;
  return deepest;
}

bool is_too_large(const Node& node) {
  std::size_t bytes = 0;
  for (const Held& held : node.held) bytes += held.bytes;
  return node.depth > deepest_graph || node.held.size() > most_held_arrays ||
         (node.held.size() > few_held_arrays && bytes > most_held_bytes);
}

}  // namespace

std::unique_lock<std::mutex> lock_graph() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

std::shared_ptr<Storage> storage_of(const NodePtr& node) {
  const auto lock = lock_graph();
  return node->storage;
}

NodePtr stored_node(DType type, const Shape& shape, std::shared_ptr<Storage> storage) {
  return std::make_shared<Node>(
      Node{.type = type, .shape = shape, .size = checked_size(shape), .storage = std::move(storage)});
}

NodePtr constant_node(DType type, const Shape& shape, const Value& value) {
  return std::make_shared<Node>(Node{Node::Kind::constant, type, shape, checked_size(shape), value});
}

NodePtr add_node(const Context& context, Node node) {
  node.size = checked_size(node.shape);
  for (NodePtr deepest = measure(node); deepest && is_too_large(node); deepest = measure(node)) {
    evaluate(context, deepest);
  }
  return std::make_shared<Node>(std::move(node));
}

NodePtr base_of(const Array& array) {
  Variable& variable = *Access::handle(array).variable;
  const std::lock_guard lock(variable.mutex);
  return variable.node;
}

NodePtr node_of(const Array& array) {
  const Handle& handle = Access::handle(array);
  NodePtr base = base_of(array);
  if (handle.is_whole() && base->shape == handle.view.shape) return base;
  if (base->kind == Node::Kind::constant) return constant_node(base->type, handle.view.shape, base->constant);
  return add_node(handle.context, {.kind = Node::Kind::view,
                                   .type = handle.type,
                                   .shape = handle.view.shape,
                                   .view = handle.view,
                                   .operands = {std::move(base)}});
}

Array array_of(const Context& context, NodePtr node) {
  Handle handle{context, node->type, std::make_shared<Variable>(), View::dense(node->shape)};
  handle.variable->size = node->size;
  handle.variable->node = std::move(node);
  return Access::array(std::move(handle));
}

}  // namespace clrecur::arrays
