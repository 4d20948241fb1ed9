//===- Copy.c - From global to shared memory ------------------------------===//
//
// Each step moves in chunks of one vector. Consecutive threads take consecutive
// chunks of a panel, so loads coalesce and stores have no bank conflicts. What
// lies outside the matrix becomes zero.
//
// A vector is the widest that the matrix's static sizes allow. Whether it has
// aligned vectors may be known only at run time. If it has not, each chunk is
// gathered element by element.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Emit/Copy.h"

#include "Backend/Codegen/Codegen.h"

#include <inttypes.h>

enum { WORD_BYTES = 4, MIN_ASYNC_BYTES = 4, TRANSPOSED_ROWS = 4 };

/// Rows that are not even whole words are gathered into the widest chunks.
static int64_t widest_vector(const tf_view_t *view) {
  int64_t bytes = TF_VECTOR_BYTES;
  int64_t stride = tf_known_value(view->strides[TF_ROW]),
          columns = tf_known_value(view->sizes[TF_COLUMN]);
  if (stride > 0)
    bytes = tf_gcd(bytes, stride);
  if (columns > 0)
    bytes = tf_gcd(bytes, columns * view->element_bytes);
  return bytes < WORD_BYTES ? TF_VECTOR_BYTES : bytes;
}

static int64_t extent_along(const tf_shared_layout_t *shared, tf_axis_t axis) {
  return axis == TF_ROW ? shared->rows : shared->columns;
}

/// If a panel has too few rows for all the warps, they form groups that take a
/// panel each. Returns the number of groups that leaves a thread fewest chunks.
static int64_t count_groups(const tf_copier_t *copy, int64_t threads,
                            int64_t panels) {
  int64_t lanes = tf_plan_warp_size(copy->kernel->env, copy->kernel->plan);
  int64_t best = 1, fewest = INT64_MAX;
  for (int64_t groups = 1; groups <= panels; ++groups) {
    if (threads % (groups * tf_max(lanes, copy->row_threads)))
      continue;
    int64_t rows = threads / groups / copy->row_threads;
    int64_t chunks =
        tf_ceil_div(copy->shared->rows, rows) * tf_ceil_div(panels, groups);
    if (chunks < fewest) {
      best = groups;
      fewest = chunks;
    }
  }
  return best;
}

tf_copier_t tf_copier_begin(tf_kernel_t *kernel, tilefit_operand_t input,
                            const tf_view_t *view,
                            const tf_placement_t *placement) {
  const tf_shared_layout_t *shared = &placement->shared;
  tf_copier_t copy = {kernel, &kernel->builder, *view, .shared = shared};
  copy.k_axis = tf_codegen_axis(placement, TF_K);
  copy.is_async = kernel->plan->pipeline.copies[input] == TF_COPY_ASYNC;
  copy.transposes =
      placement->major != tf_problem_major(&kernel->env->problem, input);
  copy.chunk_bytes = tf_min(
      shared->pitch, copy.transposes ? TF_VECTOR_BYTES : widest_vector(view));
  const tf_operand_t *operand = &kernel->env->problem.operands[input];
  if (operand->is_narrowed) {
    copy.narrow = tf_register_type(copy.b, operand->type);
    copy.chunk_bytes =
        TF_VECTOR_BYTES / view->element_bytes * shared->element_bytes;
  }
  copy.chunk_columns = copy.chunk_bytes / shared->element_bytes;
  copy.row_threads = shared->pitch / copy.chunk_bytes;
  int64_t threads = tf_plan_threads(kernel->env, kernel->plan),
          width = tf_panel_columns(shared);
  int64_t groups = count_groups(&copy, threads, shared->columns / width);
  copy.pass =
      (tf_offset_t){{threads / groups / copy.row_threads, groups * width}};
  int64_t count = 1;
  TF_FOR_EACH_AXIS (axis) {
    int64_t passes =
        tf_ceil_div(extent_along(shared, axis), copy.pass.at[axis]);
    copy.order.at[copy.order.count++] =
        (tf_digit_t){axis, (int32_t)passes, (int32_t)copy.pass.at[axis]};
    count *= passes;
  }
  copy.chunks = tf_kernel_allocate(kernel, count);
  return copy;
}

