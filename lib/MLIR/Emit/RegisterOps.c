//===- RegisterOps.c - Computing on values with a layout ------------------===//

#include "MLIR/Emit/RegisterOps.h"

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

MlirValue tf_f32(tf_builder_t *b, double value) {
  return tf_constant_of(
      b, mlirFloatAttrDoubleGet(b->context, mlirF32TypeGet(b->context), value));
}

MlirValue tf_fadd(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_binary(&kernel->builder, "arith.addf", x[0], x[1]);
}

MlirValue tf_fmul(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_binary(&kernel->builder, "arith.mulf", x[0], x[1]);
}

MlirValue tf_fma(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_build(&kernel->builder, "llvm.intr.fma", mlirValueGetType(x[0]),
                  TF_VALUES(x[0], x[1], x[2]));
}

MlirValue tf_fmax(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_binary(&kernel->builder, "llvm.intr.maxnum", x[0], x[1]);
}

MlirValue tf_exp2(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  MlirType type = mlirValueGetType(x[0]);
  if (kernel->env->target->arch->vendor == TF_AMD)
    return tf_call_intrinsic(b, "llvm.amdgcn.exp2", type, TF_VALUES(x[0]));
  return tf_build_with(b, "llvm.inline_asm", type, TF_VALUES(x[0]),
                       "asm_string = \"ex2.approx.ftz.f32 $0, $1;\", "
                       "constraints = \"=f,f\"");
}

//===----------------------------------------------------------------------===//
// Layouts
//===----------------------------------------------------------------------===//

static int64_t count_of(const tf_layout_t *layout) {
  return tf_layout_count(layout, TF_ELEMENT);
}

static tf_offset_t offset_of(const tf_layout_t *layout, int64_t element) {
  return tf_digits_offset(&layout->index[TF_ELEMENT], element);
}

/// The lane's element at `offset`, which is ignored along a broadcast axis.
static MlirValue element_at(tf_builder_t *b, const tf_registers_t *x,
                            tf_offset_t offset) {
  int64_t element = 0, weight = 1;
  TF_FOR_EACH_DIGIT (digit, &x->layout.index[TF_ELEMENT]) {
    element += offset.at[digit->axis] / digit->stride % digit->extent * weight;
    weight *= digit->extent;
  }
  return tf_registers_element(b, x, element);
}

static tf_layout_t without_columns(const tf_layout_t *layout) {
  tf_layout_t rows = {0};
  for (tf_index_t index = TF_WARP; index < TF_INDEX_COUNT; ++index)
    TF_FOR_EACH_DIGIT (digit, &layout->index[index]) {
      if (digit->axis != TF_COLUMN)
        tf_layout_add(&rows, index, digit->extent, digit->axis, digit->stride);
      else if (index != TF_ELEMENT)
        tf_layout_add(&rows, index, digit->extent, TF_REPLICATED, 0);
    }
  return rows;
}

tf_coordinate_t tf_first_coordinate(tf_kernel_t *kernel,
                                    const tf_layout_t *layout) {
  tf_builder_t *b = &kernel->builder;
  return tf_coordinate_move(
      b, tf_coordinate_of(b, &layout->index[TF_WARP], kernel->warp),
      &layout->index[TF_LANE], kernel->lane);
}

/// The same, where a compiler would keep something of each element between
/// steps.
static tf_coordinate_t first_anew(tf_kernel_t *kernel,
                                  const tf_layout_t *layout) {
  tf_indices_t old = tf_kernel_renew_indices(kernel);
  tf_coordinate_t first = tf_first_coordinate(kernel, layout);
  tf_kernel_restore_indices(kernel, old);
  return first;
}

/// Registers with a value for each element, which the caller sets.
static tf_registers_t unpacked(tf_kernel_t *kernel, const tf_layout_t *layout) {
  tf_registers_t x = {.layout = *layout, .packing = {.elements = 1, 1}};
  if (!kernel->is_out_of_memory)
    x.values = tf_kernel_allocate(kernel, count_of(layout));
  return x;
}

/// Gathers each so many values of unpacked registers into a vector.
static tf_registers_t pack(tf_builder_t *b, tf_registers_t x, int64_t count) {
  if (count == 1)
    return x;
  x.packing.elements = count;
  x.values.count /= count;
  for (int64_t i = 0; i < x.values.count; ++i)
    x.values.at[i] =
        tf_vector_from(b, (tf_values_t){x.values.at + i * count, count});
  return x;
}

static tf_registers_t filled(tf_kernel_t *kernel, const tf_layout_t *layout,
                             MlirValue value) {
  tf_registers_t x = unpacked(kernel, layout);
  for (int64_t i = 0; i < x.values.count; ++i)
    x.values.at[i] = value;
  return x;
}

