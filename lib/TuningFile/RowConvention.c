//===- RowConvention.c - Reading a row as its project does ----------------===//

#include "TuningFile/RowConvention.h"

#include "Backend/Backends.h"
#include "Backend/Triton/Compiler.h"
#include "Support/Math.h"
#include "Tile/Parse.h"
#include "TuningFile/KernelName.h"
#include "TuningFile/RowHelion.h"
#include "TuningFile/RowProblem.h"

/// Triton's launch options that only one vendor's compiler has.
static const struct {
  tf_column_t column;
  tf_vendor_t vendor;
} vendor_columns[] = {
    {TF_COLUMN_NONKDIM, TF_AMD},      {TF_COLUMN_KPACK, TF_AMD},
    {TF_COLUMN_WAVES_PER_EU, TF_AMD}, {TF_COLUMN_MAXNREG, TF_NVIDIA},
    {TF_COLUMN_GRF_MODE, TF_INTEL},
};

static bool has_habit(const tf_row_t *row, tf_habit_t habit) {
  return tf_hints_have(&row->context->hints, habit);
}

static tf_named_tile_t named_tile_of(const tf_row_t *row) {
  return tf_kernel_name_tile(tf_row_gives(row, TF_COLUMN_KERNEL)
                                 ? tf_row_cell(row, TF_COLUMN_KERNEL)
                                 : tf_string(""));
}

static const char *backend_of(const tf_row_t *row) {
  if (row->context->hints.convention->backend)
    return row->context->hints.convention->backend;
  if (tf_record_names_its_tile(row->record))
    return named_tile_of(row).stages_both_inputs ? tf_generic_backend.name
                                                 : tf_limits_backend.name;
  return tf_record_is_triton_tuning(row->record) ? tf_triton_backend.name
                                                 : NULL;
}

void tf_row_settle(tf_row_t *row) {
  const char *aliases = row->context->hints.convention->aliases;
  tf_string_t rest = aliases ? tf_string(aliases) : (tf_string_t){0};
  for (tf_string_t theirs, ours; tf_string_next(&rest, "=", &theirs) &&
                                 tf_string_next(&rest, " ", &ours);)
    tf_record_adopt_stray(row->record, theirs,
                          tf_column_match_exactly(ours).column);
  if (tf_record_is_helion(row->record))
    tf_helion_drop_batch_block(row);
  tf_record_settle(row->record, row->stream);
  tf_row_context_set_aside(row->context, row->stream, row->record);
  row->record->backend = backend_of(row);
}

static const char *why_no_attention(const tf_row_t *row) {
  const char *problem = tf_row_context_default(row->context, "problem");
  if (strstr(row->record->path, "bkwd") || strstr(row->record->path, "bwd"))
    return "tilefit has no model of attention's backward pass";
  return problem || tf_row_gives(row, TF_COLUMN_BLOCK_K) ||
                 tf_row_gives(row, TF_COLUMN_PROBLEM)
             ? NULL
             : "attention also needs a head dimension, as in --problem "
               "'?x?x128'";
}

const char *tf_row_why_no_tile(const tf_row_t *row) {
  const tf_record_t *record = row->record;
  const tf_name_hints_t *hints = &row->context->hints;
  const char *op = tf_row_context_default(row->context, "op");
  if (has_habit(row, TF_HAS_NO_PRODUCT))
    return "its kernel multiplies no matrices";
  if (tf_record_is_helion(record))
    return tf_helion_has_matrix_block(row) ? NULL
                                           : "block_sizes is not M, N and K";
  if (tf_record_names_its_tile(record))
    return named_tile_of(row).block[TF_M]
               ? NULL
               : "the kernel's name has no block along M, N and K";
  if (tf_column_in(TF_COLUMN_BLOCK, record->present) ||
      tf_row_context_default(row->context, "block"))
    return NULL;
  if (!tf_column_in(TF_COLUMN_BLOCK_M, record->present) &&
      !tf_row_keyed_block_m(hints, row->stream, record))
    return "there is no block along M";
  if (!tf_column_in(TF_COLUMN_BLOCK_N, record->present))
    return "there is no block along N";
  if (has_habit(row, TF_IS_ATTENTION) ||
      (op && tf_string_matches(tf_string(op), tf_op_spelling(TF_ATTENTION))))
    return why_no_attention(row);
  return tf_column_in(TF_COLUMN_BLOCK_K, record->present) || hints->block_k ||
                 tf_row_gives(row, TF_COLUMN_OP)
             ? NULL
             : "there is no block along K";
}

