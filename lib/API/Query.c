//===- Query.c - A problem and a request, set key by key ------------------===//

#include "API/Query.h"

#include "API/Verdict.h"
#include "Backend/Backends.h"
#include "Support/Math.h"
#include "Support/Suggest.h"
#include "Tile/Parse.h"

#include <inttypes.h>
#include <stdlib.h>

static tilefit_status_t set_types(tf_query_t *query, tf_string_t value,
                                  tilefit_error_t *out_error) {
  enum { A, B, ACC, RESULT, COUNT };
  tf_type_t types[COUNT] = {0};
  if (value.data)
    TF_TRY(tf_type_parse_list(value, tf_catalog_has_fnuz(&query->env.catalog),
                              RESULT, COUNT, "A,B,ACC or A,B,ACC,RESULT", types,
                              out_error));
  if (!types[RESULT])
    types[RESULT] = types[A] == TF_BF16 ? TF_BF16 : TF_F16;
  tf_problem_t *problem = &query->env.problem;
  problem->a.type = types[A];
  problem->b.type = types[B];
  problem->acc = types[ACC];
  problem->result.type = types[RESULT];
  tf_env_prepare(&query->env);
  return TILEFIT_OK;
}

static tilefit_status_t set_problem(tf_query_t *query, tf_string_t value,
                                    tilefit_error_t *out_error) {
  int64_t sizes[TF_DIM_COUNT + 1] = {TF_DYNAMIC, TF_DYNAMIC, TF_DYNAMIC};
  int count = value.data ? tf_parse_numbers(value, sizes, TF_COUNT_OF(sizes))
                         : TF_DIM_COUNT;
  if (count < TF_DIM_COUNT ||
      (value.data && memchr(value.data, '-', value.length)))
    return TF_INVALID(out_error,
                      "problem takes MxNxK or BATCHxMxNxK, with ? for a "
                      "dynamic size, not '%.*s'",
                      TF_QUOTE(value));
  for (int i = 0; i < count; ++i)
    if (sizes[i] == 0 || sizes[i] > TF_MAX_PROBLEM_SIZE)
      return TF_INVALID(out_error,
                        "problem takes sizes from 1 to %" PRId64 ", not '%.*s'",
                        TF_MAX_PROBLEM_SIZE, TF_QUOTE(value));
  tf_problem_t *problem = &query->env.problem;
  problem->batch = count > TF_DIM_COUNT ? sizes[0] : 1;
  memcpy(problem->size, sizes + count - TF_DIM_COUNT, sizeof problem->size);
  query->has_sizes = value.data != NULL;
  query->takes_head_from_block = false;
  return TILEFIT_OK;
}

static tilefit_status_t set_layout(tf_query_t *query, tf_string_t value,
                                   tilefit_error_t *out_error) {
  bool is_given = value.data != NULL;
  value = is_given ? tf_string_trim(value) : tf_string("rcr");
  if (!tf_string_matches_any(value, "rrr rrc rcr rcc crr crc ccr ccc"))
    return TF_INVALID(out_error,
                      "layout takes r (row-major) or c for each of A, B and C, "
                      "as in rcr, not '%.*s'",
                      TF_QUOTE(value));
  for (int operand = 0; operand < TF_OPERAND_COUNT; ++operand)
    query->env.problem.operands[operand].is_column_major =
        tf_lower(value.data[operand]) == 'c';
  query->has_layout = is_given;
  return TILEFIT_OK;
}

static tilefit_status_t set_options(tf_query_t *query, tf_string_t value,
                                    tilefit_error_t *out_error) {
  if (value.data)
    return tf_env_set_options(&query->env, value, &query->request, out_error);
  TF_FOR_EACH_KEY (key, query->env.backend->options)
    tf_tile_clear(&query->request, key);
  return TILEFIT_OK;
}

static tilefit_status_t set_backend(tf_query_t *query, tf_string_t value,
                                    tilefit_error_t *out_error) {
  const tf_backend_t *backend = &tf_generic_backend;
  if (value.data)
    TF_TRY(tf_backend_find(value, &backend, out_error));
  if (backend == query->env.backend)
    return TILEFIT_OK;
  TF_TRY(set_options(query, (tf_string_t){0}, out_error));
  query->env.backend = backend;
  query->env.backend_version = 0;
  tf_env_prepare(&query->env);
  return TILEFIT_OK;
}

static tilefit_status_t set_backend_version(tf_query_t *query,
                                            tf_string_t value,
                                            tilefit_error_t *out_error) {
  int32_t version = 0;
  if (value.data)
    TF_TRY(tf_backend_find_version(query->env.backend, value, &version,
                                   out_error));
  query->env.backend_version = version;
  tf_env_prepare(&query->env);
  return TILEFIT_OK;
}