/// The copy of one step, by the running thread.
static tf_copier_t at_step(const tf_copier_t *all, MlirValue step) {
  tf_copier_t copy = *all;
  tf_builder_t *b = copy.b;
  MlirValue thread = copy.kernel->thread;
  copy.has_vectors = tf_view_has_vectors(b, &copy.view, copy.chunk_bytes);
  copy.view = tf_view_advance(b, copy.view, copy.k_axis,
                              extent_along(copy.shared, copy.k_axis), step);
  MlirValue row = tf_div_by(b, thread, copy.row_threads);
  MlirValue column =
      tf_mul_by(b, tf_rem_by(b, thread, copy.row_threads), copy.chunk_columns);
  int64_t rows = copy.pass.at[TF_ROW], width = tf_panel_columns(copy.shared);
  if (copy.pass.at[TF_COLUMN] > width) {
    column = tf_add(b, column, tf_mul_by(b, tf_div_by(b, row, rows), width));
    row = tf_rem_by(b, row, rows);
  }
  copy.first = (tf_coordinate_t){{row, column}};
  return copy;
}

/// The last passes may have more threads than there are chunks.
static MlirValue is_in_buffer(const tf_copier_t *copy, tf_offset_t offset) {
  tf_builder_t *b = copy->b;
  MlirValue is_in = TF_NO_VALUE;
  TF_FOR_EACH_AXIS (axis) {
    int64_t left = extent_along(copy->shared, axis) - offset.at[axis];
    if (left < copy->pass.at[axis])
      is_in = tf_both(
          b, is_in,
          tf_is_less(b, copy->first.at[axis], tf_constant(b, b->i32, left)));
  }
  return is_in;
}

/// A vector of whole registers, as far as there are any.
static MlirType bits_type(const tf_builder_t *b, int64_t bytes) {
  int64_t word = tf_min(bytes, WORD_BYTES);
  return tf_vector_of(bytes / word, tf_integer_of(b, word));
}

/// A chunk as it was loaded, in the type of shared memory.
static MlirValue narrowed(const tf_copier_t *copy, MlirValue chunk) {
  tf_builder_t *b = copy->b;
  if (!copy->narrow.ptr)
    return chunk;
  chunk = tf_bitcast(b, chunk,
                     tf_vector_of(copy->chunk_columns, copy->view.element));
  return tf_bitcast(b, tf_convert(b, chunk, copy->narrow),
                    bits_type(b, copy->chunk_bytes));
}

/// Stores a chunk, in as many pieces as the swizzle makes of it.
static void store_chunk(const tf_copier_t *copy, MlirValue chunk,
                        MlirValue buffer, tf_coordinate_t coordinate,
                        tf_offset_t offset) {
  tf_builder_t *b = copy->b;
  const tf_shared_layout_t *shared = copy->shared;
  int64_t bytes =
      tf_min(tf_shared_layout_piece_bytes(shared), copy->chunk_bytes);
  int64_t count = copy->chunk_bytes / bytes;
  if (count > 1)
    chunk = tf_bitcast(b, chunk, tf_vector_of(count, tf_integer_of(b, bytes)));
  for (int64_t i = 0; i < count; ++i) {
    MlirValue piece = count > 1 ? tf_extract(b, chunk, i) : chunk;
    tf_store(b, piece, tf_shared_address(b, shared, buffer, coordinate, offset),
             bytes);
    offset.at[TF_COLUMN] += bytes / shared->element_bytes;
  }
}

/// Loads `count` neighbours, or zeros. It has no branch, so that several such
/// loads are in flight together.
static MlirValue load_or_zero(tf_builder_t *b, const tf_view_t *view,
                              int64_t count, tf_coordinate_t coordinate,
                              tf_offset_t offset) {
  MlirType element = tf_integer_of(b, view->element_bytes);
  MlirType type = count > 1 ? tf_vector_of(count, element) : element;
  MlirValue exists = tf_view_contains(b, view, coordinate, offset);
  MlirValue address = tf_view_address(b, view, coordinate, offset);
  address = tf_select(b, exists, address, view->origin);
  MlirValue loaded = tf_load(b, type, address, count * view->element_bytes);
  return tf_select(b, exists, loaded, tf_zero(b, type));
}

static MlirValue chunk_of(const tf_copier_t *copy, MlirValue *elements) {
  tf_builder_t *b = copy->b;
  MlirValue chunk =
      tf_vector_from(b, (tf_values_t){elements, copy->chunk_columns});
  return tf_bitcast(b, chunk, bits_type(b, copy->chunk_bytes));
}