static tilefit_status_t read_kernel_name(tf_row_t *row,
                                         tilefit_error_t *out_error) {
  tf_query_t *query = &row->query;
  tf_named_tile_t tile = named_tile_of(row);
  if (tile.stages_both_inputs && !query->request.stages &&
      query->env.backend == &tf_generic_backend) {
    query->request.stages = 1;
    row->doubt = "CK's kernel is checked for one buffer of A and of B, the "
                 "least that it takes";
  }
  TF_TRY(tilefit_query_set_numbers(query, "block", tile.block, TF_DIM_COUNT,
                                   out_error));
  int64_t warps = tile.warps +
                  tile.threads / tf_max(query->env.target->limits.warp_size, 1);
  return warps ? tilefit_query_set_numbers(query, "warps", &warps, 1, out_error)
               : TILEFIT_OK;
}

/// Sets the extents that are not in the record's cells.
static tilefit_status_t start_block(tf_row_t *row, tilefit_error_t *out_error) {
  const tf_name_hints_t *hints = &row->context->hints;
  if (tf_record_names_its_tile(row->record))
    return tf_record_blame(row->record, TF_COLUMN_KERNEL,
                           read_kernel_name(row, out_error), out_error);
  int64_t m = tf_row_keyed_block_m(hints, row->stream, row->record);
  if (row->query.request.block[TF_M] || (!m && !hints->block_k))
    return TILEFIT_OK;
  // The cells replace each 1.
  const int64_t block[] = {tf_max(m, 1), 1, tf_max(hints->block_k, 1)};
  return tilefit_query_set_numbers(&row->query, "block", block, TF_DIM_COUNT,
                                   out_error);
}

static bool read_switch(const tf_row_t *row, tf_column_t column, bool usual) {
  bool is_on = usual;
  if (tf_row_gives(row, column))
    (void)tf_parse_flag("", tf_row_cell(row, column), &is_on, NULL);
  return is_on;
}

static bool is_hopper(const tf_env_t *env) {
  return env->backend == &tf_triton_backend &&
         tf_triton_has(env, TF_TRITON_WGMMA);
}

static void choose_launcher(tf_row_t *row) {
  const tf_env_t *env = &row->query.env;
  int32_t scale_block =
      (int32_t)tf_min(row->context->hints.scale_block, TF_MAX_NUMBER);
  tf_launcher_t *launcher = &row->launcher;
  if (has_habit(row, TF_CUTS_K))
    launcher->most_k = scale_block;
  if (has_habit(row, TF_RAISES_K_ON_AMD) && env->target->arch->vendor == TF_AMD)
    launcher->least_k = scale_block;
  if (env->backend != &tf_triton_backend ||
      env->problem.a.type != env->problem.b.type ||
      tf_type_bits(env->problem.a.type) != 8 ||
      tf_type_is_integer(env->problem.a.type))
    return;
  if (has_habit(row, TF_SWAPS_FP8) ||
      (is_hopper(env) && read_switch(row, TF_COLUMN_SWAP_AB, false)))
    launcher->swap = TF_ALWAYS_SWAP;
  else if (has_habit(row, TF_SWAPS_FOR_WGMMA) && is_hopper(env))
    launcher->swap = TF_SWAP_FOR_WGMMA;
}