tf_registers_t tf_scalar(tf_kernel_t *kernel, MlirValue value) {
  return filled(kernel, &(tf_layout_t){0}, value);
}

tf_registers_t tf_rows_of(tf_kernel_t *kernel, const tf_layout_t *layout,
                          MlirValue value) {
  tf_layout_t rows = without_columns(layout);
  return filled(kernel, &rows, value);
}

tf_registers_t tf_row_numbers(tf_kernel_t *kernel, const tf_layout_t *layout) {
  tf_registers_t rows = tf_rows_of(
      kernel, layout, tf_first_coordinate(kernel, layout).at[TF_ROW]);
  for (int64_t i = 0; i < rows.values.count; ++i)
    rows.values.at[i] = tf_add_by(&kernel->builder, rows.values.at[i],
                                  offset_of(&rows.layout, i).at[TF_ROW]);
  return rows;
}

//===----------------------------------------------------------------------===//
// Maps and reductions
//===----------------------------------------------------------------------===//

tf_registers_t tf_map_over(tf_kernel_t *kernel, tf_element_fn *function,
                           const tf_registers_t *operands, size_t count) {
  tf_builder_t *b = &kernel->builder;
  tf_registers_t result = unpacked(kernel, &operands->layout);
  bool keeps_type = true;
  for (int64_t i = 0; i < result.values.count; ++i) {
    MlirValue x[TF_MAX_MAP_OPERANDS] = {tf_registers_element(b, operands, i)};
    for (size_t j = 1; j < count; ++j)
      x[j] = element_at(b, &operands[j], offset_of(&result.layout, i));
    result.values.at[i] = function(kernel, x);
    keeps_type = mlirTypeEqual(mlirValueGetType(result.values.at[i]),
                               mlirValueGetType(x[0]));
  }
  return pack(b, result, keeps_type ? operands->packing.elements : 1);
}

tf_registers_t tf_reduce(tf_kernel_t *kernel, tf_element_fn *function,
                         tf_registers_t x) {
  tf_values_t row = tf_kernel_allocate(kernel, count_of(&x.layout));
  tf_registers_t rows = tf_rows_of(kernel, &x.layout, TF_NO_VALUE);
  for (int64_t i = 0; i < rows.values.count; ++i) {
    int64_t first = 0, count = 0;
    for (int64_t j = 0; j < row.count; ++j)
      if (offset_of(&x.layout, j).at[TF_ROW] ==
          offset_of(&rows.layout, i).at[TF_ROW])
        row.at[count++] = tf_registers_element(&kernel->builder, &x, j);
    // Two chains hide each other's latency, and hold only two registers.
    for (; first + 2 < count; ++first)
      row.at[first + 2] =
          function(kernel, (MlirValue[]){row.at[first], row.at[first + 2]});
    rows.values.at[i] = count > 1 ? function(kernel, row.at + first) : *row.at;
  }
  return rows;
}

MlirValue tf_swap_with_lane(tf_kernel_t *kernel, MlirValue word, int64_t bit) {
  tf_builder_t *b = &kernel->builder;
  MlirValue offset = tf_constant(b, b->i32, bit);
  MlirValue width =
      tf_constant(b, b->i32, tf_plan_warp_size(kernel->env, kernel->plan));
  MlirOperationState state =
      tf_op_state(b, "gpu.shuffle", TF_VALUES(word, offset, width));
  tf_op_add_attributes(&state, "mode = #gpu<shuffle_mode xor>");
  mlirOperationStateAddResults(&state, 2, (MlirType[]){b->i32, b->i1});
  return mlirOperationGetResult(tf_op_insert(b, &state), 0);
}

tf_registers_t tf_reduce_lanes(tf_kernel_t *kernel, tf_element_fn *function,
                               const tf_layout_t *layout, tf_registers_t rows) {
  tf_builder_t *b = &kernel->builder;
  tf_registers_t all = unpacked(kernel, &rows.layout);
  for (int64_t i = 0; i < all.values.count; ++i) {
    MlirValue x[2] = {tf_registers_element(b, &rows, i)};
    int64_t weight = 1;
    TF_FOR_EACH_DIGIT (digit, &layout->index[TF_LANE]) {
      for (int64_t bit = 1; digit->axis == TF_COLUMN && bit < digit->extent;
           bit *= 2) {
        MlirValue word = tf_swap_with_lane(kernel, tf_bitcast(b, x[0], b->i32),
                                           bit * weight);
        x[1] = tf_bitcast(b, word, mlirValueGetType(x[0]));
        x[0] = function(kernel, x);
      }
      weight *= digit->extent;
    }
    all.values.at[i] = x[0];
  }
  return all;
}

static MlirValue subtract(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_sub(&kernel->builder, x[0], x[1]);
}

