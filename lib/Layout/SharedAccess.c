//===- SharedAccess.c - How lanes move a matrix in shared memory ----------===//

#include "Layout/SharedAccess.h"

#include <string.h>

enum {
  /// ldmatrix: PTX ISA, "Warp-level matrix load instruction".
  MAX_MATRICES = 4,
  ROW_LANES = TF_VECTOR_BYTES / TF_REGISTER_BYTES,
  TRANSPOSABLE_BYTES = 2,
  /// ds_read_b64_tr exchanges what each lane reads among so many lanes.
  TRANSPOSING_BYTES = 8,
  TRANSPOSING_LANES = 16,
};

/// Whether each register holds one 8-row matrix as ldmatrix delivers it, with
/// the elements of a register along `along`.
static bool holds_matrices(const tf_layout_t *map, int64_t element_bytes,
                           tf_axis_t along) {
  int32_t per_register = (int32_t)(TF_REGISTER_BYTES / element_bytes);
  int64_t row_elements = TF_VECTOR_BYTES / element_bytes;
  tf_layout_t matrix = {0};
  tf_layout_add(&matrix, TF_LANE, ROW_LANES, along, per_register);
  tf_layout_add(&matrix, TF_LANE, TF_MATRIX_ROWS,
                along == TF_ROW ? TF_COLUMN : TF_ROW, 1);
  tf_layout_t lanes = {.index[TF_LANE] = map->index[TF_LANE]};
  if (per_register == 0 || !tf_layout_equals(&lanes, &matrix))
    return false;
  // Beyond a register, every step must lead to the start of a matrix's row.
  const tf_digits_t *elements = &map->index[TF_ELEMENT];
  const tf_digit_t *first = per_register > 1 ? elements->at : NULL;
  if (first && (first->axis != along || first->stride != 1 ||
                first->extent != per_register))
    return false;
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &map->index[index])
      if (index != TF_LANE && digit != first && digit->axis == TF_COLUMN &&
          digit->stride % row_elements != 0)
        return false;
  return true;
}

/// The largest power of two, up to `limit`, whose multiples can be added to
/// smaller numbers without a carry between `digits`.
static int64_t aligned_span(const tf_digits_t *digits, int64_t limit) {
  int64_t span = 1;
  TF_FOR_EACH_DIGIT (digit, digits) {
    span *= tf_gcd(digit->extent, limit / span);
    if (!tf_is_power_of_two(digit->extent))
      break;
  }
  return span;
}

int64_t tf_matrices_per_load(const tf_layout_t *map, int64_t element_bytes,
                             bool *out_is_transposed) {
  *out_is_transposed = element_bytes == TRANSPOSABLE_BYTES &&
                       holds_matrices(map, element_bytes, TF_ROW);
  if (!*out_is_transposed && !holds_matrices(map, element_bytes, TF_COLUMN))
    return 0;
  int64_t per_register = TF_REGISTER_BYTES / element_bytes;
  return aligned_span(&map->index[TF_ELEMENT], MAX_MATRICES * per_register) /
         per_register;
}

/// An access in which each instruction moves `count` of a lane's elements. Its
/// lanes are left to the caller.
static tf_shared_access_t begin_access(tf_access_kind_t kind, int64_t bytes,
                                       const tf_layout_t *map, int64_t count) {
  tf_shared_access_t access = {kind, bytes,
                               .starts.index[TF_WARP] = map->index[TF_WARP]};
  tf_layout_add_slice(&access.starts, TF_ELEMENT, &map->index[TF_ELEMENT],
                      count, INT64_MAX);
  return access;
}

tf_shared_access_t tf_access_by_runs(tf_access_kind_t kind,
                                     const tf_layout_t *map,
                                     const tf_shared_layout_t *shared) {
  tf_layout_t ordered = tf_layout_put_run_first(map);
  int64_t piece = tf_shared_layout_piece_bytes(shared);
  int64_t run = tf_layout_run(&ordered, tf_shared_elements(shared, piece));
  tf_shared_access_t access = begin_access(
      kind, tf_max(tf_shared_bytes(shared, run), 1), &ordered, run);
  access.starts.index[TF_LANE] = map->index[TF_LANE];
  return access;
}

/// The map of the bytes that hold a map's elements, `count` to a byte, or one
/// without lanes if some byte is split between lanes.
static tf_layout_t pack(const tf_layout_t *map, int64_t count) {
  tf_layout_t packed = {0};
  if (tf_layout_run(map, count) != count)
    return packed;
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index) {
    tf_digits_t *digits = &packed.index[index];
    tf_layout_add_slice(&packed, index, &map->index[index],
                        index == TF_ELEMENT ? count : 1, INT64_MAX);
    for (int i = 0; i < digits->count; ++i)
      if (digits->at[i].axis == TF_COLUMN)
        digits->at[i].stride /= (int32_t)count;
  }
  return packed;
}

