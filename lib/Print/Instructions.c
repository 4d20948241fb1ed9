//===- Instructions.c - Printing a target's instructions ------------------===//

#include "Print/JSON.h"
#include "Target/Target.h"
#include "tilefit/Instruction.h"

static json_t *sizes_to_json(const int32_t *sizes) {
  json_t *array = json_array();
  for (; *sizes; ++sizes)
    tf_json_append(&array, json_integer(*sizes));
  return array;
}

static bool append_instruction(const tilefit_instruction_t *entry,
                               void *array) {
  json_t *object = json_pack(
      "{ss ss si si si si ss ss ss ss sb sb}", "name", entry->name, "kind",
      entry->kind, "m", entry->m, "n", entry->n, "k", entry->k, "blocks",
      entry->blocks, "a", entry->a, "b", entry->b, "acc", entry->acc, "c",
      entry->c, "sparse", entry->sparse, "native", entry->native);
  if (entry->legal_n[1]) {
    tf_json_set(&object, "legal_m", sizes_to_json(entry->legal_m));
    tf_json_set(&object, "legal_n", sizes_to_json(entry->legal_n));
  }
  if (entry->scale_type) {
    tf_json_set(&object, "scale_type", json_string(entry->scale_type));
    tf_json_set(&object, "scale_block", json_integer(entry->scale_block));
  }
  if (entry->ptx_version)
    tf_json_set(&object, "ptx_version", json_integer(entry->ptx_version));
  tf_json_append((json_t **)array, object);
  return true;
}

static void describe_sizes(const int32_t *sizes, tf_text_t *text) {
  enum { MOST_LISTED = 3 };
  int count = 0;
  while (sizes[count])
    ++count;
  if (count > MOST_LISTED)
    tf_text_add(text, "(%d..%d)", sizes[0], sizes[count - 1]);
  for (int i = 0; count <= MOST_LISTED && i < count; ++i)
    tf_text_add(text, "%s%d", i ? "|" : "", sizes[i]);
}

#define COLUMNS "%-8s%-24s%-11s%-11s%-5s%s"

static bool print_instruction(const tilefit_instruction_t *entry, void *data) {
  const tilefit_printer_t *printer = data;
  tf_text_t shape = TF_TEXT(TF_SHORT_TEXT), notes = TF_TEXT(TF_SHORT_TEXT);
  describe_sizes(entry->legal_m, &shape);
  tf_text_add(&shape, "x");
  describe_sizes(entry->legal_n, &shape);
  tf_text_add(&shape, "x%d", entry->k);
  if (entry->blocks > 1)
    tf_text_add_item(&notes, "%d blocks", entry->blocks);
  if (entry->scale_type)
    tf_text_add_item(&notes, "%s scales per %d", entry->scale_type,
                     entry->scale_block);
  if (entry->sparse)
    tf_text_add_item(&notes, "sparse");
  if (entry->ptx_version)
    tf_text_add_item(&notes, "from PTX %d.%d", entry->ptx_version / 10,
                     entry->ptx_version % 10);
  if (!entry->native)
    tf_text_add_item(&notes, "emulated");
  tf_print(*printer, COLUMNS, entry->kind, shape.data, entry->a, entry->b,
           entry->acc, entry->name);
  if (notes.length > 0)
    tf_print(*printer, "  (%s)", notes.data);
  tf_put(*printer, "\n");
  return true;
}

tilefit_status_t tilefit_instructions_print(const tilefit_target_t *target,
                                            tilefit_format_t format,
                                            tilefit_printer_t printer,
                                            tilefit_error_t *out_error) {
  TF_REQUIRE(target, out_error);
  TF_TRY(tf_require_text_or_json(format, printer, out_error));
  if (format == TILEFIT_FORMAT_JSON) {
    json_t *array = json_array();
    tilefit_instructions_visit(target, append_instruction, (void *)&array);
    return tf_json_print_rows(array, printer, out_error);
  }
  if (tf_catalog_is_empty(&target->catalog)) {
    tf_text_t reason = TF_TEXT(TF_LONG_TEXT);
    tf_target_describe_empty_catalog(target, &reason);
    tf_print(printer, "%s\n", reason.data);
    return TILEFIT_OK;
  }
  tf_print(printer, COLUMNS "\n", "kind", "shape", "a", "b", "acc", "name");
  tilefit_instructions_visit(target, print_instruction, &printer);
  return TILEFIT_OK;
}
