//===- FlashSoftmax.c - A softmax, one step of the keys at a time ---------===//

#include "MLIR/Kernels/Flash.h"

#include <math.h>

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

/// The values of arith.cmpf's predicate.
enum { EQUAL = 1, LESS = 4 };

static MlirValue compare(tf_builder_t *b, MlirValue x, int predicate,
                         double y) {
  MlirValue other = tf_f32(b, y);
  return tf_build_with(b, "arith.cmpf", b->i1, TF_VALUES(x, other),
                       "predicate = %d", predicate);
}

static MlirValue convert(tf_builder_t *b, MlirValue x, MlirType type) {
  return tf_extract(b, tf_convert(b, tf_broadcast(b, x, 1), type), 0);
}

static MlirValue widen(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  return convert(b, x[0], mlirF32TypeGet(b->context));
}

static MlirValue divide(tf_kernel_t *kernel, const MlirValue *x) {
  return tf_binary(&kernel->builder, "arith.divf", x[0], x[1]);
}

static MlirValue cap(tf_kernel_t *kernel, const MlirValue *x) {
  MlirValue tanh = tf_build(&kernel->builder, "math.tanh",
                            mlirValueGetType(x[0]), TF_VALUES(x[0]));
  return tf_fmul(kernel, (MlirValue[]){tanh, x[1]});
}

/// The next three take a score, a mask, and the mask's scale or fill.
static MlirValue add_mask(tf_kernel_t *kernel, const MlirValue *x) {
  enum { HIDES = -1024 };
  tf_builder_t *b = &kernel->builder;
  MlirType type = mlirValueGetType(x[1]);
  MlirValue mask = widen(kernel, &x[1]);
  MlirValue sum = tf_fma(kernel, (MlirValue[]){mask, x[2], x[0]});
  if (tf_bytes_of_scalar(type) >= (int64_t)sizeof(float))
    return sum;
  // The program adds in the mask's type, where a large mask swallows the score.
  // That shows in a row that is wholly masked.
  MlirValue rounded = convert(b, sum, type);
  return tf_select(b, compare(b, mask, LESS, HIDES), widen(kernel, &rounded),
                   sum);
}

static MlirValue keep_if(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  return tf_select(b, tf_is_equal_to(b, x[1], 0), x[2], x[0]);
}

static MlirValue drop_if(tf_kernel_t *kernel, const MlirValue *x) {
  return keep_if(kernel, (MlirValue[]){x[2], x[1], x[0]});
}

/// Takes a row's number, the diagonal and the keys, of which the last two count
/// from the step's first key.
static MlirValue keys_seen(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  return tf_binary(b, "arith.minsi", tf_add(b, x[0], x[1]), x[2]);
}

MlirValue tf_softmax_reference(tf_kernel_t *kernel, const MlirValue *x) {
  // Until a row has seen a key, its exponentials must be 0 rather than NaN.
  tf_builder_t *b = &kernel->builder;
  return tf_select(b, compare(b, x[0], EQUAL, -INFINITY), tf_f32(b, 0), x[0]);
}

MlirValue tf_softmax_weight(tf_kernel_t *kernel, const MlirValue *x) {
  MlirValue less = tf_binary(&kernel->builder, "arith.subf", x[0], x[1]);
  MlirValue power = tf_fmul(kernel, (MlirValue[]){less, x[2]});
  return tf_exp2(kernel, &power);
}

/// The same in one operation fewer, from x[2] = -reference * factor.
static MlirValue fused_weight(tf_kernel_t *kernel, const MlirValue *x) {
  MlirValue power = tf_fma(kernel, x);
  return tf_exp2(kernel, &power);
}

/// A row that has seen no key has a sum of 0, and so becomes NaN.
static MlirValue inverse(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  return tf_build_with(b, "arith.divf", mlirValueGetType(x[0]),
                       TF_VALUES(tf_f32(b, 1), x[0]),
                       "fastmath = #arith.fastmath<afn>");
}

static MlirValue inverse_or_zero(tf_kernel_t *kernel, const MlirValue *x) {
  tf_builder_t *b = &kernel->builder;
  return tf_select(b, compare(b, x[0], EQUAL, 0), x[0], inverse(kernel, x));
}

