//===- SharedInput.c - Printing an input in shared memory -----------------===//

#include "Print/SharedInput.h"

#include "Print/Formula.h"
#include "Print/JSON.h"
#include "Print/Picture.h"
#include "Tile/Rearrange.h"

#include <inttypes.h>

//===----------------------------------------------------------------------===//
// In words
//===----------------------------------------------------------------------===//

static void describe_layout(const tf_block_layout_t *layout,
                            const tf_shared_input_t *input, tf_text_t *text) {
  const tf_shared_layout_t *shared = &input->placement.shared;
  tilefit_position_t shape = tf_block_layout_shape(layout, input->input);
  tf_text_add(text, "%" PRId64 " x %" PRId64 " in %" PRId64 " bytes, %c-major",
              shape.row, shape.column, tf_shared_layout_size(shared),
              tf_dim_letter(input->placement.major));
  if (tf_panel_columns(shared) < shared->columns)
    tf_text_add(text, " in panels of %" PRId64, tf_panel_columns(shared));
  if (shared->row_order.count)
    tf_text_add(text, ", rows interleaved");
  tf_text_add(text, ", swizzle ");
  tf_spell_swizzle(shared, text);
  if (shared->padding) {
    tf_text_add(text, ", padding ");
    tf_spell_padding(shared, text);
  }
}

static const char *copy_name(const tf_env_t *env, tf_copy_t copy) {
  if (copy == TF_COPY_ASYNC)
    return env->target->arch->has_cp_async ? "cp.async" : "direct-to-lds";
  return copy == TF_COPY_TMA ? "tma" : "registers";
}

static void describe_load(const tf_env_t *env, const tf_shared_input_t *input,
                          tf_text_t *text) {
  if (input->copy == TF_COPY_TMA) {
    tf_text_add(text, "loaded by the TMA");
    return;
  }
  tf_text_add(text, "global loads of %" PRId64 " byte%s a thread, %s",
              input->load_bytes, input->load_bytes == 1 ? "" : "s",
              input->copy == TF_COPY_THROUGH_REGISTERS ? "through registers"
              : env->target->arch->has_cp_async        ? "by cp.async"
                                                       : "direct to LDS");
  if (input->is_load_assumed)
    tf_text_add(text, " (assumed: this kernel's loads are not modelled)");
}

static void describe_worst(const tf_shared_input_t *input,
                           const tf_counted_access_t *counted,
                           tf_text_t *text) {
  tf_bank_demand_t demand;
  int64_t ways = tf_group_demand(&counted->access, &input->placement.shared,
                                 &counted->groups, counted->worst, &demand);
  int bank = 0;
  while (demand.count[bank] != ways)
    ++bank;
  tf_text_t lanes = TF_TEXT(TF_LONG_TEXT);
  for (int64_t i = 0; i < ways; ++i)
    tf_text_add_item(&lanes, "%d", demand.at[bank][i].lane);
  tf_text_add(text, "%s: lanes %s meet in bank %d", counted->instruction,
              lanes.data, bank);
}

static int64_t conflicts_of(const tf_input_layout_t *input) {
  int64_t sum = 0;
  for (int i = 0; i < input->access_count; ++i)
    sum += input->accesses[i].totals.conflicts;
  return sum;
}

static void describe_remedy(const tf_input_layout_t *input, tf_text_t *text) {
  const char *swizzle = input->better_swizzle, *padding = input->better_padding;
  if (!*swizzle && !*padding) {
    tf_text_add(text, "found no swizzle or padding that is free of conflicts");
    return;
  }
  tf_text_add(text, "free of conflicts: %s%s%s%s%s",
              *swizzle ? "--swizzle " : "", swizzle,
              *swizzle && *padding ? ", or " : "", *padding ? "--padding " : "",
              padding);
}

