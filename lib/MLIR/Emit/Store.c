//===- Store.c - From the accumulator to the result -----------------------===//

#include "MLIR/Emit/Store.h"

#include "MLIR/Emit/RegisterOps.h"

tf_output_t tf_output_of(tf_kernel_t *kernel, const tf_epilogue_t *epilogue,
                         const tf_task_t *task) {
  tf_builder_t *b = &kernel->builder;
  const tilefit_operand_t acc = TILEFIT_OPERAND_ACC;
  tf_dim_t major = tf_problem_major(&kernel->env->problem, acc);
  tf_output_t output = {
      kernel, epilogue,
      .result = tf_view_strided(b, &epilogue->result, task, acc, major)};
  if (!epilogue->fill.ptr && !mlirValueIsNull(epilogue->initial.address))
    output.initial = tf_view_strided(b, &epilogue->initial, task, acc, major);
  for (int32_t i = 0; i < epilogue->operand_count; ++i)
    output.operands[i] =
        tf_view_strided(b, &epilogue->operands[i], task, acc, major);
  return output;
}

tf_epilogue_inputs_t tf_output_load(const tf_output_t *output, int64_t count,
                                    tf_coordinate_t coordinate,
                                    tf_offset_t offset) {
  tf_builder_t *b = &output->kernel->builder;
  tf_epilogue_inputs_t inputs = {0};
  if (!mlirValueIsNull(output->initial.origin))
    inputs.initial =
        tf_view_load(b, &output->initial, count, coordinate, offset);
  for (int32_t i = 0; i < output->epilogue->operand_count; ++i)
    inputs.operands[i] =
        tf_view_load(b, &output->operands[i], count, coordinate, offset);
  return inputs;
}

/// How many loads of C come before the first of their stores. The
/// compiler cannot move a load above a store to the same buffer by itself.
enum { BATCH_SIZE = 16, THRIFTY_BATCH_SIZE = 4 };
enum { QUAD_LANES = 4 };

typedef struct writer {
  tf_kernel_t *kernel;
  const tf_registers_t *acc;
  tf_output_t output;
  /// Where the lane's first element lies, and where its first access goes.
  tf_coordinate_t own, first;
  /// The neighbours in a row that a lane has.
  int64_t run;
  /// So many lanes exchange runs, until each has that many runs side by side.
  /// The runs that a lane gives are `span` elements apart.
  int64_t lanes, span;
} writer_t;

static int64_t access_elements(const writer_t *writer) {
  return writer->run * writer->lanes;
}

static int64_t access_bytes(const writer_t *writer) {
  return access_elements(writer) * writer->output.result.element_bytes;
}

/// The first of the lane's own elements that go into an access.
static int64_t first_element(const writer_t *writer, int64_t access) {
  int64_t element = access * writer->run;
  return element / writer->span * writer->span * writer->lanes +
         element % writer->span;
}

static tf_offset_t offset_of(const writer_t *writer, int64_t access) {
  return tf_digits_offset(&writer->acc->layout.index[TF_ELEMENT],
                          first_element(writer, access));
}

/// NVIDIA's accumulators give a lane only 4 bytes of a 16-bit row at a time,
/// and the next lanes the bytes after them. Such stores fill half a cache
/// sector each. If a lane also has the columns after those lanes', they can
/// exchange.
static void plan_exchange(writer_t *writer, const tf_layout_t *layout) {
  const tf_digit_t *quad = layout->index[TF_LANE].at;
  if (writer->run * writer->output.result.element_bytes * TF_BITS_PER_BYTE !=
          TF_REGISTER_BITS ||
      quad->axis != TF_COLUMN || quad->stride != writer->run ||
      quad->extent != QUAD_LANES)
    return;
  int64_t span = 1;
  TF_FOR_EACH_DIGIT (digit, &layout->index[TF_ELEMENT]) {
    if (digit->axis == TF_COLUMN && digit->stride == writer->run * QUAD_LANES) {
      writer->lanes = tf_gcd(digit->extent, QUAD_LANES);
      writer->span = span;
    }
    span *= digit->extent;
  }
}

static void locate(writer_t *writer) {
  tf_kernel_t *kernel = writer->kernel;
  tf_builder_t *b = &kernel->builder;
  tf_indices_t old = tf_kernel_renew_indices(kernel);
  writer->own = writer->first =
      tf_first_coordinate(kernel, &writer->acc->layout);
  MlirValue *column = &writer->first.at[TF_COLUMN];
  MlirValue lane = tf_rem_by(b, kernel->lane, writer->lanes);
  *column =
      tf_add(b, *column, tf_mul_by(b, lane, writer->run * (QUAD_LANES - 1)));
  tf_kernel_restore_indices(kernel, old);
}