/// A missing value is 0.
static tilefit_status_t read_count(const char *name, const char *unit,
                                   int least, tf_string_t value,
                                   int64_t *out_count,
                                   tilefit_error_t *out_error) {
  int64_t count = 0;
  if (value.data && (!tf_string_to_integer(tf_string_trim(value), &count) ||
                     count < least || count > INT32_MAX))
    return TF_INVALID(out_error, "%s takes %s from %d to %d, not '%.*s'", name,
                      unit, least, INT32_MAX, TF_QUOTE(value));
  *out_count = count;
  return TILEFIT_OK;
}

static tilefit_status_t set_extra_shared_memory(tf_query_t *query,
                                                tf_string_t value,
                                                tilefit_error_t *out_error) {
  return read_count("extra_shared_memory", "bytes", 0, value,
                    &query->env.extra_shared_memory, out_error);
}

static tilefit_status_t set_extra_tensor_memory(tf_query_t *query,
                                                tf_string_t value,
                                                tilefit_error_t *out_error) {
  return read_count("extra_tensor_memory", "columns", 0, value,
                    &query->env.extra_tensor_memory, out_error);
}

static tilefit_status_t set_value_dim(tf_query_t *query, tf_string_t value,
                                      tilefit_error_t *out_error) {
  int64_t columns;
  TF_TRY(read_count("value_dim", "columns", 1, value, &columns, out_error));
  if (columns > TF_MAX_NUMBER)
    return TF_INVALID(out_error, "value_dim is at most %d", TF_MAX_NUMBER);
  query->env.problem.value_dim = columns;
  return TILEFIT_OK;
}

static tilefit_status_t read_flag(const char *name, tf_string_t value,
                                  bool *out_flag, tilefit_error_t *out_error) {
  bool flag = false;
  if (value.data)
    TF_TRY(tf_parse_flag(name, value, &flag, out_error));
  *out_flag = flag;
  return TILEFIT_OK;
}

static tilefit_status_t set_causal(tf_query_t *query, tf_string_t value,
                                   tilefit_error_t *out_error) {
  return read_flag("causal", value, &query->env.problem.is_causal, out_error);
}

static tilefit_status_t set_masked(tf_query_t *query, tf_string_t value,
                                   tilefit_error_t *out_error) {
  return read_flag("masked", value, &query->env.problem.is_masked, out_error);
}

static tilefit_status_t set_sparse(tf_query_t *query, tf_string_t value,
                                   tilefit_error_t *out_error) {
  TF_TRY(read_flag("sparse", value, &query->env.problem.is_sparse, out_error));
  tf_env_prepare(&query->env);
  return TILEFIT_OK;
}

static tilefit_status_t set_zero_points(tf_query_t *query, tf_string_t value,
                                        tilefit_error_t *out_error) {
  tf_problem_t *problem = &query->env.problem;
  TF_TRY(
      read_flag("zero_points", value, &problem->b.has_zero_point, out_error));
  problem->a.has_zero_point = problem->b.has_zero_point;
  return TILEFIT_OK;
}

static tilefit_status_t set_op(tf_query_t *query, tf_string_t value,
                               tilefit_error_t *out_error) {
  tf_op_t op = !value.data && query->has_convolution ? TF_CONV : TF_GEMM;
  while (value.data &&
         !tf_string_matches(tf_string_trim(value), tf_op_spelling(op)))
    if (++op == TF_OP_COUNT)
      return TF_NOT_FOUND(
          out_error, "unknown op '%.*s'; it may be gemm, attention or conv",
          TF_QUOTE(value));
  query->env.problem.op = op;
  query->has_op = value.data != NULL;
  tf_env_prepare(&query->env);
  return TILEFIT_OK;
}

static tilefit_status_t set_conv(tf_query_t *query, tf_string_t value,
                                 tilefit_error_t *out_error) {
  tf_problem_t problem = query->env.problem;
  if (value.data) {
    TF_TRY(tf_convolution_parse(value, &problem.convolution, out_error));
    tf_problem_set_convolution(&problem, &problem.convolution);
    if (tf_max(problem.size[TF_M], problem.size[TF_K]) > TF_MAX_PROBLEM_SIZE)
      return TF_INVALID(out_error,
                        "conv makes a GEMM with a size past %" PRId64,
                        TF_MAX_PROBLEM_SIZE);
  } else {
    problem.op = TF_GEMM;
  }
  if (query->has_op)
    problem.op = query->env.problem.op;
  query->env.problem = problem;
  if (!value.data && query->has_convolution) {
    TF_TRY(set_problem(query, value, out_error));
    TF_TRY(set_layout(query, value, out_error));
  }
  query->has_convolution = value.data != NULL;
  return TILEFIT_OK;
}

