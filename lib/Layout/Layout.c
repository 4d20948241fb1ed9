//===- Layout.c - One representation for every layout ---------------------===//

#include "Layout/Layout.h"

#include "Support/Math.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void tf_layout_add(tf_layout_t *layout, tf_index_t index, int64_t extent,
                   tf_axis_t axis, int64_t stride) {
  if (extent <= 1)
    return;
  if (axis >= TF_REPLICATED)
    stride = 0;
  tf_digits_t *digits = &layout->index[index];
  if (digits->count > 0) {
    tf_digit_t *last = &digits->at[digits->count - 1];
    if (last->axis == axis && (int64_t)last->stride * last->extent == stride) {
      last->extent *= (int32_t)extent;
      return;
    }
  }
  assert(digits->count < TF_MAX_DIGITS && "no tile splits an index this often");
  digits->at[digits->count++] =
      (tf_digit_t){axis, (int32_t)extent, (int32_t)stride};
}

void tf_layout_repeat(tf_layout_t *layout, tf_index_t index, int64_t extent,
                      tf_axis_t axis) {
  tf_layout_add(layout, index, extent, axis, tf_layout_extent(layout, axis));
}

void tf_layout_add_slice(tf_layout_t *layout, tf_index_t index,
                         const tf_digits_t *digits, int64_t from, int64_t to) {
  int64_t weight = 1;
  TF_FOR_EACH_DIGIT (digit, digits) {
    int64_t low = tf_max(from, weight);
    tf_layout_add(layout, index, tf_min(to, weight * digit->extent) / low,
                  digit->axis, digit->stride * (low / weight));
    weight *= digit->extent;
  }
}

int64_t tf_layout_count(const tf_layout_t *layout, tf_index_t index) {
  int64_t count = 1;
  TF_FOR_EACH_DIGIT (digit, &layout->index[index])
    count *= digit->extent;
  return count;
}

int64_t tf_layout_extent(const tf_layout_t *layout, tf_axis_t axis) {
  int64_t extent = 1;
  for (int index = 0; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &layout->index[index])
      if (digit->axis == axis)
        extent += (int64_t)(digit->extent - 1) * digit->stride;
  return extent;
}

tf_offset_t tf_digits_offset(const tf_digits_t *digits, int64_t index) {
  tf_offset_t offset = {0};
  TF_FOR_EACH_DIGIT (digit, digits) {
    if (digit->axis <= TF_COLUMN)
      offset.at[digit->axis] += index % digit->extent * digit->stride;
    index /= digit->extent;
  }
  return offset;
}

tilefit_slot_t tf_layout_first_slot(const tf_layout_t *layout,
                                    tilefit_position_t at) {
  const int64_t coordinates[TF_COORDINATE_COUNT] = {at.row, at.column,
                                                    at.block};
  int64_t values[TF_INDEX_COUNT] = {0};
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index) {
    int64_t weight = 1;
    TF_FOR_EACH_DIGIT (digit, &layout->index[index]) {
      if (digit->axis < TF_REPLICATED)
        values[index] +=
            coordinates[digit->axis] / digit->stride % digit->extent * weight;
      weight *= digit->extent;
    }
  }
  return (tilefit_slot_t){values[TF_WARP], values[TF_LANE], values[TF_ELEMENT]};
}

int64_t tf_layout_copies(const tf_layout_t *layout, tf_index_t index) {
  int64_t copies = 1;
  TF_FOR_EACH_DIGIT (digit, &layout->index[index])
    copies *= digit->axis == TF_REPLICATED ? digit->extent : 1;
  return copies;
}

int64_t tf_layout_copy_distance(const tf_layout_t *layout, tf_index_t index,
                                int64_t number) {
  int64_t distance = 0, weight = 1;
  TF_FOR_EACH_DIGIT (digit, &layout->index[index]) {
    if (digit->axis == TF_REPLICATED) {
      distance += number % digit->extent * weight;
      number /= digit->extent;
    }
    weight *= digit->extent;
  }
  return distance;
}

int64_t tf_layout_run(const tf_layout_t *layout, int64_t limit) {
  const tf_digits_t *elements = &layout->index[TF_ELEMENT];
  const tf_digit_t *first = elements->at;
  if (elements->count == 0 || first->axis != TF_COLUMN || first->stride != 1)
    return 1;
  int64_t run = tf_gcd(first->extent, limit);
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &layout->index[index])
      if (digit != first && digit->axis == TF_COLUMN)
        run = tf_gcd(run, digit->stride);
  return run;
}

