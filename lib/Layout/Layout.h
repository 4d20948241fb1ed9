//===- Layout.h - One representation for every layout -------------*- C -*-===//
//
// A layout says which element of a matrix each register slot holds. A slot is
// three hardware indices: warp, lane and element. Each index is read as a
// number with mixed radices, and each of its digits moves along one axis.
//
// The accumulator of mma.sync.m16n8k16, with the low digits first:
//
//   lane:     4 along columns, stride 2     8 along rows, stride 1
//   element:  2 along columns, stride 1     2 along rows, stride 8
//
// Lane 6 has the digits (2, 1) and element 3 has (1, 1), so that slot holds
// row 1 + 8 = 9, column 2 * 2 + 1 = 5.
//
// Extents need not be powers of two. Digits add, so an XOR swizzle is not a
// layout in this sense; no register fragment needs one.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_LAYOUT_LAYOUT_H
#define TILEFIT_LAYOUT_LAYOUT_H

#include "Support/Status.h"
#include "tilefit/Layout.h"

typedef enum tf_index {
  TF_WARP,
  TF_LANE,
  TF_ELEMENT,
  TF_INDEX_COUNT
} tf_index_t;

typedef enum tf_axis {
  TF_ROW,
  TF_COLUMN,
  TF_BLOCK,
  /// Slots that differ only in this digit hold the same element.
  TF_REPLICATED,
  /// Slots where this digit is not 0 hold nothing.
  TF_PADDING,
} tf_axis_t;

/// The axes before TF_REPLICATED are the coordinates of a position.
enum { TF_COORDINATE_COUNT = TF_REPLICATED };

enum { TF_OPERAND_COUNT = TILEFIT_OPERAND_ACC + 1, TF_MAX_DIGITS = 12 };

typedef struct tf_digit {
  tf_axis_t axis;
  int32_t extent, stride;
} tf_digit_t;

/// The digits of one index, low first. None has extent 1, and none merely
/// continues the one before, so equal layouts have equal digits.
typedef struct tf_digits {
  int32_t count;
  tf_digit_t at[TF_MAX_DIGITS];
} tf_digits_t;

typedef struct tilefit_layout {
  tf_digits_t index[TF_INDEX_COUNT];
} tf_layout_t;

#define TF_FOR_EACH_DIGIT(digit, digits)                                       \
  for (const tf_digit_t *digit = (digits)->at;                                 \
       (digit) != (digits)->at + (digits)->count; ++(digit))

#define TF_FOR_EACH_AXIS(axis)                                                 \
  for (int axis = TF_ROW; (axis) <= TF_COLUMN; ++(axis))

/// A distance in elements, by TF_ROW and TF_COLUMN.
typedef struct tf_offset {
  int64_t at[2];
} tf_offset_t;

/// Gives `index` a new highest digit.
void tf_layout_add(tf_layout_t *layout, tf_index_t index, int64_t extent,
                   tf_axis_t axis, int64_t stride);

/// Gives `index` a new highest digit that repeats, along `axis`, all that the
/// layout covers so far.
void tf_layout_repeat(tf_layout_t *layout, tf_index_t index, int64_t extent,
                      tf_axis_t axis);

/// Gives `index` the part of `digits` that counts from `from` up to `to`, as
/// its highest digits. Both must fall between digits, or divide one.
void tf_layout_add_slice(tf_layout_t *layout, tf_index_t index,
                         const tf_digits_t *digits, int64_t from, int64_t to);

/// How many values `index` takes.
int64_t tf_layout_count(const tf_layout_t *layout, tf_index_t index);

/// How far the layout reaches along `axis`.
int64_t tf_layout_extent(const tf_layout_t *layout, tf_axis_t axis);

/// The offset that `digits` give to the number `index`.
tf_offset_t tf_digits_offset(const tf_digits_t *digits, int64_t index);

/// The first of the slots that hold a position.
tilefit_slot_t tf_layout_first_slot(const tf_layout_t *layout,
                                    tilefit_position_t at);

/// How many values of `index` hold the same elements.
int64_t tf_layout_copies(const tf_layout_t *layout, tf_index_t index);

/// What the index of the copy `number` has more than that of the first.
int64_t tf_layout_copy_distance(const tf_layout_t *layout, tf_index_t index,
                                int64_t number);

/// How many of a lane's elements at a time, up to `limit`, are neighbours in a
/// row and start at a multiple of their number. `limit` is a power of two.
int64_t tf_layout_run(const tf_layout_t *layout, int64_t limit);

/// For a lane that may take its elements in any order: neighbours in a row go
/// first, and copies are left out.
tf_layout_t tf_layout_put_run_first(const tf_layout_t *map);

/// Exchanges rows and columns.
void tf_layout_transpose(tf_layout_t *layout);

bool tf_layout_equals(const tf_layout_t *a, const tf_layout_t *b);

/// Whether two layouts of one matrix give each lane the same elements, in
/// whatever order, so that converting between them moves no data across lanes.
bool tf_layouts_share_lanes(const tf_layout_t *a, const tf_layout_t *b);

/// Copies a layout for a caller of the public API.
tilefit_status_t tf_layout_clone(const tf_layout_t *layout,
                                 tilefit_layout_t **out_layout,
                                 tilefit_error_t *out_error);

/// "warp", "lane" or "element".
const char *tf_index_name(tf_index_t index);

/// "a", "b" or "acc".
const char *tf_operand_name(tilefit_operand_t operand);

/// Guards a public function against a number that is no operand.
tilefit_status_t tf_operand_validate(tilefit_operand_t operand,
                                     tilefit_error_t *out_error);

#endif // TILEFIT_LAYOUT_LAYOUT_H
