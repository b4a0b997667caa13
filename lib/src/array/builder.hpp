#pragma once

#include "array/graph.hpp"

namespace clrecur::arrays {

/// Adds elementwise nodes to the graph. Most operations are written in terms of a few, so that the host and
/// the kernels need only those: see find_loop in host_loops.hpp.
class Builder {
 public:
  explicit Builder(const Context& context) : context_(context) {}

  [[nodiscard]] static NodePtr number(const Scalar& value, DType type);
  [[nodiscard]] NodePtr cast(const NodePtr& x, DType type) const;
  [[nodiscard]] NodePtr broadcast(const NodePtr& x, const Shape& shape) const;

  /// The operands have one type, which the operation takes. Only the condition of `where` is boolean.
  [[nodiscard]] NodePtr apply(Op op, const NodePtr& x) const;
  [[nodiscard]] NodePtr apply(Op op, const NodePtr& x, const NodePtr& y) const;
  [[nodiscard]] NodePtr where(const NodePtr& condition, const NodePtr& x, const NodePtr& y) const;

 private:
  [[nodiscard]] NodePtr add(Node::Kind kind, Op op, DType type, std::vector<NodePtr> operands) const;
  [[nodiscard]] NodePtr basic(Op op, DType type, std::vector<NodePtr> operands) const;
  [[nodiscard]] NodePtr basic_cast(const NodePtr& x, DType type) const;
  [[nodiscard]] NodePtr to_float_float(const NodePtr& x) const;
  [[nodiscard]] NodePtr apply_to_whole(Op op, const NodePtr& x) const;
  [[nodiscard]] NodePtr apply_to_complex(Op op, const NodePtr& x) const;
  [[nodiscard]] NodePtr apply_to_float_float(Op op, const NodePtr& x) const;

  const Context& context_;
};

}  // namespace clrecur::arrays
