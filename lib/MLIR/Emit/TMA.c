//===- TMA.c - Copies by the tensor memory accelerator --------------------===//
//
// Sources: the CUDA Driver API's cuTensorMapEncodeTiled and
// cuTensorMapEncodeIm2col, and the PTX ISA's cp.async.bulk.tensor and
// createpolicy.
//
//===----------------------------------------------------------------------===//

#include "MLIR/Emit/TMA.h"

#include "Backend/Codegen/Codegen.h"

/// Whether a map needs a dimension for a loop that is not tiled.
static bool is_outer(const tf_array_t *array, const tf_iteration_t *loops,
                     int32_t loop) {
  return !tf_is_tiled(loops, loop) && tf_array_has_loop(array, loop) &&
         tf_known_value(loops->sizes[loop]) != 1;
}

static bool is_single(const tf_iteration_t *loops, int32_t loop) {
  return loop == TF_NO_LOOP || tf_known_value(loops->sizes[loop]) == 1;
}

static int32_t rank_of(const tf_array_t *array, const tf_iteration_t *loops) {
  int32_t rank = 2;
  for (int32_t loop = 0; loop < loops->count; ++loop)
    rank += is_outer(array, loops, loop);
  return rank;
}

bool tf_tma_can_address(const tf_array_t *array, const tf_iteration_t *loops) {
  for (int32_t loop = 0; loop < loops->count; ++loop)
    if (tf_array_has_loop(array, loop) &&
        tf_known_value(loops->sizes[loop]) > INT32_MAX)
      return false;
  return rank_of(array, loops) <= TF_MAX_MAP_RANK;
}

bool tf_tma_can_copy(const tf_array_t *array, const tf_iteration_t *loops,
                     tilefit_operand_t operand, tf_dim_t major) {
  int32_t rows = loops->tiled[tf_minor_dim(operand, major)];
  if (array->im2col.count &&
      (rank_of(array, loops) > 2 || !tf_im2col_suits_tma(&array->im2col) ||
       array->im2col.channels * tf_bytes_of_scalar(array->element) %
           TF_LINE_BYTES))
    return false;
  return tf_tma_can_address(array, loops) &&
         (is_single(loops, rows) || tf_array_has_loop(array, rows)) &&
         tf_array_row_alignment(array, loops, loops->tiled[major]) ==
             TF_VECTOR_BYTES;
}

/// A CUtensorMapDataType. TMA moves bits, but it rounds what it loads as tf32.
static int32_t data_type_of(tf_type_t computed, int64_t bytes) {
  enum { UINT8, UINT16, UINT32, UINT64 = 4, TFLOAT32 = 11 };
  if (computed == TF_TF32)
    return TFLOAT32;
  return bytes == sizeof(uint64_t) ? UINT64 : __builtin_ctzll(bytes);
}

/// Replaces a matrix's dimensions by the channels and those of its image.
static void map_image(tf_builder_t *host, const tf_array_t *array,
                      tf_tensor_map_t *map) {
  const tf_im2col_t *im2col = &array->im2col;
  map->is_im2col = true;
  map->rank = 1 + im2col->count;
  map->sizes[0] = tf_constant(host, host->i64, im2col->channels);
  map->windows[0].step = 1;
  for (int32_t d = 1; d < map->rank; ++d) {
    const tf_image_dim_t *dim = &im2col->dims[im2col->count - d];
    map->sizes[d] = dim->size;
    map->strides[d - 1] =
        tf_mul_by(host, dim->stride, tf_bytes_of_scalar(array->element));
    map->windows[d].step = dim->step;
    map->windows[d].lower = dim->offset;
    if (d < im2col->count)
      map->windows[d].upper = tf_image_upper_corner(dim);
  }
}

