//===- BlockLayout.c - Printing a block's layouts -------------------------===//

#include "API/BlockLayout.h"

#include "Print/Formula.h"
#include "Print/JSON.h"
#include "Print/Layout.h"
#include "Print/Page.h"
#include "Print/SharedInput.h"
#include "Print/Verdict.h"

#include <inttypes.h>

static void print_text(const tf_block_layout_t *layout,
                       tilefit_printer_t printer) {
  tf_text_t title = TF_TEXT(TF_LONG_TEXT);
  tf_block_layout_describe(layout, &title);
  tf_print(printer, "%s\n", title.data);
  for (int i = 0; i < TF_OPERAND_COUNT; ++i) {
    tilefit_operand_t operand = (tilefit_operand_t)i;
    const tf_placement_t *placement =
        tf_block_layout_placement(layout, operand);
    tilefit_position_t shape = tf_block_layout_shape(layout, operand);
    tf_print(printer, "%s: %" PRId64 " x %" PRId64 " %s",
             tf_operand_name(operand), shape.row, shape.column,
             tf_whereabouts(placement->storage));
    if (placement->storage != TF_IN_REGISTERS) {
      tf_put(printer, "\n");
      continue;
    }
    tf_print(printer, ", %" PRId64 " elements a lane\n  ",
             tf_layout_count(&placement->layout, TF_ELEMENT));
    tf_print_affine_map(&placement->layout, printer);
  }
  TF_FOR_EACH_INPUT (input)
    tf_input_print_summary(layout, input, printer);
  tf_text_t advice = TF_TEXT(TF_LONG_TEXT);
  tf_arch_suggest_compute(layout->env.target->arch, &advice);
  if (advice.length > 0)
    tf_print(printer, "note: this is the chip under Vulkan%s\n", advice.data);
}

static json_t *operand_to_json(const tf_block_layout_t *layout,
                               tilefit_operand_t operand) {
  const tf_placement_t *placement = tf_block_layout_placement(layout, operand);
  tilefit_position_t shape = tf_block_layout_shape(layout, operand);
  json_t *object = json_pack(
      "{ss sI sI}", "storage", tf_storage_name(placement->storage), "rows",
      (json_int_t)shape.row, "columns", (json_int_t)shape.column);
  if (placement->storage != TF_IN_REGISTERS)
    return object;
  tf_text_t map = TF_TEXT(TF_LONG_TEXT);
  tf_print_affine_map(&placement->layout, tf_text_printer(&map));
  tf_json_set(&object, "elements",
              json_integer(tf_layout_count(&placement->layout, TF_ELEMENT)));
  tf_json_set(&object, "map", json_stringn(map.data, map.length - 1));
  return object;
}

static json_t *to_json(const tf_block_layout_t *layout) {
  const tf_env_t *env = &layout->env;
  json_t *object = json_pack("{ss ss}", "arch", env->arch_name, "backend",
                             env->backend->name);
  tf_json_set(&object, "tile",
              tf_tile_to_json(env->backend, &layout->kernel.tile));
  for (int i = 0; i < TF_OPERAND_COUNT; ++i)
    tf_json_set(&object, tf_operand_name((tilefit_operand_t)i),
                operand_to_json(layout, (tilefit_operand_t)i));
  TF_FOR_EACH_INPUT (input)
    tf_json_set(&object, tf_shared_operand_name(input),
                tf_input_to_json(layout, input, NULL, NULL));
  return object;
}