/// The slow path. It stays a loop, to cost the fast path no registers.
static void gather(const tf_copier_t *copy, MlirValue buffer) {
  tf_builder_t *b = copy->b;
  tf_scope_t loop =
      tf_begin_for(b, tf_constant(b, b->i32, copy->chunks.count), TF_NO_VALUES);
  tf_coordinate_t coordinate =
      tf_coordinate_move(b, copy->first, &copy->order, loop.counter);
  MlirValue is_in = TF_NO_VALUE;
  TF_FOR_EACH_AXIS (axis) {
    int64_t extent = extent_along(copy->shared, axis);
    if (extent % copy->pass.at[axis])
      is_in = tf_both(
          b, is_in,
          tf_is_less(b, coordinate.at[axis], tf_constant(b, b->i32, extent)));
  }
  tf_scope_t in_buffer = tf_begin_if(b, is_in);
  MlirValue elements[TF_VECTOR_BYTES];
  for (int64_t i = 0; i < copy->chunk_columns; ++i)
    elements[i] =
        load_or_zero(b, &copy->view, 1, coordinate, (tf_offset_t){{0, i}});
  store_chunk(copy, chunk_of(copy, elements), buffer, coordinate,
              (tf_offset_t){0});
  tf_end_if(b, in_buffer);
  tf_end_for(b, loop, TF_NO_VALUES);
}

/// Stores one chunk of each of TRANSPOSED_ROWS rows. Where several rows share a
/// line, neighbouring threads take theirs in different orders, or they would
/// all be in the same banks.
static void store_rows(const tf_copier_t *copy,
                       MlirValue chunks[TRANSPOSED_ROWS], MlirValue buffer,
                       tf_coordinate_t coordinate) {
  tf_builder_t *b = copy->b;
  int64_t orders = tf_min(TF_LINE_BYTES / copy->shared->pitch, TRANSPOSED_ROWS);
  MlirValue first = coordinate.at[TF_ROW];
  MlirValue order = tf_rem_by(b, tf_div_by(b, first, TRANSPOSED_ROWS), orders);
  for (int64_t bit = 1; bit < orders; bit *= 2) {
    MlirValue stays =
        tf_is_equal_to(b, tf_binary_by(b, "arith.andi", order, bit), 0);
    MlirValue before[TRANSPOSED_ROWS];
    memcpy(before, chunks, sizeof before);
    for (int64_t i = 0; i < TRANSPOSED_ROWS; ++i)
      chunks[i] = tf_select(b, stays, before[i], before[i ^ bit]);
  }
  for (int64_t i = 0; i < TRANSPOSED_ROWS; ++i) {
    coordinate.at[TF_ROW] =
        tf_add(b, first, tf_binary_by(b, "arith.xori", order, i));
    store_chunk(copy, chunks[i], buffer, coordinate, (tf_offset_t){0});
  }
}

/// Transposes in registers. A thread takes the same chunk of TRANSPOSED_ROWS
/// rows, which is one vector of `stored` for each column.
static void copy_transposing(const tf_copier_t *copy, const tf_view_t *stored,
                             MlirValue buffer) {
  tf_builder_t *b = copy->b;
  // Eight lanes store together. They meet in no bank if they are two to a
  // column.
  tf_layout_t order = {0};
  tf_layout_add(&order, TF_ELEMENT, TRANSPOSED_ROWS, TF_ROW, 1);
  tf_layout_add(&order, TF_ELEMENT, copy->chunk_columns, TF_COLUMN, 1);
  tf_layout_repeat(&order, TF_LANE, TF_MATRIX_ROWS / TRANSPOSED_ROWS, TF_ROW);
  tf_layout_repeat(&order, TF_LANE, tf_min(copy->row_threads, TRANSPOSED_ROWS),
                   TF_COLUMN);
  tf_layout_repeat(&order, TF_LANE, copy->shared->rows / TF_MATRIX_ROWS,
                   TF_ROW);
  tf_layout_repeat(&order, TF_LANE,
                   copy->shared->columns / tf_layout_extent(&order, TF_COLUMN),
                   TF_COLUMN);

  tf_deal_t deal = tf_begin_deal(
      copy->kernel, tf_constant(b, b->i32, tf_layout_count(&order, TF_LANE)));
  tf_coordinate_t coordinate =
      tf_coordinate_of(b, &order.index[TF_LANE], deal.item);
  tf_coordinate_t source = {{coordinate.at[TF_COLUMN], coordinate.at[TF_ROW]}};
  MlirValue columns[TF_VECTOR_BYTES], elements[TF_VECTOR_BYTES],
      chunks[TRANSPOSED_ROWS];
  for (int64_t i = 0; i < copy->chunk_columns; ++i)
    columns[i] =
        load_or_zero(b, stored, TRANSPOSED_ROWS, source, (tf_offset_t){{i, 0}});
  for (int64_t row = 0; row < TRANSPOSED_ROWS; ++row) {
    for (int64_t i = 0; i < copy->chunk_columns; ++i)
      elements[i] = tf_extract(b, columns[i], row);
    chunks[row] = chunk_of(copy, elements);
  }
  store_rows(copy, chunks, buffer, coordinate);
  tf_end_deal(copy->kernel, deal);
}