/// The keys that are not a tile's.
// clang-format off
static const struct setting {
  const char *name;
  tilefit_status_t (*set)(tf_query_t *query, tf_string_t value,
                          tilefit_error_t *out_error);
  const char *syntax, *help;
} settings[] = {
  {"backend",             set_backend,             "NAME",             "whose rules apply (default: generic)"},
  {"backend_version",     set_backend_version,     "VERSION",          "which release of the backend"},
  {"types",               set_types,               "A,B,ACC[,RESULT]", "element types, as in f16,f16,f32"},
  {"op",                  set_op,                  "NAME",             "gemm (the default), attention or conv"},
  {"problem",             set_problem,             "[Bx]MxNxK",        "the sizes; ? is dynamic (default: aligned)"},
  {"layout",              set_layout,              "rcr",              "row- or column-major, for A, B and C"},
  {"conv",                set_conv,                "n=,h=,w=,c=,...",  "a convolution's sizes, in place of --problem"},
  {"value_dim",           set_value_dim,           "COLUMNS",          "attention's V (default: the head dimension)"},
  {"causal",              set_causal,              NULL,               "attention masks the keys after each query"},
  {"masked",              set_masked,              NULL,               "attention reads a mask from memory"},
  {"sparse",              set_sparse,              NULL,               "A has two zeros in each four along K"},
  {"zero_points",         set_zero_points,         NULL,               "each scale comes with a zero point"},
  {"extra_tensor_memory", set_extra_tensor_memory, "COLUMNS",          "what the kernel takes beside its products"},
  {"extra_shared_memory", set_extra_shared_memory, "BYTES",            "what the kernel takes beside its GEMM"},
  {"set",                 set_options,             "KEY=VALUE",        "one of the backend's own options"},
  {"options",             set_options,             "KEY=VALUE,...",    "the same as --set"},
};
// clang-format on

const char *tilefit_query_key(size_t index, const char **out_syntax,
                              const char **out_help) {
  // The tile's keys come before the two settings for a backend's options.
  const size_t first_option = TF_COUNT_OF(settings) - 2;
  size_t key_count = 0;
  while (tf_tile_keys[key_count].name)
    ++key_count;
  struct setting found = {0};
  if (index < first_option) {
    found = settings[index];
  } else if (index < first_option + key_count) {
    const tf_key_t *key = &tf_tile_keys[index - first_option];
    found = (struct setting){key->name, NULL, key->syntax, key->help};
  } else if (index < TF_COUNT_OF(settings) + key_count) {
    found = settings[index - key_count];
  }
  if (out_syntax)
    *out_syntax = found.syntax;
  if (out_help)
    *out_help = found.help;
  return found.name;
}

static tilefit_status_t fail_unknown_key(tf_string_t name,
                                         tilefit_error_t *out_error) {
  tf_suggestions_t suggestions = {.typed = name};
  for (size_t i = 0; tilefit_query_key(i, NULL, NULL); ++i)
    tf_suggestions_consider(&suggestions, tilefit_query_key(i, NULL, NULL));
  return tf_suggestions_fail(&suggestions, "key",
                             "`tilefit check --help` lists them", out_error);
}

/// With no op to say otherwise, a tile that asks for scales has a scaled
/// problem.
static void adopt_scales(tf_query_t *query) {
  tf_problem_t *problem = &query->env.problem;
  if (problem->scale_type == query->request.scale_type &&
      problem->scale_block == query->request.scale_block)
    return;
  problem->scale_type = query->request.scale_type;
  problem->scale_block = query->request.scale_block;
  tf_env_prepare(&query->env);
}

/// Attention's block holds the whole head, so it may stand for the head's size.
/// A repair then cannot change the problem by shortening the block.
static void adopt_head_dim(tf_query_t *query) {
  int64_t *head = &query->env.problem.size[TF_K];
  if (query->takes_head_from_block)
    *head = TF_DYNAMIC;
  query->takes_head_from_block = query->env.problem.op == TF_ATTENTION &&
                                 *head == TF_DYNAMIC &&
                                 query->request.block[TF_K];
  if (query->takes_head_from_block)
    *head = query->request.block[TF_K];
}

tf_query_t tf_query_for(const tf_target_t *target) {
  tf_query_t query = {.env = {.target = target,
                              .backend = &tf_generic_backend,
                              .problem = tf_problem_default()}};
  tf_env_prepare(&query.env);
  return query;
}