/// Transposes the square of lanes and their runs, one bit of each at a time.
static MlirValue exchange(const writer_t *writer, MlirValue runs) {
  if (writer->lanes == 1)
    return runs;
  tf_builder_t *b = &writer->kernel->builder;
  MlirValue packed = tf_bitcast(b, runs, tf_vector_of(writer->lanes, b->i32));
  MlirValue words[QUAD_LANES];
  for (int64_t i = 0; i < writer->lanes; ++i)
    words[i] = tf_extract(b, packed, i);
  for (int64_t bit = 1; bit < writer->lanes; bit *= 2) {
    MlirValue is_low = tf_is_equal_to(
        b, tf_binary_by(b, "arith.andi", writer->kernel->lane, bit), 0);
    for (int64_t low = 0; low < writer->lanes; low = (low + bit + 1) & ~bit) {
      MlirValue *x = &words[low], *y = &words[low + bit];
      MlirValue received =
          tf_swap_with_lane(writer->kernel, tf_select(b, is_low, *y, *x), bit);
      *x = tf_select(b, is_low, *x, received);
      *y = tf_select(b, is_low, received, *y);
    }
  }
  packed = tf_vector_from(b, (tf_values_t){words, writer->lanes});
  return tf_bitcast(b, packed, mlirValueGetType(runs));
}

/// What one access stores.
static MlirValue result_at(const writer_t *writer, int64_t access) {
  tf_builder_t *b = &writer->kernel->builder;
  MlirValue elements[TF_VECTOR_BYTES];
  for (int64_t i = 0; i < writer->lanes; ++i) {
    int64_t first = first_element(writer, access) + i * writer->span;
    tf_epilogue_inputs_t inputs = tf_output_load(
        &writer->output, writer->run, writer->own,
        tf_digits_offset(&writer->acc->layout.index[TF_ELEMENT], first));
    MlirValue run = tf_epilogue_apply(
        writer->kernel, writer->output.epilogue,
        tf_registers_run(b, writer->acc, first, writer->run), &inputs);
    for (int64_t j = 0; j < writer->run; ++j)
      elements[i * writer->run + j] = tf_extract(b, run, j);
  }
  return exchange(
      writer,
      tf_vector_from(b, (tf_values_t){elements, access_elements(writer)}));
}

/// Whether two offsets lead both into the view or both out of it.
static bool share_a_guard(const tf_view_t *view, tf_offset_t x, tf_offset_t y) {
  TF_FOR_EACH_AXIS (axis)
    if (!mlirValueIsNull(view->limits[axis]) && x.at[axis] != y.at[axis])
      return false;
  return true;
}

static void write_batch(const writer_t *writer, int64_t first, int64_t count) {
  tf_builder_t *b = &writer->kernel->builder;
  const tf_view_t *view = &writer->output.result;
  MlirValue sums[BATCH_SIZE];
  tf_offset_t offsets[BATCH_SIZE];
  for (int64_t i = 0; i < count; ++i) {
    sums[i] = result_at(writer, first + i);
    offsets[i] = offset_of(writer, first + i);
  }
  for (int64_t i = 0; i < count; ++i) {
    if (mlirValueIsNull(sums[i]))
      continue;
    tf_scope_t exists =
        tf_begin_if(b, tf_view_contains(b, view, writer->first, offsets[i]));
    for (int64_t j = i; j < count; ++j)
      if (share_a_guard(view, offsets[i], offsets[j])) {
        tf_store(b, sums[j],
                 tf_view_address(b, view, writer->first, offsets[j]),
                 access_bytes(writer));
        sums[j] = TF_NO_VALUE;
      }
    tf_end_if(b, exists);
  }
}

static void write_all(writer_t *writer) {
  int64_t count = tf_layout_count(&writer->acc->layout, TF_ELEMENT) /
                  access_elements(writer);
  bool is_thrifty = writer->kernel->thrift.recomputes_addresses;
  int64_t size = is_thrifty ? THRIFTY_BATCH_SIZE : BATCH_SIZE;
  for (int64_t start = 0; start < count; start += size) {
    if (start == 0 || is_thrifty)
      locate(writer);
    write_batch(writer, start, tf_min(size, count - start));
  }
}

void tf_output_store(const tf_output_t *output, const tf_registers_t *acc) {
  tf_kernel_t *kernel = output->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_layout_t *layout = &acc->layout;
  const tf_view_t *view = &output->result;
  writer_t by_elements = {kernel,   acc,        *output,
                          .run = 1, .lanes = 1, .span = 1};
  writer_t by_runs = by_elements;
  by_runs.run = by_runs.span =
      tf_layout_run(layout, TF_VECTOR_BYTES / view->element_bytes);
  if (by_runs.run == 1) {
    write_all(&by_elements);
    return;
  }
  plan_exchange(&by_runs, layout);
  int64_t bytes = access_bytes(&by_runs);
  MlirValue is_fast = tf_view_has_vectors(b, view, bytes);
  if (mlirValueIsNull(is_fast)) {
    write_all(&by_runs);
    return;
  }
  // The fast path takes whole rows of the output tile: one guard for each.
  if (!mlirValueIsNull(view->limits[TF_COLUMN]))
    is_fast = tf_both(b, is_fast,
                      tf_is_equal_to(b, view->limits[TF_COLUMN],
                                     tf_layout_extent(layout, TF_COLUMN)));
  tf_output_t *whole = &by_runs.output;
  whole->result = tf_view_with_vectors(b, *view, bytes);
  whole->result.limits[TF_COLUMN] = TF_NO_VALUE;
  const tf_epilogue_t *epilogue = output->epilogue;
  if (!mlirValueIsNull(whole->initial.origin) &&
      tf_array_equals(&epilogue->initial, &epilogue->result))
    whole->initial = whole->result;
  tf_scope_t fast = tf_begin_if(b, is_fast);
  write_all(&by_runs);
  tf_begin_else(b, fast);
  write_all(&by_elements);
  tf_end_if(b, fast);
}