/// What is not counted, or only on an assumption. NULL past the last.
static const char *caveat_at(const tf_env_t *env,
                             const tf_input_layout_t *input, size_t index) {
  const tf_shared_input_t *shared = &input->shared;
  bool has_banks = env->target->arch->shared_memory_banks != 0;
  bool is_assumed = false;
  for (int i = 0; i < input->access_count; ++i)
    is_assumed |= !input->accesses[i].totals.is_exact;
  const struct {
    bool holds;
    const char *text;
  } caveats[] = {
      {!has_banks, "this GPU's banks are not known, so nothing is counted"},
      {has_banks && shared->copy != TF_COPY_TMA &&
           !shared->loaded.index[TF_LANE].count,
       "it is transposed or converted on its way in, by stores that are not "
       "modelled"},
      {shared->placement.storage == TF_IN_OPAQUE_REGISTERS,
       "its fragments are opaque, so their loads are not counted"},
      {!tf_shared_input_is_loaded(shared),
       "the instruction reads it from there itself"},
      {is_assumed, "* no source says which lanes are served together; "
                   "counted for neighbours"},
  };
  for (size_t i = 0; i < TF_COUNT_OF(caveats); ++i)
    if (caveats[i].holds && index-- == 0)
      return caveats[i].text;
  return NULL;
}

/// Calls `visit` with each sentence that follows the table of accesses.
static void visit_notes(const tf_env_t *env, const tf_input_layout_t *input,
                        void (*visit)(const char *note, void *user_data),
                        void *user_data) {
  const char *caveat;
  for (size_t i = 0; (caveat = caveat_at(env, input, i)); ++i)
    visit(caveat, user_data);
  for (int i = 0; i < input->access_count; ++i)
    if (input->accesses[i].totals.conflicts) {
      tf_text_t worst = TF_TEXT(TF_LONG_TEXT);
      describe_worst(&input->shared, &input->accesses[i], &worst);
      visit(worst.data, user_data);
    }
  if (conflicts_of(input)) {
    tf_text_t remedy = TF_TEXT(TF_LONG_TEXT);
    describe_remedy(input, &remedy);
    visit(remedy.data, user_data);
  }
}

static void print_note(const char *note, void *printer) {
  tf_print(*(const tilefit_printer_t *)printer, "  %s\n", note);
}

void tf_input_print_summary(const tf_block_layout_t *layout,
                            tilefit_operand_t operand,
                            tilefit_printer_t printer) {
  const tf_input_layout_t *input = &layout->inputs[operand];
  const char *name = tf_shared_operand_name(operand);
  if (input->shared.absence) {
    tf_print(printer, "%s: %s\n", name, input->shared.absence);
    return;
  }
  tf_text_t text = TF_TEXT(TF_LONG_TEXT), load = TF_TEXT(TF_LONG_TEXT);
  describe_layout(layout, &input->shared, &text);
  describe_load(&layout->env, &input->shared, &load);
  tf_print(printer, "%s: %s\n  %s\n", name, text.data, load.data);
  if (input->access_count)
    tf_put(printer, "  access              bytes   count  passes  conflicts\n");
  for (int i = 0; i < input->access_count; ++i) {
    const tilefit_access_t *access = &input->accesses[i].totals;
    tf_print(printer,
             "  %-19s %5" PRId64 " %7" PRId64 " %7" PRId64 " %10" PRId64 "%s",
             access->instruction, access->bytes, access->count, access->passes,
             access->conflicts, access->is_exact ? "" : "*");
    tf_print(printer, access->ways > 1 ? " (%" PRId64 "-way)\n" : "\n",
             access->ways);
  }
  visit_notes(&layout->env, input, print_note, &printer);
}

//===----------------------------------------------------------------------===//
// As JSON
//===----------------------------------------------------------------------===//

static json_t *access_to_json(const tilefit_access_t *access) {
  return json_pack(
      "{ss sb sb sI sI sI sI sI}", "instruction", access->instruction, "store",
      access->is_store, "exact", access->is_exact, "bytes",
      (json_int_t)access->bytes, "count", (json_int_t)access->count, "passes",
      (json_int_t)access->passes, "conflicts", (json_int_t)access->conflicts,
      "ways", (json_int_t)access->ways);
}

static void add_layout(json_t **object, const tf_shared_input_t *input) {
  const tf_shared_layout_t *shared = &input->placement.shared;
  const char major[] = {tf_lower(tf_dim_letter(input->placement.major)), '\0'};
  tf_swizzle_t swizzles[TF_MAX_SWIZZLES];
  json_t *array = json_array();
  for (int i = 0, count = tf_shared_layout_swizzles(shared, swizzles);
       i < count; ++i)
    tf_json_append(&array, json_pack("[iii]", swizzles[i].bits,
                                     swizzles[i].base, swizzles[i].shift));
  tf_json_set(object, "major", json_string(major));
  tf_json_set(object, "element_bits",
              json_integer(tf_shared_element_bits(shared)));
  tf_json_set(object, "bytes", json_integer(tf_shared_layout_size(shared)));
  tf_json_set(object, "panel", json_integer(tf_panel_columns(shared)));
  tf_json_set(object, "swizzle", array);
  tf_json_set(
      object, "padding",
      shared->padding
          ? json_pack("[II]",
                      (json_int_t)tf_shared_elements(shared, shared->interval),
                      (json_int_t)tf_shared_elements(shared, shared->padding))
          : json_null());
}