tilefit_status_t tf_query_set(tf_query_t *query, tf_string_t key,
                              tf_string_t value, tilefit_error_t *out_error) {
  for (size_t i = 0; i < TF_COUNT_OF(settings); ++i)
    if (tf_string_matches(key, settings[i].name)) {
      TF_TRY(settings[i].set(query, value, out_error));
      adopt_head_dim(query);
      return TILEFIT_OK;
    }
  const tf_key_t *found = tf_key_find(tf_tile_keys, key);
  if (!found)
    return fail_unknown_key(key, out_error);
  if (value.data)
    TF_TRY(tf_tile_set(&query->request, found, value,
                       tf_catalog_has_fnuz(&query->env.catalog), out_error));
  else
    tf_tile_clear(&query->request, found);
  adopt_scales(query);
  adopt_head_dim(query);
  return TILEFIT_OK;
}

tilefit_status_t tf_query_validate(const tf_query_t *query,
                                   tilefit_error_t *out_error) {
  if (!query->env.problem.a.type)
    return TF_INVALID(out_error,
                      "types is missing; give A,B,ACC, as in f16,f16,f32");
  const tf_problem_t *problem = &query->env.problem;
  if (query->has_convolution != (problem->op == TF_CONV))
    return TF_INVALID(out_error, "op conv goes with the key conv, as in "
                                 "n=8,h=56,w=56,c=64,f=64,r=3,s=3");
  if (query->has_convolution && (query->has_sizes || query->has_layout))
    return TF_INVALID(out_error,
                      "conv gives the sizes and the layout, so it takes no %s",
                      query->has_sizes ? "problem" : "layout");
  const char *of_attention = problem->value_dim   ? "value_dim"
                             : problem->is_causal ? "causal"
                             : problem->is_masked ? "masked"
                                                  : NULL;
  if (problem->op != TF_ATTENTION && of_attention)
    return TF_INVALID(out_error, "%s is for op attention", of_attention);
  return tf_env_require_model(&query->env, out_error);
}

tilefit_status_t tf_query_require_head_dim(const tf_query_t *query,
                                           tilefit_error_t *out_error) {
  const tf_problem_t *problem = &query->env.problem;
  if (problem->op == TF_ATTENTION && (problem->size[TF_K] == TF_DYNAMIC ||
                                      problem->size[TF_K] > TF_MAX_NUMBER))
    return TF_INVALID(out_error,
                      "attention needs a head dimension of 1 to %d; give it "
                      "last in problem or block, as in ?x?x128",
                      TF_MAX_NUMBER);
  return TILEFIT_OK;
}

tilefit_status_t tilefit_query_create(const tilefit_target_t *target,
                                      tilefit_query_t **out_query,
                                      tilefit_error_t *out_error) {
  TF_REQUIRE(target, out_error);
  TF_REQUIRE(out_query, out_error);
  *out_query = malloc(sizeof **out_query);
  if (!*out_query)
    return TF_NO_MEMORY(out_error);
  **out_query = tf_query_for(target);
  return TILEFIT_OK;
}

void tilefit_query_destroy(tilefit_query_t *query) { free(query); }

const tilefit_target_t *tilefit_query_target(const tilefit_query_t *query) {
  return query->env.target;
}

tilefit_status_t tilefit_query_set(tilefit_query_t *query, const char *key,
                                   const char *value,
                                   tilefit_error_t *out_error) {
  TF_REQUIRE(query, out_error);
  TF_REQUIRE(key, out_error);
  return tf_query_set(query, tf_string(key),
                      value ? tf_string(value) : (tf_string_t){0}, out_error);
}

tilefit_status_t tilefit_query_set_numbers(tilefit_query_t *query,
                                           const char *key,
                                           const int64_t *numbers, size_t count,
                                           tilefit_error_t *out_error) {
  TF_REQUIRE(query, out_error);
  TF_REQUIRE(key, out_error);
  TF_REQUIRE(numbers, out_error);
  const tf_key_t *found;
  TF_TRY(
      tf_key_require(tf_tile_keys, "key", tf_string(key), &found, out_error));
  TF_TRY(
      tf_tile_set_numbers(&query->request, found, numbers, count, out_error));
  adopt_scales(query);
  adopt_head_dim(query);
  return TILEFIT_OK;
}

tilefit_status_t tilefit_check(const tilefit_query_t *query,
                               tilefit_verdict_t **out_verdict,
                               tilefit_error_t *out_error) {
  TF_REQUIRE(query, out_error);
  TF_REQUIRE(out_verdict, out_error);
  TF_TRY(tf_query_validate(query, out_error));
  TF_TRY(tf_query_require_head_dim(query, out_error));
  *out_verdict = malloc(sizeof **out_verdict);
  if (!*out_verdict)
    return TF_NO_MEMORY(out_error);
  tf_verdict_reach(&query->env, &query->request, *out_verdict);
  return TILEFIT_OK;
}
