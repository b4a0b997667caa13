#pragma once

#include <bitset>
#include <memory>
#include <mutex>
#include <vector>

#include "array/storage.hpp"
#include "array/types.hpp"
#include "array/view.hpp"

// The graph of pending work. A node's values never change, so a result does not depend on when it is
// evaluated: assignment gives a Variable another node.
namespace clrecur::arrays {

struct Node;
using NodePtr = std::shared_ptr<Node>;

/// The reduction that closes a kernel.
struct Closing {
  Reduction reduction = Reduction::sum;
  std::bitset<max_array_axes> axes;
  double ddof = 0;
};

/// Evaluated values that a pending node keeps alive.
struct Held {
  const void* identity = nullptr;
  std::size_t size = 0;
  std::size_t bytes = 0;
};

struct Node {
  /// `counting` holds each value's own flat index. A `cast` may also broadcast.
  enum class Kind { given, constant, counting, cast, operation, view, reduction };

  Kind kind = Kind::given;
  DType type = DType::boolean;
  Shape shape;
  std::size_t size = 0;

  Value constant;
  Op op = Op::add;
  View view;  ///< of the operand's values in row-major order
  Closing closing;

  std::size_t depth = 0;  ///< of the pending nodes below, when this one was made
  std::vector<Held> held;

  // Guarded by lock_graph(). Evaluation sets `storage` and drops the operands.
  std::vector<NodePtr> operands;
  std::shared_ptr<Storage> storage;
  bool was_fused = false;  ///< whether a kernel computes it on the way, without storing it
};

/// What an array and its views share.
struct Variable {
  NodePtr node;  ///< guarded by `mutex`
  std::size_t size = 0;
  /// Held throughout an assignment, so that nobody takes the node while its values change in place. Comes
  /// before lock_graph(), and is recursive for a progress callback that looks at the array.
  std::recursive_mutex mutex;
};

struct Handle {
  Context context;
  DType type;
  std::shared_ptr<Variable> variable;
  View view;

  /// Whether the view is all of the variable, in order.
  [[nodiscard]] bool is_whole() const {
    return view.size() == variable->size && (view.size() == 0 || (view.offset == 0 && view.is_contiguous()));
  }
};

struct Access {
  static const Handle& handle(const Array& array) { return *array.handle_; }
  static Array array(Handle handle) { return Array(std::make_shared<const Handle>(std::move(handle))); }
};

/// Held only while pointers are read or set, never while a kernel runs.
std::unique_lock<std::mutex> lock_graph();

/// Null while the node is pending.
std::shared_ptr<Storage> storage_of(const NodePtr& node);

NodePtr stored_node(DType type, const Shape& shape, std::shared_ptr<Storage> storage);
NodePtr constant_node(DType type, const Shape& shape, const Value& value);

/// Fills in the size, the depth and what the node holds. Evaluates operands where the pending work would grow
/// too deep or hold too much, which also bounds every recursion over the graph.
NodePtr add_node(const Context& context, Node node);

/// The node of all values that the array views.
NodePtr base_of(const Array& array);
/// What the array holds now.
NodePtr node_of(const Array& array);
Array array_of(const Context& context, NodePtr node);

/// The node's values in row-major order, which it keeps from now on.
std::shared_ptr<Storage> evaluate(const Context& context, const NodePtr& node);

/// Writes `value`, which broadcasts to the view's shape and does not read `storage`, to the view's places.
void evaluate_into(const Context& context, const NodePtr& value, Storage& storage, const View& view);

}  // namespace clrecur::arrays
