#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"

// How the work is laid out on a device. Sequences are cut into segments, and a team of work items walks along
// each. A tile is the segments whose rows are in working memory at once.
namespace clrecur::hmm {

/// As ALGEBRA of cl/hmm/team.cl.
enum class Algebra { scaled, logs, best };

struct Problem {
  std::span<const std::size_t> lengths;
  std::size_t states = 0;
  std::size_t models = 1;
  /// Operations for one state's emission at one step.
  std::size_t emission_work = 0;
  /// The further rows that each step has for the components of a mixture.
  std::size_t shares = 0;
  Algebra algebra = Algebra::scaled;
  std::size_t real_bytes = sizeof(double);
  Strategy strategy = Strategy::automatic;
  std::size_t workspace_bytes = 0;
  /// The most work items that a group may have.
  std::size_t group_limit = 1;
};

/// The baked-in parameters of cl/hmm/team.cl.
struct TeamShape {
  std::size_t stride = 0;  ///< the states with their padding, a multiple of 8
  std::size_t lanes = 8;
  std::size_t team = 1;
  std::size_t teams = 1;
  std::size_t kept_rows = 0;
  bool model_in_local = false;
  bool vector_in_local = true;

  [[nodiscard]] std::size_t group_size() const { return team * teams; }
};

inline constexpr std::uint32_t no_segment = std::numeric_limits<std::uint32_t>::max();

/// As in cl/hmm/numbers.cl.
struct Segment {
  std::uint32_t step = 0;
  std::uint32_t row = 0;
  std::uint32_t length = 0;
  std::uint32_t previous = no_segment;
  std::uint32_t next = no_segment;
};

struct Tile {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t rows = 0;
  bool is_continued = false;  ///< whether one of its segments has a next
};

/// A node of the scan's tree. Nodes are numbered segments first, then joins.
struct Join {
  std::uint32_t left = 0;
  std::uint32_t right = 0;
};

struct Plan {
  Strategy strategy = Strategy::sequences;
  TeamShape shape;

  /// A segment comes after its previous one: in a later tile, unless the strategy is `time`.
  std::vector<Segment> segments;
  std::vector<std::uint32_t> sequence_of_segment;
  std::vector<Tile> tiles;
  std::size_t most_rows = 0;
  std::size_t most_segments = 0;

  /// Level by level from the leaves, and where each level ends. Empty unless the strategy is `time`.
  std::vector<Join> joins;
  std::vector<std::size_t> level_ends;

  /// Of one walk over one row, for all models, in the units of runtime::Pacer.
  double row_work = 0;
};

Plan make_plan(const DeviceInfo& device, const Problem& problem);

}  // namespace clrecur::hmm