static void add_note(const char *note, void *array) {
  tf_json_append((json_t **)array, json_string(note));
}

json_t *tf_input_to_json(const tf_block_layout_t *layout,
                         tilefit_operand_t operand, tf_access_detail_fn *detail,
                         const char *key) {
  const tf_env_t *env = &layout->env;
  const tf_input_layout_t *input = &layout->inputs[operand];
  const tf_shared_input_t *shared = &input->shared;
  if (shared->absence)
    return json_pack("{ss}", "reason", shared->absence);
  tilefit_position_t shape = tf_block_layout_shape(layout, operand);
  tf_text_t text = TF_TEXT(TF_LONG_TEXT), load = TF_TEXT(TF_LONG_TEXT);
  describe_layout(layout, shared, &text);
  describe_load(env, shared, &load);
  json_t *object =
      json_pack("{ss sI sI}", "text", text.data, "rows", (json_int_t)shape.row,
                "columns", (json_int_t)shape.column);
  add_layout(&object, shared);
  int32_t banks = env->target->arch->shared_memory_banks;
  bool is_tma = shared->copy == TF_COPY_TMA;
  tf_json_set(&object, "banks", banks ? json_integer(banks) : json_null());
  tf_json_set(&object, "global_load",
              json_pack("{ss ss so sb}", "text", load.data, "by",
                        copy_name(env, shared->copy), "bytes",
                        is_tma ? json_null() : json_integer(shared->load_bytes),
                        "exact", is_tma || !shared->is_load_assumed));
  json_t *accesses = json_array(), *notes = json_array();
  for (int i = 0; i < input->access_count; ++i) {
    json_t *access = access_to_json(&input->accesses[i].totals);
    if (detail)
      tf_json_set(&access, key,
                  detail(&input->accesses[i], &shared->placement.shared));
    tf_json_append(&accesses, access);
  }
  tf_json_set(&object, "accesses", accesses);
  tf_json_set(&object, "conflicts",
              banks ? json_integer(conflicts_of(input)) : json_null());
  tf_json_set(&object, "conflict_free",
              json_pack("{ss* ss*}", "swizzle",
                        *input->better_swizzle ? input->better_swizzle : NULL,
                        "padding",
                        *input->better_padding ? input->better_padding : NULL));
  visit_notes(env, input, add_note, (void *)&notes);
  tf_json_set(&object, "notes", notes);
  return object;
}

/// For each instruction of each warp, what each lane addresses, or null.
static json_t *lanes_to_json(const tf_counted_access_t *counted,
                             const tf_shared_layout_t *shared) {
  const tf_shared_access_t *access = &counted->access;
  tilefit_slot_t counts = tilefit_layout_slots(&access->starts), slot;
  json_t *instructions = json_array();
  for (slot.warp = 0; slot.warp < counts.warp; ++slot.warp)
    for (slot.element = 0; slot.element < counts.element; ++slot.element) {
      json_t *lanes = json_array();
      for (slot.lane = 0; slot.lane < counts.lane; ++slot.lane) {
        int64_t address = tf_access_address(access, shared, slot);
        tf_json_append(&lanes,
                       address < 0 ? json_null() : json_integer(address));
      }
      tf_json_append(&instructions, lanes);
    }
  return instructions;
}

static tilefit_status_t print_json(const tf_block_layout_t *layout,
                                   tilefit_operand_t operand,
                                   tilefit_printer_t printer,
                                   tilefit_error_t *out_error) {
  const tf_input_layout_t *input = &layout->inputs[operand];
  tilefit_position_t shape = tf_block_layout_shape(layout, operand);
  json_t *object =
             tf_input_to_json(layout, operand, lanes_to_json, "addresses"),
         *rows = json_array();
  for (int64_t row = 0; row < shape.row; ++row) {
    json_t *addresses = json_array();
    for (int64_t column = 0; column < shape.column; ++column)
      tf_json_append(&addresses, json_integer(tf_shared_input_address(
                                     &input->shared, row, column)));
    tf_json_append(&rows, addresses);
  }
  tf_json_set(&object, "addresses", rows);
  return tf_json_print(object, 0, printer, out_error);
}