static bool loads_by_tma(const tf_row_t *row) {
  const tf_env_t *env = &row->query.env;
  bool is_usual = has_habit(row, TF_PREFERS_TMA) &&
                  row->context->hints.scale_block &&
                  !tf_type_is_integer(env->problem.a.type) &&
                  (is_hopper(env) || tf_triton_has(env, TF_TRITON_TCGEN05));
  return has_habit(row, TF_TMA_IS_FOR_LOADS) &&
         env->backend == &tf_triton_backend && env->target->arch->has_tma &&
         read_switch(row, TF_COLUMN_TMA, is_usual);
}

tf_column_set_t tf_row_foreign_columns(const tf_row_t *row,
                                       const tf_env_t *env) {
  tf_column_set_t columns = 0;
  if (env->backend != &tf_triton_backend)
    return 0;
  for (size_t i = 0; i < TF_COUNT_OF(vendor_columns); ++i)
    if (vendor_columns[i].vendor != env->target->arch->vendor)
      columns |= TF_COLUMN_BIT(vendor_columns[i].column);
  if (has_habit(row, TF_SPLITS_ON_HOPPER) && !is_hopper(env))
    columns |=
        TF_COLUMN_BIT(TF_COLUMN_SPLIT_K) | TF_COLUMN_BIT(TF_COLUMN_SWAP_AB);
  return columns & row->record->given;
}

static void remark_on_launch(tf_row_t *row) {
  tf_record_t *record = row->record;
  const tf_env_t *env = &row->query.env;
  if (row->context->is_retuning)
    return;
  TF_FOR_EACH_COLUMN (column, tf_row_foreign_columns(row, env)) {
    const char *name = record->cells[column].name;
    tf_record_warn(record, name,
                   "%s %s is for another GPU, and Triton raises a KeyError for "
                   "it on %s; --retune drops it",
                   tf_record_noun(record), name, env->arch_name);
  }
  if (row->written.block[TF_K] != row->query.request.block[TF_K])
    tf_record_note(record, "",
                   "the launcher makes block K %d, to suit the scale block",
                   row->query.request.block[TF_K]);
  if (tf_launcher_swaps(&row->launcher, &row->written))
    tf_record_note(record, "",
                   "the kernel swaps A and B for a tile like this, and is "
                   "checked that way");
}

tilefit_status_t tf_row_read(tf_row_t *row, tilefit_error_t *out_error) {
  tf_record_t *record = row->record;
  row->launcher = (tf_launcher_t){0};
  row->doubt = NULL;
  TF_TRY(tf_row_context_query(row->context, row->stream, record, &row->query,
                              out_error));
  TF_TRY(start_block(row, out_error));
  if (tf_record_is_helion(record))
    tf_helion_read_keys(row);
  bool has_barriers = loads_by_tma(row);
  if (has_habit(row, TF_TMA_IS_FOR_LOADS))
    record->given &= ~TF_COLUMN_BIT(TF_COLUMN_TMA);
  if (has_habit(row, TF_IGNORES_SPLIT_K) || tf_record_names_its_tile(record))
    record->given &= ~TF_COLUMN_BIT(TF_COLUMN_SPLIT_K);
  TF_TRY(tf_row_read_tile(row, out_error));
  // No cell can change without the name.
  if (tf_record_names_its_tile(record))
    record->shared = record->given;
  if (row->query.env.backend == &tf_triton_backend &&
      (row->context->hints.is_gluon || tf_row_gives(row, TF_COLUMN_BUFFERS)))
    row->doubt = "a Gluon kernel lays out its own buffers, and is checked as "
                 "if Triton had";
  if (row->doubt)
    tf_record_warn(record, row->doubt, "%s", row->doubt);
  choose_launcher(row);
  row->written = row->query.request;
  row->query.request = tf_launch(&row->launcher, &row->written);
  row->barrier_bytes =
      has_barriers ? TF_BARRIER_BYTES * tf_or_one(row->written.stages) : 0;
  row->query.env.extra_shared_memory += row->barrier_bytes;
  remark_on_launch(row);
  return TILEFIT_OK;
}