static void copy_chunk_async(const tf_copier_t *copy, MlirValue buffer,
                             tf_offset_t offset) {
  tf_builder_t *b = copy->b;
  int64_t bytes = copy->chunk_bytes;
  tf_view_t view = tf_view_with_vectors(b, copy->view, bytes);
  MlirValue operands[3] = {
      tf_shared_address(b, copy->shared, buffer, copy->first, offset)};
  operands[1] = tf_view_address(b, &view, copy->first, offset);
  // The third is how many bytes to read. The rest are filled with zero.
  MlirValue exists = tf_view_contains(b, &view, copy->first, offset);
  MlirValue all = tf_constant(b, b->i32, bytes);
  operands[2] = tf_select(b, exists, all, tf_constant(b, b->i32, 0));
  tf_build_with(b, "nvvm.cp.async.shared.global", TF_NO_RESULT,
                (tf_values_t){operands, mlirValueIsNull(exists) ? 2 : 3},
                "size = %" PRId64
                " : i32, modifier = #nvvm<load_cache_modifier %s>",
                bytes, bytes == TF_VECTOR_BYTES ? "cg" : "ca");
}

void tf_copy_load(const tf_copier_t *copier, MlirValue step, MlirValue exists) {
  tf_copier_t copy = at_step(copier, step);
  tf_builder_t *b = copy.b;
  int64_t bytes = copy.chunk_columns * copy.view.element_bytes;
  tf_view_t view = tf_view_with_vectors(b, copy.view, bytes);
  MlirValue is_fast = tf_both(b, exists, copy.has_vectors);
  for (int64_t i = 0; i < copy.chunks.count; ++i) {
    tf_offset_t offset = tf_digits_offset(&copy.order, i);
    MlirValue is_wanted = tf_both(b, is_fast, is_in_buffer(&copy, offset));
    is_wanted =
        tf_both(b, is_wanted, tf_view_contains(b, &view, copy.first, offset));
    MlirValue address = tf_view_address(b, &view, copy.first, offset);
    copy.chunks.at[i] =
        tf_load_if(b, is_wanted, bits_type(b, bytes), address, bytes);
  }
}

void tf_copy_commit(const tf_copier_t *copier, MlirValue step,
                    MlirValue buffer) {
  tf_copier_t copy = at_step(copier, step);
  tf_builder_t *b = copy.b;
  int64_t bytes = copy.chunk_bytes;
  tf_scope_t fast = {0};
  if (copy.transposes) {
    tf_view_t stored = tf_view_transposed(&copy.view);
    fast =
        tf_begin_if(b, tf_view_has_vectors(
                           b, &stored, TRANSPOSED_ROWS * stored.element_bytes));
    stored = tf_view_with_vectors(b, stored, 0);
    copy_transposing(&copy, &stored, buffer);
    tf_begin_else(b, fast);
  } else if (!copy.is_async ||
             (bytes >= MIN_ASYNC_BYTES &&
              bytes <= tf_shared_layout_piece_bytes(copy.shared))) {
    fast = tf_begin_if(b, copy.has_vectors);
    for (int64_t i = 0; i < copy.chunks.count; ++i) {
      tf_offset_t offset = tf_digits_offset(&copy.order, i);
      tf_scope_t in_buffer = tf_begin_if(b, is_in_buffer(&copy, offset));
      if (copy.is_async)
        copy_chunk_async(&copy, buffer, offset);
      else
        store_chunk(&copy, narrowed(&copy, copy.chunks.at[i]), buffer,
                    copy.first, offset);
      tf_end_if(b, in_buffer);
    }
    if (mlirValueIsNull(copy.has_vectors))
      return;
    tf_begin_else(b, fast);
  }
  gather(&copy, buffer);
  tf_end_if(b, fast);
}