tf_tensor_t tf_tensor_capture(tf_kernel_t *kernel, tf_builder_t *host,
                              const tf_array_t *array,
                              const tf_iteration_t *loops,
                              tilefit_operand_t operand, tf_dim_t major,
                              const tf_shared_layout_t *shared,
                              int64_t box_rows) {
  tf_tensor_t tensor = {.rank = 2,
                        .loops = {loops->tiled[major],
                                  loops->tiled[tf_minor_dim(operand, major)]},
                        .box_rows = box_rows};
  for (int32_t loop = loops->count - 1; loop >= 0; --loop)
    if (is_outer(array, loops, loop))
      tensor.loops[tensor.rank++] = loop;
  tf_tensor_map_t map = {
      array->address,
      data_type_of(operand == TILEFIT_OPERAND_ACC
                       ? TF_NO_TYPE
                       : kernel->env->computed[operand],
                   shared->element_bytes),
      // 0 for none, then 1, 2 and 3 for rows of 32, 64 and 128 bytes.
      .swizzle = __builtin_ctzll(shared->pitch / TF_VECTOR_BYTES),
      .rank = tensor.rank,
      .box = {(int32_t)tf_panel_columns(shared), (int32_t)box_rows, 1, 1, 1}};
  for (int32_t d = 0; d < tensor.rank; ++d) {
    int32_t loop = tensor.loops[d];
    map.sizes[d] = loop == TF_NO_LOOP ? tf_constant(host, host->i64, 1)
                                      : loops->sizes[loop];
    if (d > 0)
      map.strides[d - 1] =
          is_single(loops, loop)
              ? tf_constant(host, host->i64, TF_VECTOR_BYTES)
              : tf_mul_by(host, array->strides[loop], shared->element_bytes);
  }
  if (array->im2col.count)
    map_image(host, array, &map);
  tensor.im2col = array->im2col;
  for (int32_t d = 1; d < tensor.im2col.count; ++d)
    tensor.im2col.dims[d].positions =
        tf_kernel_capture(kernel, tensor.im2col.dims[d].positions);
  tensor.map = tf_kernel_capture_map(kernel, &map);
  return tensor;
}

static MlirValue cache_policy(tf_builder_t *b, const char *priority) {
  return tf_build_with(b, "llvm.inline_asm", b->i64, TF_NO_VALUES,
                       "asm_string = \"createpolicy.fractional.L2::%s.b64 "
                       "$0, 1.0;\", constraints = \"=l\"",
                       priority);
}

void tf_tensor_evict_first(tf_builder_t *b, tf_tensor_t *tensor,
                           MlirValue condition) {
  // A load without a hint is evict_unchanged. evict_normal demotes the line,
  // and made products of many bands up to half slower.
  tensor->policy = tf_select(b, condition, cache_policy(b, "evict_first"),
                             cache_policy(b, "evict_unchanged"));
}

void tf_tensor_prefetch(tf_builder_t *b, const tf_tensor_t *tensor) {
  if (!mlirValueIsNull(tensor->map))
    tf_ptx(b, TF_VALUES(tensor->map), "prefetch.tensormap [$0];");
}

/// Appends the map and a box's coordinates to `operands`, and spells them.
static void address_box(tf_builder_t *b, const tf_tensor_t *tensor,
                        const tf_task_t *task, tf_coordinate_t coordinate,
                        tf_values_t *operands, tf_text_t *text) {
  tf_text_add(text, "[$%d, {", (int)operands->count);
  operands->at[operands->count++] = tensor->map;
  for (int32_t d = 0; d < tensor->rank; ++d) {
    int32_t loop = tensor->loops[d];
    MlirValue index = loop == TF_NO_LOOP
                          ? tf_constant(b, b->i32, 0)
                          : tf_resize(b, task->starts[loop], b->i32);
    if (d <= 1)
      index = tf_add(b, index, coordinate.at[d ? TF_ROW : TF_COLUMN]);
    tf_text_add(text, "%s$%d", d ? ", " : "", (int)operands->count);
    operands->at[operands->count++] = index;
  }
  tf_text_add(text, "}]");
}

/// A box of an image is the channels of one tap, at consecutive positions. The
/// instruction takes the first position's corner, and the tap as 16-bit
/// offsets.
static void load_image(tf_builder_t *b, const tf_tensor_t *tensor,
                       const tf_task_t *task, tf_coordinate_t coordinate,
                       tf_values_t operands, const char *multicast,
                       const char *mask) {
  const tf_im2col_t *im2col = &tensor->im2col;
  TF_FOR_EACH_AXIS (axis) {
    MlirValue start = task->starts[tensor->loops[axis == TF_ROW]];
    coordinate.at[axis] =
        tf_add(b, tf_resize(b, start, b->i32), coordinate.at[axis]);
  }
  tf_image_index_t index = tf_im2col_index(b, im2col, coordinate);
  int64_t columns = im2col->channels;
  for (int32_t d = 0; d < im2col->count; ++d)
    columns *= im2col->dims[d].taps;
  // Past the last tap, it reads past the last channel, and so zeros.
  operands.at[operands.count++] = tensor->map;
  operands.at[operands.count++] = tf_select(
      b,
      tf_is_less(b, coordinate.at[TF_COLUMN], tf_constant(b, b->i32, columns)),
      index.channel, tf_constant(b, b->i32, im2col->channels));
  tf_text_t corners = TF_TEXT(TF_SHORT_TEXT), taps = TF_TEXT(TF_SHORT_TEXT),
            casts = TF_TEXT(TF_SHORT_TEXT);
  for (int32_t d = im2col->count; d-- > 0;) {
    tf_text_add(&corners, ", $%d", (int)operands.count);
    operands.at[operands.count++] =
        tf_add_by(b, index.corners[d], im2col->dims[d].offset);
    if (d == 0)
      break;
    tf_text_add(&casts, "cvt.u16.u32 tap%d, $%d; ", d, (int)operands.count);
    tf_text_add(&taps, "tap%d%s", d, d > 1 ? ", " : "");
    operands.at[operands.count++] = index.taps[d];
  }
  tf_ptx(b, operands,
         "{ .reg .b16 tap<%d>; %scp.async.bulk.tensor.%dd.shared::cluster"
         ".global.im2col.mbarrier::complete_tx::bytes%s "
         "[$0], [$2, {$3%s}], [$1], {%s}%s; }",
         im2col->count, casts.data, 1 + im2col->count, multicast, corners.data,
         taps.data, mask);
}