tf_element_fn *tf_softmax_inverse(const tf_attention_t *formula) {
  return formula->zeroes_masked_rows ? inverse_or_zero : inverse;
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

/// A positive scale that nothing follows can wait for the exponential. A mask
/// may be as low as f32 goes, where any further factor would overflow.
static bool defers_scale(const tf_attention_t *formula) {
  return formula->scale > 0 && !formula->runtime_scale.value.ptr &&
         formula->soft_cap == 0 && !formula->mask_count;
}

MlirValue tf_softmax_factor(tf_builder_t *b, const tf_attention_t *formula) {
  return tf_f32(b, M_LOG2E * (defers_scale(formula) ? formula->scale : 1));
}

static tf_registers_t number(tf_kernel_t *kernel, double value) {
  return tf_scalar(kernel, tf_f32(&kernel->builder, value));
}

static tf_registers_t load(const tf_softmax_t *softmax, const tf_array_t *array,
                           MlirValue step) {
  tf_kernel_t *kernel = softmax->flash->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_task_t *task = &softmax->task->scores;
  tf_view_t view = tf_view_advance(
      b, tf_view_strided(b, array, task, TILEFIT_OPERAND_ACC, TF_N), TF_COLUMN,
      task->block[TF_N], step);
  return tf_registers_load(
      kernel, &view,
      &softmax->flash->views.scores.placements[TILEFIT_OPERAND_ACC].layout);
}

static tf_registers_t apply_formula(const tf_softmax_t *softmax,
                                    tf_registers_t scores, MlirValue step) {
  static tf_element_fn *const masks[] = {[TF_MASK_ADDS] = add_mask,
                                         [TF_MASK_KEEPS] = keep_if,
                                         [TF_MASK_DROPS] = drop_if};
  tf_kernel_t *kernel = softmax->flash->kernel;
  const tf_fused_attention_t *attention = &softmax->flash->own.attention;
  const tf_attention_t *formula = attention->formula;
  tf_registers_t operand = number(kernel, formula->scale);
  scores = tf_map(kernel, tf_fmul, scores, operand);
  if (formula->runtime_scale.value.ptr) {
    operand = load(softmax, &attention->runtime_scale, step);
    operand = tf_map(kernel, widen, operand);
    scores =
        tf_map(kernel, formula->divides ? divide : tf_fmul, scores, operand);
  }
  if (formula->soft_cap != 0) {
    operand = number(kernel, formula->soft_cap);
    scores = tf_map(kernel, cap, scores, operand);
  }
  for (int32_t i = 0; i < formula->mask_count; ++i) {
    const tf_mask_t *mask = &formula->masks[i];
    tf_registers_t loaded = load(softmax, &attention->masks[i], step);
    if (mask->is_extended)
      loaded = tf_map(kernel, widen, loaded);
    operand =
        number(kernel, mask->kind == TF_MASK_ADDS ? mask->scale : mask->fill);
    scores = tf_map(kernel, masks[mask->kind], scores, loaded, operand);
  }
  return scores;
}

static tf_registers_t hide_unseen(const tf_softmax_t *softmax,
                                  tf_registers_t scores, MlirValue step) {
  tf_kernel_t *kernel = softmax->flash->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_flash_task_t *task = softmax->task;
  MlirValue done = tf_mul_by(b, step, task->scores.block[TF_N]);
  tf_registers_t seen = tf_scalar(kernel, tf_sub(b, task->keys, done));
  if (!mlirValueIsNull(task->diagonal)) {
    tf_registers_t rows = tf_row_numbers(kernel, &scores.layout);
    tf_registers_t diagonal =
        tf_scalar(kernel, tf_sub(b, task->diagonal, done));
    seen = tf_map(kernel, keys_seen, rows, diagonal, seen);
  }
  return tf_keep_columns(kernel, scores, seen, tf_f32(b, -INFINITY));
}

tf_softmax_t tf_softmax_begin(const tf_flash_t *flash,
                              const tf_flash_task_t *task) {
  tf_kernel_t *kernel = flash->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_layout_t *layout =
      &flash->views.scores.placements[TILEFIT_OPERAND_ACC].layout;
  tf_softmax_t softmax = {flash, .task = task};
  softmax.max = tf_rows_of(kernel, layout, tf_f32(b, -INFINITY));
  softmax.sum = tf_rows_of(kernel, layout, tf_f32(b, 0));
  return softmax;
}

tf_registers_t tf_softmax_step(tf_softmax_t *softmax, tf_registers_t scores,
                               MlirValue step, bool is_whole) {
  tf_kernel_t *kernel = softmax->flash->kernel;
  const tf_attention_t *formula = softmax->flash->own.attention.formula;
  if (!defers_scale(formula))
    scores = apply_formula(softmax, scores, step);
  if (!is_whole)
    scores = hide_unseen(softmax, scores, step);

  tf_registers_t max = tf_reduce(kernel, tf_fmax, scores);
  max = tf_reduce_lanes(kernel, tf_fmax, &scores.layout, max);
  max = tf_map(kernel, tf_fmax, max, softmax->max);
  tf_registers_t reference = tf_map(kernel, tf_softmax_reference, max);
  tf_registers_t factor =
      tf_scalar(kernel, tf_softmax_factor(&kernel->builder, formula));
  softmax->correction =
      tf_map(kernel, tf_softmax_weight, softmax->max, reference, factor);
  softmax->max = max;

  if (defers_scale(formula)) {
    tf_registers_t negated = number(kernel, -M_LOG2E * formula->scale);
    tf_registers_t offset = tf_map(kernel, tf_fmul, reference, negated);
    scores = tf_map(kernel, fused_weight, scores, factor, offset);
  } else {
    scores = tf_map(kernel, tf_softmax_weight, scores, reference, factor);
  }
  tf_registers_t sum = tf_reduce(kernel, tf_fadd, scores);
  softmax->sum = tf_map(kernel, tf_fma, softmax->sum, softmax->correction, sum);
  return scores;
}

tf_registers_t tf_softmax_end(const tf_softmax_t *softmax,
                              tf_registers_t output) {
  const tf_flash_t *flash = softmax->flash;
  tf_kernel_t *kernel = flash->kernel;
  tf_registers_t sum = tf_reduce_lanes(
      kernel, tf_fadd,
      &flash->views.scores.placements[TILEFIT_OPERAND_ACC].layout,
      softmax->sum);
  if (flash->views.scores.plan.grid.split_k == 1) {
    sum = tf_map(kernel, tf_softmax_inverse(flash->own.attention.formula), sum);
    return tf_map(kernel, tf_fmul, output, sum);
  }
  const tf_registers_t rows[] = {[TF_ROW_MAX] = softmax->max,
                                 [TF_ROW_SUM] = sum};
  for (int i = 0; i < TF_STATISTIC_COUNT; ++i) {
    tf_view_t view =
        tf_view_strided(&kernel->builder, &flash->own.statistics[i],
                        &softmax->task->output, TILEFIT_OPERAND_ACC, TF_N);
    tf_registers_store(kernel, rows[i], &view);
  }
  return output;
}