tf_registers_t tf_keep_columns(tf_kernel_t *kernel, tf_registers_t x,
                               tf_registers_t limits, MlirValue fill) {
  enum { SIGNED_LESS = 2 };
  tf_builder_t *b = &kernel->builder;
  // From the lane's first column on, each element's is a constant.
  tf_registers_t first =
      tf_scalar(kernel, first_anew(kernel, &x.layout).at[TF_COLUMN]);
  limits = tf_map(kernel, subtract, limits, first);
  tf_registers_t kept = unpacked(kernel, &x.layout);
  for (int64_t i = 0; i < kept.values.count; ++i) {
    tf_offset_t offset = offset_of(&x.layout, i);
    MlirValue column = tf_constant(b, b->i32, offset.at[TF_COLUMN]);
    MlirValue limit = element_at(b, &limits, offset);
    MlirValue is_kept =
        tf_build_with(b, "arith.cmpi", b->i1, TF_VALUES(column, limit),
                      "predicate = %d", SIGNED_LESS);
    kept.values.at[i] =
        tf_select(b, is_kept, tf_registers_element(b, &x, i), fill);
  }
  return kept;
}

tf_registers_t tf_registers_convert(tf_kernel_t *kernel, tf_registers_t x,
                                    const tf_layout_t *layout, tf_type_t type) {
  tf_builder_t *b = &kernel->builder;
  tf_registers_t result = unpacked(kernel, layout);
  for (int64_t i = 0; i < result.values.count; ++i)
    result.values.at[i] = element_at(b, &x, offset_of(layout, i));
  result = pack(b, result, 2);
  result.type = type;
  for (int64_t i = 0; i < result.values.count; ++i)
    result.values.at[i] =
        tf_convert(b, result.values.at[i], tf_register_type(b, type));
  return result;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

tf_registers_t tf_registers_load(tf_kernel_t *kernel, const tf_view_t *view,
                                 const tf_layout_t *layout) {
  tf_builder_t *b = &kernel->builder;
  tf_coordinate_t first = first_anew(kernel, layout);
  int64_t run = tf_layout_run(layout, TF_VECTOR_BYTES / view->element_bytes);
  tf_registers_t x = unpacked(kernel, layout);
  for (int64_t i = 0; i < x.values.count; i += run) {
    MlirValue loaded = tf_view_load(b, view, run, first, offset_of(layout, i));
    for (int64_t j = 0; j < run; ++j)
      x.values.at[i + j] = tf_extract(b, loaded, j);
  }
  return x;
}

void tf_registers_store(tf_kernel_t *kernel, tf_registers_t x,
                        const tf_view_t *view) {
  tf_builder_t *b = &kernel->builder;
  tf_coordinate_t first = tf_first_coordinate(kernel, &x.layout);
  for (int64_t i = 0; i < x.values.count * x.packing.elements; ++i) {
    tf_offset_t offset = offset_of(&x.layout, i);
    tf_scope_t exists =
        tf_begin_if(b, tf_view_contains(b, view, first, offset));
    MlirValue element = tf_registers_element(b, &x, i);
    tf_store(b, element, tf_view_address(b, view, first, offset),
             view->element_bytes);
    tf_end_if(b, exists);
  }
}

void tf_registers_share(tf_kernel_t *kernel, tf_registers_t x,
                        const tf_shared_layout_t *shared, MlirValue buffer) {
  tf_builder_t *b = &kernel->builder;
  tf_coordinate_t first = tf_first_coordinate(kernel, &x.layout);
  for (int64_t i = 0; i < x.values.count * x.packing.elements; ++i) {
    MlirValue element = tf_registers_element(b, &x, i);
    tf_store(
        b, element,
        tf_shared_address(b, shared, buffer, first, offset_of(&x.layout, i)),
        shared->element_bytes);
  }
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Moves the values of all to one new list, which they then share.
static tf_values_t join(tf_kernel_t *kernel, tf_registers_t *const *carried) {
  int64_t count = 0;
  for (tf_registers_t *const *x = carried; *x; ++x)
    count += (*x)->values.count;
  tf_values_t all = tf_kernel_allocate(kernel, count);
  if (kernel->is_out_of_memory)
    return TF_NO_VALUES;
  for (MlirValue *next = all.at; *carried; ++carried) {
    tf_values_t *own = &(*carried)->values;
    own->at = memcpy(next, own->at, own->count * sizeof *next);
    next += own->count;
  }
  return all;
}

tf_scope_t tf_begin_loop(tf_kernel_t *kernel, MlirValue limit,
                         tf_registers_t *const *carried) {
  return tf_begin_for(&kernel->builder, limit, join(kernel, carried));
}

void tf_end_loop(tf_kernel_t *kernel, tf_scope_t scope,
                 tf_registers_t *const *carried) {
  tf_end_for(&kernel->builder, scope, join(kernel, carried));
}