void tf_tma_load(tf_builder_t *b, const tf_tensor_t *tensor,
                 const tf_task_t *task, tf_coordinate_t coordinate,
                 MlirValue buffer, MlirValue barrier, int64_t blocks) {
  MlirValue storage[2 * TF_MAX_MAP_RANK + 1] = {buffer, barrier};
  tf_values_t operands = {storage, 2};
  tf_text_t box = TF_TEXT(TF_SHORT_TEXT), last = TF_TEXT(TF_SHORT_TEXT);
  const char *multicast = blocks > 1 ? ".multicast::cluster" : "";
  if (blocks > 1)
    tf_text_add(&last, ", %d", (1 << blocks) - 1);
  if (tensor->im2col.count) {
    load_image(b, tensor, task, coordinate, operands, multicast, last.data);
    return;
  }
  address_box(b, tensor, task, coordinate, &operands, &box);
  bool has_policy = !mlirValueIsNull(tensor->policy);
  if (has_policy) {
    tf_text_add(&last, ", $%d", (int)operands.count);
    operands.at[operands.count++] = tensor->policy;
  }
  tf_ptx(b, operands,
         "cp.async.bulk.tensor.%dd.shared::cluster.global"
         ".mbarrier::complete_tx::bytes%s%s [$0], %s, [$1]%s;",
         tensor->rank, multicast, has_policy ? ".L2::cache_hint" : "", box.data,
         last.data);
}

void tf_tma_prefetch(tf_builder_t *b, const tf_tensor_t *tensor,
                     const tf_task_t *task, tf_coordinate_t coordinate) {
  MlirValue storage[TF_MAX_MAP_RANK + 1];
  tf_values_t operands = {storage, 0};
  tf_text_t box = TF_TEXT(TF_SHORT_TEXT);
  address_box(b, tensor, task, coordinate, &operands, &box);
  tf_ptx(b, operands, "cp.async.bulk.prefetch.tensor.%dd.L2.global %s;",
         tensor->rank, box.data);
}

void tf_tma_store(tf_builder_t *b, const tf_tensor_t *tensor,
                  const tf_task_t *task, tf_coordinate_t coordinate,
                  MlirValue buffer) {
  tf_scope_t one = tf_begin_if(b, tf_elect_one(b));
  MlirValue storage[TF_MAX_MAP_RANK + 2] = {buffer};
  tf_values_t operands = {storage, 1};
  tf_text_t box = TF_TEXT(TF_SHORT_TEXT);
  address_box(b, tensor, task, coordinate, &operands, &box);
  tf_ptx(b, operands,
         "cp.async.bulk.tensor.%dd.global.shared::cta.bulk_group %s, [$0];",
         tensor->rank, box.data);
  tf_ptx(b, TF_NO_VALUES, "cp.async.bulk.commit_group;");
  tf_end_if(b, one);
}

void tf_tma_wait_for_stores(tf_builder_t *b, int pending) {
  tf_ptx(b, TF_NO_VALUES, "cp.async.bulk.wait_group.read %d;", pending);
}

void tf_fence_async_proxy(tf_builder_t *b) {
  tf_build_with(b, "nvvm.fence.proxy", TF_NO_RESULT, TF_NO_VALUES,
                "kind = #nvvm.proxy_kind<async.shared>, "
                "space = #nvvm.shared_space<cta>");
}

MlirValue tf_elect_one(tf_builder_t *b) {
  return tf_build(b, "nvvm.elect.sync", b->i1, TF_NO_VALUES);
}
