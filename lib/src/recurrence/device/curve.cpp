#include "recurrence/device/curve.hpp"

#include <algorithm>

#include "primitives/sort.hpp"

namespace clrecur::recurrence {

runtime::Source curve_source(std::string name, const DeviceTasks& tasks, const Embedding& embedding) {
  return tasks.source(std::move(name))
      .define("EMBEDDING", embedding_code(tasks.resident().job, embedding, Tier::baked))
      .add("recurrence/vectors.cl");
}

runtime::Source cluster_source(std::string name, const DeviceTasks& tasks, const Embedding& embedding,
                               std::size_t sets) {
  const Tuning& tuning = tasks.resident().tuning;
  return curve_source(std::move(name), tasks, embedding)
      .define("COMPONENTS", embedding.components())
      .define("LANES", tuning.cluster_lanes)
      .define("SETS", sets)
      .add("common/group_counters.cl")
      .add("recurrence/lanes.cl")
      .add("recurrence/keys.cl")
      .add("recurrence/cluster.cl");
}

runtime::Buffer along_curve(const DeviceTasks& tasks, const Embedding& embedding, Side side,
                            std::int32_t first, std::size_t pitch) {
  runtime::Stream& stream = tasks.resident().stream;
  const runtime::Kernel place =
      stream.kernel(curve_source("curve", tasks, embedding).add("recurrence/hilbert.cl"), "place_on_curve");
  const primitives::Layout vectors{tasks.tasks().size(), pitch};
  const runtime::Buffer places = stream.allocate(vectors.size() * sizeof(std::uint32_t));
  tasks.launch(place, {{pitch, vectors.outer, 1}, std::min<std::size_t>(place.max_group_size, 64)}, 0,
               {tasks.resident().planes, tasks.resident().zoom(embedding),
                layout::int32(side == Side::columns), first, layout::int32(pitch), places});
  runtime::Buffer order = stream.allocate(places.bytes);
  primitives::argsort(stream, DType::uint32, vectors, places, order);
  return order;
}

SortedColumns::SortedColumns(const DeviceTasks& tasks, const Embedding& embedding,
                             const runtime::Kernel& gather, std::size_t own_pitch, runtime::Buffer own_order)
    : pitch(own_pitch), order(std::move(own_order)) {
  runtime::Stream& stream = tasks.resident().stream;
  const std::size_t count = tasks.tasks().size();
  if (!order.memory) order = along_curve(tasks, embedding, Side::columns, 0, pitch);
  blocks = stream.allocate(count * pitch * embedding.components() * sizeof(float));
  boxes = stream.allocate(blocks.bytes / 16);
  tasks.launch(gather, {{pitch / 32, count, 1}, stream.group_size(gather)}, 0,
               {tasks.resident().planes, order, layout::int32(pitch), blocks, boxes});
}

bool SortedColumns::fit(const ResidentJob& resident, const Embedding& embedding, std::size_t columns) {
  const std::size_t room =
      std::min<std::size_t>(std::size_t{1} << 30, resident.stream.device().max_allocation_bytes);
  return embedding.components() <= max_cluster_components &&
         columns * embedding.components() * sizeof(float) <= room;
}

}  // namespace clrecur::recurrence
