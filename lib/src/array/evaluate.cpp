#include "array/program.hpp"
#include "array/run.hpp"

namespace clrecur::arrays {
namespace {

std::shared_ptr<Storage> evaluate_node(const Context& context, const NodePtr& node, bool recomputes);

/// Returns the nodes whose mark has changed.
std::vector<NodePtr> mark_fused(const std::vector<NodePtr>& nodes, bool fused) {
  std::vector<NodePtr> changed;
  const auto lock = lock_graph();
  for (const NodePtr& node : nodes) {
    if (node->was_fused != fused) changed.push_back(node);
    node->was_fused = fused;
  }
  return changed;
}

/// Evaluates what the kernel for `root` cannot compute itself.
Program prepare(const Context& context, const NodePtr& root, const Shape& shape, FusionOptions options) {
  while (true) {
    Fusion fusion = fuse(root, shape, options);
    if (fusion.first.empty()) {
      mark_fused(fusion.unfinished, true);
      return std::move(fusion.program);
    }
    // The marks make the earlier kernels store the terms that they share with this one.
    const std::vector<NodePtr> marked =
        fusion.is_cut ? std::vector<NodePtr>() : mark_fused(fusion.unfinished, true);
    for (const auto& [node, is_shared] : fusion.first) evaluate_node(context, node, is_shared);
    mark_fused(marked, false);
  }
}

std::shared_ptr<Storage> compute(const Context& context, const NodePtr& node, const NodePtr& operand,
                                 bool recomputes) {
  if (node->kind == Node::Kind::view && node->size == operand->size && node->view.offset == 0 &&
      node->view.is_contiguous()) {
    return evaluate_node(context, operand, true);
  }
  auto storage = std::make_shared<Storage>(node->size * item_size(node->type));
  if (node->size == 0) return storage;
  if (node->kind == Node::Kind::reduction) {
    run({prepare(context, operand, operand->shape, {}), node->closing}, context, *storage);
  } else {
    Program program = prepare(context, node, node->shape, {.stores_root = true, .recomputes = recomputes});
    run({std::move(program), std::nullopt, {View::dense(node->shape).strides}}, context, *storage);
  }
  return storage;
}

std::shared_ptr<Storage> evaluate_node(const Context& context, const NodePtr& node, bool recomputes) {
  std::vector<NodePtr> operands;
  {
    const auto lock = lock_graph();
    if (node->storage) return node->storage;
    operands = node->operands;
    recomputes = recomputes || node->was_fused;
  }
  std::shared_ptr<Storage> storage =
      compute(context, node, operands.empty() ? nullptr : operands.front(), recomputes);
  const auto lock = lock_graph();
  // Another thread may have been faster.
  if (!node->storage) node->storage = std::move(storage);
  node->operands.clear();
  return node->storage;
}

}  // namespace

std::shared_ptr<Storage> evaluate(const Context& context, const NodePtr& node) {
  return evaluate_node(context, node, false);
}

void evaluate_into(const Context& context, const NodePtr& value, Storage& storage, const View& view) {
  if (view.size() == 0) return;
  run({prepare(context, value, view.shape, {}), std::nullopt, {view.strides, view.offset}}, context, storage);
}

}  // namespace clrecur::arrays