bool tf_access_by_matrices(const tf_layout_t *map,
                           const tf_shared_layout_t *shared,
                           tf_shared_access_t *out_access) {
  tf_layout_t packed = pack(map, INT64_C(1) << shared->packing);
  bool is_transposed;
  int64_t matrices =
      tf_matrices_per_load(&packed, shared->element_bytes, &is_transposed);
  if (!matrices || tf_shared_layout_piece_bytes(shared) < TF_VECTOR_BYTES)
    return false;
  int64_t per_register = tf_shared_elements(shared, TF_REGISTER_BYTES);
  *out_access = begin_access(is_transposed ? TF_ACCESS_TRANSPOSED_MATRICES
                                           : TF_ACCESS_MATRICES,
                             TF_VECTOR_BYTES, map, matrices * per_register);
  // Each eight lanes address the rows of one register's matrix.
  tf_layout_add(&out_access->starts, TF_LANE, TF_MATRIX_ROWS, TF_ROW, 1);
  tf_layout_add_slice(&out_access->starts, TF_LANE, &map->index[TF_ELEMENT],
                      per_register, matrices * per_register);
  return true;
}

static bool starts_with(const tf_digits_t *digits, int64_t extent,
                        tf_axis_t axis) {
  const tf_digit_t *first = digits->at;
  return digits->count && first->axis == axis && first->stride == 1 &&
         first->extent % extent == 0;
}

// Source: the layout that Triton's AMD compiler gives ds_read_b64_tr.
bool tf_access_by_transposing(const tf_layout_t *map,
                              const tf_shared_layout_t *shared,
                              tf_shared_access_t *out_access) {
  const tf_digits_t *lanes = &map->index[TF_LANE],
                    *elements = &map->index[TF_ELEMENT];
  int64_t count = tf_shared_elements(shared, TRANSPOSING_BYTES);
  if (shared->packing || shared->element_bytes > TRANSPOSABLE_BYTES ||
      tf_shared_layout_piece_bytes(shared) < TRANSPOSING_BYTES ||
      !starts_with(lanes, TRANSPOSING_LANES, TF_COLUMN) ||
      !starts_with(elements, count, TF_ROW))
    return false;
  *out_access =
      begin_access(TF_ACCESS_TRANSPOSING_LOAD, TRANSPOSING_BYTES, map, count);
  tf_layout_t *starts = &out_access->starts;
  tf_layout_add_slice(starts, TF_LANE, lanes, count, TRANSPOSING_LANES);
  tf_layout_add_slice(starts, TF_LANE, elements, 1, count);
  tf_layout_add_slice(starts, TF_LANE, lanes, TRANSPOSING_LANES, INT64_MAX);
  return true;
}

int64_t tf_access_address(const tf_shared_access_t *access,
                          const tf_shared_layout_t *shared,
                          tilefit_slot_t slot) {
  tilefit_position_t at;
  if (!tilefit_layout_locate(&access->starts, slot, &at) ||
      at.row >= shared->rows || at.column >= shared->columns)
    return -1;
  return tf_shared_layout_address(shared, (tf_offset_t){{at.row, at.column}});
}

//===----------------------------------------------------------------------===//
// Bank conflicts
//===----------------------------------------------------------------------===//

int64_t tf_lane_in_turn(const tf_lane_groups_t *groups, int64_t turn) {
  int64_t lane = 0;
  for (int bit = 0; bit < TF_LANE_BITS; ++bit)
    lane ^= (turn >> bit & 1) ? groups->flips[bit] : 0;
  return lane;
}

/// Returns how many words are now wanted of the word's bank.
static int32_t want(tf_bank_demand_t *demand, int32_t banks, int32_t word,
                    int32_t lane) {
  int32_t bank = word % banks, *count = &demand->count[bank];
  for (int32_t i = 0; i < *count; ++i)
    if (demand->at[bank][i].word == word)
      return *count;
  demand->at[bank][*count].word = word;
  demand->at[bank][*count].lane = lane;
  return ++*count;
}

int64_t tf_group_demand(const tf_shared_access_t *access,
                        const tf_shared_layout_t *shared,
                        const tf_lane_groups_t *groups, tilefit_slot_t group,
                        tf_bank_demand_t *out_demand) {
  memset(out_demand->count, 0, sizeof out_demand->count);
  int64_t passes = 0;
  for (int64_t i = 0; i < groups->lanes; ++i) {
    tilefit_slot_t slot = group;
    slot.lane = tf_lane_in_turn(groups, group.lane + i);
    int64_t address = tf_access_address(access, shared, slot);
    for (int64_t byte = 0; address >= 0 && byte < access->bytes;
         byte += TF_BANK_BYTES)
      passes = tf_max(passes, want(out_demand, groups->banks,
                                   (int32_t)((address + byte) / TF_BANK_BYTES),
                                   (int32_t)slot.lane));
  }
  return passes;
}

tf_conflicts_t tf_count_conflicts(const tf_shared_access_t *access,
                                  const tf_shared_layout_t *shared,
                                  const tf_lane_groups_t *groups,
                                  int64_t enough) {
  tilefit_slot_t counts = tilefit_layout_slots(&access->starts), group;
  tf_conflicts_t found = {0};
  tf_bank_demand_t demand;
  for (group.warp = 0; group.warp < counts.warp; ++group.warp)
    for (group.element = 0;
         group.element < counts.element && found.conflicts <= enough;
         ++group.element) {
      int64_t before = found.passes;
      for (group.lane = 0; group.lane < counts.lane;
           group.lane += groups->lanes) {
        int64_t passes =
            tf_group_demand(access, shared, groups, group, &demand);
        found.passes += passes;
        found.conflicts += tf_max(passes - 1, 0);
        if (passes > found.ways) {
          found.ways = passes;
          found.worst = group;
        }
      }
      found.instructions += found.passes > before;
    }
  return found;
}