static tilefit_status_t print_registers(const tf_block_layout_t *layout,
                                        tilefit_operand_t operand,
                                        tilefit_format_t format,
                                        tilefit_printer_t printer,
                                        tilefit_error_t *out_error) {
  const tf_placement_t *placement = tf_block_layout_placement(layout, operand);
  if (placement->storage != TF_IN_REGISTERS) {
    tf_text_t advice = TF_TEXT(TF_LONG_TEXT);
    if (placement->storage == TF_IN_SHARED_MEMORY)
      tf_text_add(&advice, "; ask for %s", tf_shared_operand_name(operand));
    tf_arch_suggest_compute(layout->env.target->arch, &advice);
    return TF_NOT_FOUND(out_error, "%s is %s%s", tf_operand_name(operand),
                        tf_whereabouts(placement->storage), advice.data);
  }
  return tf_layout_print_by_warps(
      &placement->layout, tf_block_layout_register_bits(layout, operand),
      format, printer, out_error);
}

static tilefit_status_t print_metadata(const tf_block_layout_t *layout,
                                       tilefit_format_t format,
                                       tilefit_printer_t printer,
                                       tilefit_error_t *out_error) {
  if (!layout->env.problem.is_sparse)
    return TF_NOT_FOUND(out_error, "only a sparse tile has metadata");
  tf_placement_t placement = tf_place_metadata(&layout->env, &layout->plan);
  if (placement.storage != TF_IN_REGISTERS)
    return TF_NOT_FOUND(out_error, "meta is %s",
                        tf_whereabouts(placement.storage));
  return format == TILEFIT_FORMAT_HTML
             ? tf_page_print_layout(&placement.layout, printer, out_error)
             : tf_layout_print_by_warps(&placement.layout, TF_SPARSE_INDEX_BITS,
                                        format, printer, out_error);
}

static tilefit_status_t print_shared(const tf_block_layout_t *layout,
                                     tilefit_operand_t input,
                                     tilefit_format_t format,
                                     tilefit_printer_t printer,
                                     tilefit_error_t *out_error) {
  const tf_shared_input_t *shared = &layout->inputs[input].shared;
  if (shared->absence)
    return TF_NOT_FOUND(out_error, "%s under %s: %s%s",
                        tf_shared_operand_name(input),
                        layout->env.backend->name, shared->absence,
                        shared->placement.shared.rows
                            ? "; give a swizzle or a padding to try your own"
                            : "");
  return tf_input_print(layout, input, format, printer, out_error);
}

tilefit_status_t tilefit_block_layout_print(const tf_block_layout_t *layout,
                                            const char *operand,
                                            tilefit_format_t format,
                                            tilefit_printer_t printer,
                                            tilefit_error_t *out_error) {
  TF_REQUIRE(layout, out_error);
  TF_REQUIRE(printer.write, out_error);
  if (!operand && format == TILEFIT_FORMAT_JSON)
    return tf_json_print(to_json(layout), 0, printer, out_error);
  if (!operand && format == TILEFIT_FORMAT_TEXT) {
    print_text(layout, printer);
    return TILEFIT_OK;
  }
  if (!operand && format == TILEFIT_FORMAT_HTML)
    return tf_page_print_block(layout, TILEFIT_OPERAND_ACC, false, printer,
                               out_error);
  if (!operand)
    return TF_INVALID(out_error,
                      "this format shows one operand, and none was named");
  tf_string_t name = tf_string(operand);
  if (tf_string_matches(name, "meta"))
    return print_metadata(layout, format, printer, out_error);
  bool is_shared = tf_string_drop_suffix(&name, "-shared");
  for (int i = 0; i < (is_shared ? TF_INPUT_COUNT : TF_OPERAND_COUNT); ++i)
    if (tf_string_matches(name, tf_operand_name((tilefit_operand_t)i)))
      return format == TILEFIT_FORMAT_HTML
                 ? tf_page_print_block(layout, (tilefit_operand_t)i, is_shared,
                                       printer, out_error)
                 : (is_shared ? print_shared
                              : print_registers)(layout, (tilefit_operand_t)i,
                                                 format, printer, out_error);
  return TF_NOT_FOUND(
      out_error,
      "operand takes a, b, acc, meta, a-shared or b-shared, not '%.*s'",
      TF_QUOTE(tf_string(operand)));
}