tf_layout_t tf_layout_put_run_first(const tf_layout_t *map) {
  tf_layout_t ordered = *map;
  ordered.index[TF_ELEMENT] = (tf_digits_t){0};
  const tf_digits_t *digits = &map->index[TF_ELEMENT];
  int64_t run = 1;
  for (int i = 0; i < digits->count; ++i)
    TF_FOR_EACH_DIGIT (digit, digits)
      if (digit->axis == TF_COLUMN && digit->stride == run)
        run *= digit->extent;
  tf_layout_add(&ordered, TF_ELEMENT, run, TF_COLUMN, 1);
  TF_FOR_EACH_DIGIT (digit, digits)
    if (digit->axis == TF_ROW ||
        (digit->axis == TF_COLUMN && digit->stride >= run))
      tf_layout_add(&ordered, TF_ELEMENT, digit->extent, digit->axis,
                    digit->stride);
  return ordered;
}

void tf_layout_transpose(tf_layout_t *layout) {
  for (int index = 0; index < TF_INDEX_COUNT; ++index)
    for (int i = 0; i < layout->index[index].count; ++i) {
      tf_axis_t *axis = &layout->index[index].at[i].axis;
      if (*axis == TF_ROW || *axis == TF_COLUMN)
        *axis = *axis == TF_ROW ? TF_COLUMN : TF_ROW;
    }
}

static bool have_same_digits(const tf_layout_t *a, const tf_layout_t *b,
                             tf_index_t index) {
  const tf_digits_t *x = &a->index[index], *y = &b->index[index];
  return x->count == y->count &&
         memcmp(x->at, y->at, (size_t)x->count * sizeof(tf_digit_t)) == 0;
}

bool tf_layout_equals(const tf_layout_t *a, const tf_layout_t *b) {
  return tf_layouts_share_lanes(a, b) && have_same_digits(a, b, TF_ELEMENT);
}

bool tf_layouts_share_lanes(const tf_layout_t *a, const tf_layout_t *b) {
  return have_same_digits(a, b, TF_WARP) && have_same_digits(a, b, TF_LANE);
}

tilefit_status_t tf_layout_clone(const tf_layout_t *layout,
                                 tilefit_layout_t **out_layout,
                                 tilefit_error_t *out_error) {
  *out_layout = malloc(sizeof *layout);
  if (!*out_layout)
    return TF_NO_MEMORY(out_error);
  **out_layout = *layout;
  return TILEFIT_OK;
}

const char *tf_index_name(tf_index_t index) {
  static const char *const names[] = {"warp", "lane", "element"};
  return names[index];
}

const char *tf_operand_name(tilefit_operand_t operand) {
  static const char *const names[] = {"a", "b", "acc"};
  return names[operand];
}

tilefit_status_t tf_operand_validate(tilefit_operand_t operand,
                                     tilefit_error_t *out_error) {
  if ((unsigned)operand >= TF_OPERAND_COUNT)
    return TF_INVALID(out_error, "%d is not an operand", (int)operand);
  return TILEFIT_OK;
}

void tilefit_layout_destroy(tilefit_layout_t *layout) { free(layout); }

tilefit_slot_t tilefit_layout_slots(const tilefit_layout_t *layout) {
  return (tilefit_slot_t){tf_layout_count(layout, TF_WARP),
                          tf_layout_count(layout, TF_LANE),
                          tf_layout_count(layout, TF_ELEMENT)};
}

tilefit_position_t tilefit_layout_shape(const tilefit_layout_t *layout) {
  return (tilefit_position_t){tf_layout_extent(layout, TF_ROW),
                              tf_layout_extent(layout, TF_COLUMN),
                              tf_layout_extent(layout, TF_BLOCK)};
}

bool tilefit_layout_locate(const tilefit_layout_t *layout, tilefit_slot_t slot,
                           tilefit_position_t *out_position) {
  const int64_t values[TF_INDEX_COUNT] = {slot.warp, slot.lane, slot.element};
  int64_t at[TF_COORDINATE_COUNT] = {0};
  for (int index = 0; index < TF_INDEX_COUNT; ++index) {
    int64_t rest = values[index];
    if (rest < 0)
      return false;
    TF_FOR_EACH_DIGIT (digit, &layout->index[index]) {
      int64_t value = rest % digit->extent;
      rest /= digit->extent;
      if (digit->axis == TF_PADDING && value != 0)
        return false;
      if (digit->axis < TF_REPLICATED)
        at[digit->axis] += value * digit->stride;
    }
    if (rest != 0)
      return false;
  }
  *out_position = (tilefit_position_t){at[TF_ROW], at[TF_COLUMN], at[TF_BLOCK]};
  return true;
}