//===----------------------------------------------------------------------===//
// Element by element
//===----------------------------------------------------------------------===//

static void print_csv(const tf_block_layout_t *layout, tilefit_operand_t input,
                      tilefit_printer_t printer) {
  tilefit_position_t shape = tf_block_layout_shape(layout, input);
  tf_put(printer, "row,column,address,bank\n");
  for (int64_t row = 0; row < shape.row; ++row)
    for (int64_t column = 0; column < shape.column; ++column) {
      int64_t address =
          tf_shared_input_address(&layout->inputs[input].shared, row, column);
      int64_t bank = tf_bank_of(layout, address);
      tf_print(printer, "%" PRId64 ",%" PRId64 ",%" PRId64 ",", row, column,
               address);
      tf_print(printer, bank < 0 ? "\n" : "%" PRId64 "\n", bank);
    }
}

typedef struct buffer {
  const tf_block_layout_t *layout;
  const tf_shared_input_t *input;
} buffer_t;

static int64_t label_address(const void *subject, tilefit_position_t at,
                             tf_text_t *text) {
  const buffer_t *buffer = subject;
  int64_t address = tf_shared_input_address(buffer->input, at.row, at.column);
  int64_t bank = tf_bank_of(buffer->layout, address);
  tf_text_add(text, bank < 0 ? "%" PRId64 : "%" PRId64 ":%" PRId64, address,
              bank);
  return tf_max(bank, 0);
}

/// A cell stands for the neighbours that the layout keeps together.
static void print_picture(const tf_block_layout_t *layout,
                          tilefit_operand_t operand, tilefit_format_t format,
                          tilefit_printer_t printer) {
  const tf_shared_input_t *input = &layout->inputs[operand].shared;
  const tf_shared_layout_t *shared = &input->placement.shared;
  int64_t piece =
      tf_shared_elements(shared, tf_shared_layout_piece_bytes(shared));
  tf_text_t title = TF_TEXT(TF_SHORT_TEXT);
  tf_text_add(&title, "address%s of each %" PRId64 " along %c",
              tf_bank_of(layout, 0) < 0 ? "" : ":bank", piece,
              tf_dim_letter(input->placement.major));
  tf_picture_t picture = {title.data, tf_block_layout_shape(layout, operand),
                          tf_decimal_digits(tf_shared_layout_size(shared)) + 1 +
                              tf_decimal_digits(TF_MAX_BANKS - 1),
                          .label = label_address,
                          .subject = &(buffer_t){layout, input}};
  picture.step.at[tf_shared_input_is_transposed(input) ? TF_ROW : TF_COLUMN] =
      piece;
  (format == TILEFIT_FORMAT_SVG ? tf_picture_print_svg
                                : tf_picture_print_text)(&picture, printer);
}

tilefit_status_t tf_input_print(const tf_block_layout_t *layout,
                                tilefit_operand_t input,
                                tilefit_format_t format,
                                tilefit_printer_t printer,
                                tilefit_error_t *out_error) {
  const tf_shared_input_t *shared = &layout->inputs[input].shared;
  switch (format) {
  case TILEFIT_FORMAT_TEXT:
    tf_input_print_summary(layout, input, printer);
    tf_put(printer, "\n");
    print_picture(layout, input, format, printer);
    return TILEFIT_OK;
  case TILEFIT_FORMAT_SVG:
    print_picture(layout, input, format, printer);
    return TILEFIT_OK;
  case TILEFIT_FORMAT_JSON:
    return print_json(layout, input, printer, out_error);
  case TILEFIT_FORMAT_CSV:
    print_csv(layout, input, printer);
    return TILEFIT_OK;
  case TILEFIT_FORMAT_CUTE:
    return tf_print_shared_cute(shared, printer, out_error);
  case TILEFIT_FORMAT_LINEAR_BASES:
    return tf_print_shared_bases(shared, printer, out_error);
  case TILEFIT_FORMAT_AFFINE_MAP:
    return TF_INVALID(out_error, "an affine map has no XOR, so a layout in "
                                 "shared memory prints as cute or bases");
  default:
    return TF_INVALID(out_error, "%d is not a format", (int)format);
  }
}
