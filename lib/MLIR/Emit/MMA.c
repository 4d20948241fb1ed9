//===- MMA.c - Multiplying into an accumulator ----------------------------===//

#include "MLIR/Emit/MMA.h"

#include "MLIR/Emit/AMD.h"
#include "Tile/Geometry.h"

#include <inttypes.h>

tf_mma_t tf_mma_begin(tf_kernel_t *kernel, const tf_placement_t *placements) {
  const tf_env_t *env = kernel->env;
  const tf_plan_t *plan = kernel->plan;
  tf_mma_t mma = {kernel, &tf_amdgpu_family,
                  tf_tile_orient(&plan->tile, plan->instruction), placements,
                  .fragment_size =
                      tf_codegen_fragment_size(env, plan, TILEFIT_OPERAND_ACC)};
  if (env->target->arch->vendor == TF_NVIDIA)
    mma.family =
        tf_plan_has_async_matrix(plan) ? &tf_wgmma_family : &tf_mma_sync_family;
  for (tf_dim_t dim = TF_M; dim < TF_DIM_COUNT; ++dim)
    mma.repeats[dim] = tf_codegen_repeats(env, plan, dim);
  return mma;
}

tf_registers_t tf_mma_zero(const tf_mma_t *mma) {
  tf_registers_t acc = {
      .type = mma->instruction.form->acc,
      .layout = tf_codegen_map(&mma->placements[TILEFIT_OPERAND_ACC],
                               TILEFIT_OPERAND_ACC),
      .packing = mma->family->packing(mma)};
  acc.values =
      tf_kernel_allocate(mma->kernel, tf_layout_count(&acc.layout, TF_ELEMENT) /
                                          acc.packing.elements);
  MlirValue zero = tf_zero(&mma->kernel->builder, acc.packing.type);
  for (int64_t i = 0; i < acc.values.count; ++i)
    acc.values.at[i] = zero;
  return acc;
}

/// Reads one buffer of A or B as its map says, each word when first needed.
typedef struct reader {
  tf_builder_t *b;
  const tf_shared_layout_t *shared;
  MlirValue buffer;
  tf_digits_t elements;
  tf_fragment_load_t load;
  /// What the lane's first load addresses.
  tf_coordinate_t first;
  tf_values_t words;
  int64_t fragment_words;
  /// With a decoder, fragments consist of its pairs rather than of `words`.
  const tf_decoder_t *decoder;
  tf_values_t pairs;
  /// If a k_width has reordered a fragment of several rows: those, and the
  /// words that a lane has side by side in the fragment and in the map.
  int64_t rows, run, width;
  /// As tf_codegen_pair_distance.
  int64_t distance;
  tf_kernel_t *kernel;
} reader_t;

static void find_order(const tf_mma_t *mma, tilefit_operand_t input,
                       reader_t *reader) {
  const tf_env_t *env = mma->kernel->env;
  const tf_plan_t *plan = mma->kernel->plan;
  int64_t run = tf_plan_k_partition(env, plan, input).run;
  if (plan->tile.k_width <= run)
    return;
  int64_t size = tf_codegen_fragment_size(env, plan, input);
  reader->rows = tf_codegen_fragment_rows(env, plan, input);
  reader->run = run * reader->fragment_words / size;
  reader->width = plan->tile.k_width * reader->fragment_words / size;
}

/// Which of the map's words is number `word` of all the fragments'.
static int64_t place_of(const reader_t *reader, int64_t word) {
  if (reader->rows <= 1)
    return word;
  int64_t runs = word / reader->run;
  int64_t k = runs / reader->rows * reader->run + word % reader->run;
  return (k / reader->width * reader->rows + runs % reader->rows) *
             reader->width +
         k % reader->width;
}

static reader_t begin_reading(const tf_mma_t *mma, tilefit_operand_t input,
                              MlirValue buffer) {
  tf_kernel_t *kernel = mma->kernel;
  tf_builder_t *b = &kernel->builder;
  const tf_placement_t *placement = &mma->placements[input];
  tf_layout_t map = tf_codegen_stored_map(kernel->env, placement, input);
  tf_fragment_load_t load =
      tf_codegen_fragment_load(kernel->env, kernel->plan, input, placement);
  int64_t bytes = placement->shared.element_bytes;
  int64_t words = tf_layout_count(&map, TF_ELEMENT) * bytes / load.word_bytes;
  int64_t fragments = mma->repeats[tf_outer_dim(input)] * mma->repeats[TF_K];
  // A wider ldmatrix would also fetch the fragments of later slices of K.
  if (kernel->thrift.orders_reads && load.kind != TF_LOAD_RUNS &&
      !mma->decoders[input])
    load.words = tf_gcd(load.words, words / fragments);
  tf_coordinate_t first =
      tf_coordinate_of(b, &map.index[TF_WARP], kernel->warp);
  if (load.kind == TF_LOAD_RUNS) {
    first = tf_coordinate_move(b, first, &map.index[TF_LANE], kernel->lane);
  } else {
    // Each eight lanes address the rows of one register's matrix.
    MlirValue matrix =
        tf_rem_by(b, tf_div_by(b, kernel->lane, TF_MATRIX_ROWS), load.words);
    first = tf_coordinate_move(b, first, &map.index[TF_ELEMENT],
                               tf_mul_by(b, matrix, load.word_bytes / bytes));
    first.at[TF_ROW] =
        tf_add(b, first.at[TF_ROW], tf_rem_by(b, kernel->lane, TF_MATRIX_ROWS));
  }
  reader_t reader = {b,
                     &placement->shared,
                     buffer,
                     map.index[TF_ELEMENT],
                     load,
                     first,
                     tf_kernel_allocate(kernel, words),
                     words / fragments,
                     .decoder = mma->decoders[input]};
  if (reader.decoder) {
    reader.fragment_words =
        tf_codegen_fragment_size(kernel->env, kernel->plan, input) / TF_PAIR;
    reader.pairs =
        tf_kernel_allocate(kernel, fragments * reader.fragment_words);
  }
  reader.distance = tf_codegen_pair_distance(kernel->env, kernel->plan);
  reader.kernel = kernel;
  find_order(mma, input, &reader);
  return reader;
}

static void load_matrices(const reader_t *reader, MlirValue address,
                          tf_values_t words) {
  tf_builder_t *b = reader->b;
  MlirType type = words.count == 1 ? b->i32 : tf_struct_of(words.count, b->i32);
  words.at[0] = tf_build_with(
      b, "nvvm.ldmatrix", type, TF_VALUES(address),
      "num = %" PRId64 " : i32, layout = #nvvm.mma_layout<%s>, "
      "shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, "
      "eltType = #nvvm.ld_st_matrix_elt_type<b16>",
      words.count, reader->load.kind == TF_LOAD_MATRICES ? "row" : "col");
  if (words.count > 1)
    tf_unpack_struct(b, words.at[0], words);
}

static void load_run(const reader_t *reader, MlirValue address,
                     tf_values_t words) {
  tf_builder_t *b = reader->b;
  int64_t bytes = reader->load.word_bytes;
  MlirType type = tf_vector_of(words.count, tf_integer_of(b, bytes));
  MlirValue run = tf_load(b, type, address, words.count * bytes);
  for (int64_t i = 0; i < words.count; ++i)
    words.at[i] = tf_extract(b, run, i);
}

static MlirValue read_word(const reader_t *reader, int64_t word) {
  const tf_fragment_load_t *load = &reader->load;
  MlirValue *words = reader->words.at;
  if (!mlirValueIsNull(words[word]))
    return words[word];
  int64_t start = word - word % load->words;
  tf_offset_t offset =
      tf_digits_offset(&reader->elements, start * load->word_bytes /
                                              reader->shared->element_bytes);
  MlirValue address = tf_shared_address(reader->b, reader->shared,
                                        reader->buffer, reader->first, offset);
  (load->kind == TF_LOAD_RUNS ? load_run : load_matrices)(
      reader, address, (tf_values_t){words + start, load->words});
  return words[word];
}

/// Element `i` of a pair.
static int64_t element_of(const reader_t *reader, int64_t pair, int i) {
  return pair + (pair / reader->distance + i) * reader->distance;
}

/// A pair of an input that is not decoded, if they are no neighbours.
static MlirValue gather_pair(const reader_t *reader, int64_t pair) {
  MlirValue words[TF_PAIR];
  for (int i = 0; i < TF_PAIR; ++i)
    words[i] = read_word(reader, element_of(reader, pair, i) / TF_PAIR);
  return tf_pick_halves(reader->kernel, words, pair % TF_PAIR);
}

static MlirValue read_pair(const reader_t *reader, int64_t pair) {
  MlirValue *decoded = &reader->pairs.at[pair];
  if (!mlirValueIsNull(*decoded))
    return *decoded;
  int64_t word_bits = reader->load.word_bytes * TF_BITS_PER_BYTE;
  tf_field_t fields[TF_PAIR];
  for (int i = 0; i < TF_PAIR; ++i) {
    int64_t bit =
        tf_decoder_locate(reader->decoder, element_of(reader, pair, i));
    fields[i] = tf_decoder_field(
        reader->decoder, read_word(reader, bit / word_bits), bit % word_bits);
  }
  return *decoded = tf_decode_pair(reader->decoder, fields,
                                   element_of(reader, pair, 0));
}

/// The bits of the lane's fragment number `index`.
static MlirValue read_fragment(const reader_t *reader, int64_t index) {
  // A lane gives gfx1250's widest instruction 64 bytes, at worst one by one.
  enum { MAX_WORDS = 64 };
  MlirValue words[MAX_WORDS];
  int64_t count = reader->fragment_words;
  for (int64_t i = 0; i < count; ++i)
    words[i] = (reader->decoder ? read_pair
                : reader->distance > 1
                    ? gather_pair
                    : read_word)(reader, place_of(reader, index * count + i));
  return tf_vector_from(reader->b, (tf_values_t){words, count});
}

/// A reader that has all of its words, and so loads none.
static reader_t read_registers(const tf_mma_t *mma) {
  tf_builder_t *b = &mma->kernel->builder;
  tf_values_t words = tf_kernel_allocate(mma->kernel, mma->a->values.count);
  for (int64_t i = 0; i < words.count; ++i)
    words.at[i] = tf_bitcast(b, mma->a->values.at[i], b->i32);
  return (reader_t){b, .words = words,
                    .fragment_words = words.count / (mma->repeats[TF_M] *
                                                     mma->repeats[TF_K])};
}

/// Each part of A is decoded while wgmma multiplies those before it.
static void multiply_decoded(const tf_mma_t *mma, const MlirValue *buffers,
                             tf_registers_t *acc) {
  tf_kernel_t *kernel = mma->kernel;
  reader_t reader =
      begin_reading(mma, TILEFIT_OPERAND_A, buffers[TILEFIT_OPERAND_A]);
  int64_t words = reader.fragment_words;
  tf_registers_t a = {
      .packing = {kernel->builder.i32, TF_PAIR, 1},
      .values = tf_kernel_allocate(kernel, mma->repeats[TF_M] * words)};
  tf_mma_t part = *mma;
  part.a = &a;
  part.repeats[TF_K] = 1;
  for (; part.first_k < mma->repeats[TF_K] && !kernel->is_out_of_memory;
       ++part.first_k) {
    for (int64_t i = 0; i < a.values.count; ++i)
      a.values.at[i] = read_pair(
          &reader,
          (i / words * mma->repeats[TF_K] + part.first_k) * words + i % words);
    tf_wgmma_pin(&kernel->builder, &a);
    mma->family->multiply(&part, buffers, acc);
  }
}

/// Which of a warp's instructions, along each dimension.
typedef struct turn {
  int64_t at[TF_DIM_COUNT];
} turn_t;

static int64_t count_turns(const tf_mma_t *mma) {
  const int64_t *repeats = mma->repeats;
  return repeats[TF_M] * repeats[TF_N] *
         (repeats[TF_K] - mma->first_k - mma->omitted_k);
}

/// The input with fewer fragments is held while those of the other go by.
static turn_t turn_of(const tf_mma_t *mma, int64_t index) {
  const int64_t *repeats = mma->repeats;
  tf_dim_t held = repeats[TF_M] < repeats[TF_N] ? TF_M : TF_N,
           passing = held == TF_M ? TF_N : TF_M;
  turn_t turn;
  turn.at[held] = index % repeats[held];
  turn.at[passing] = index / repeats[held] % repeats[passing];
  turn.at[TF_K] = mma->first_k + index / repeats[held] / repeats[passing];
  return turn;
}

static MlirValue fragment_for(const tf_mma_t *mma, const reader_t *readers,
                              tilefit_operand_t input, turn_t turn) {
  return read_fragment(&readers[input],
                       turn.at[tf_outer_dim(input)] * mma->repeats[TF_K] +
                           turn.at[TF_K]);
}

static tf_values_t sum_for(const tf_mma_t *mma, tf_registers_t *acc,
                           turn_t turn) {
  return tf_registers_fragment(acc, mma->fragment_size,
                               turn.at[TF_M] * mma->repeats[TF_N] +
                                   turn.at[TF_N]);
}

static void issue(const tf_mma_t *mma, const reader_t *readers,
                  tf_registers_t *acc, turn_t turn) {
  MlirValue a = fragment_for(mma, readers, TILEFIT_OPERAND_A, turn),
            b = fragment_for(mma, readers, TILEFIT_OPERAND_B, turn);
  bool swaps = tf_plan_swaps_inputs(mma->kernel->plan);
  mma->family->issue(mma, swaps ? b : a, swaps ? a : b,
                     sum_for(mma, acc, turn));
}

/// The instructions whose fragments take the registers that are set aside. A
/// word takes a register as it is read, however narrow it is.
static int64_t batch_size(const reader_t *readers) {
  enum { READ_AHEAD_REGISTERS = 16, LEAST = 2 };
  int64_t words = tf_max(readers[TILEFIT_OPERAND_A].fragment_words,
                         readers[TILEFIT_OPERAND_B].fragment_words);
  return tf_max(READ_AHEAD_REGISTERS / tf_max(words, 1), LEAST);
}

/// ptxas takes no order as given, but it moves no read above a barrier.
static void multiply_by_slices(const tf_mma_t *mma, const reader_t *readers,
                               tf_registers_t *acc) {
  for (int64_t i = 0; i < count_turns(mma); ++i) {
    if (i && i % (mma->repeats[TF_M] * mma->repeats[TF_N]) == 0)
      tf_sync_warp(&mma->kernel->builder);
    issue(mma, readers, acc, turn_of(mma, i));
  }
}

/// Left to itself, LLVM reads up to a whole step ahead, and spills for it. Here
/// each batch of instructions runs beside the reads of just the next one.
static void multiply_in_order(const tf_mma_t *mma, const reader_t *readers,
                              tf_registers_t *acc) {
  tf_kernel_t *kernel = mma->kernel;
  int64_t count = count_turns(mma), batch = batch_size(readers);
  for (int64_t next = 0; next < count + batch; next += batch) {
    int64_t first = tf_max(next - batch, 0), end = tf_min(next, count);
    tf_amdgpu_keep_order(&kernel->builder);
    for (int64_t i = next; i < tf_min(next + batch, count); ++i)
      TF_FOR_EACH_INPUT (input)
        fragment_for(mma, readers, input, turn_of(mma, i));
    for (int64_t i = first; i < end; ++i)
      issue(mma, readers, acc, turn_of(mma, i));
    for (int64_t i = first; i < end; ++i) {
      MlirValue *sum = sum_for(mma, acc, turn_of(mma, i)).at;
      *sum = tf_amdgpu_pin(&kernel->builder, *sum);
    }
  }
}

void tf_mma_multiply(const tf_mma_t *mma, const MlirValue *buffers,
                     tf_registers_t *acc) {
  if (mma->kernel->is_out_of_memory)
    return;
  if (mma->family->multiply) {
    (mma->decoders[TILEFIT_OPERAND_A]
         ? multiply_decoded
         : mma->family->multiply)(mma, buffers, acc);
    return;
  }
  const int64_t *repeats = mma->repeats;
  reader_t readers[TF_INPUT_COUNT];
  tf_indices_t old = tf_kernel_renew_indices(mma->kernel);
  TF_FOR_EACH_INPUT (input)
    readers[input] = input == TILEFIT_OPERAND_A && mma->a
                         ? read_registers(mma)
                         : begin_reading(mma, input, buffers[input]);
  tf_kernel_restore_indices(mma->kernel, old);
  if (mma->kernel->is_out_of_memory)
    return;
  if (mma->kernel->thrift.orders_reads) {
    (mma->family->can_keep_order ? multiply_in_order
                                 : multiply_by_slices)(mma, readers, acc);
    return;
  }
  for (int64_t k = mma->first_k; k < repeats[TF_K] - mma->omitted_k; ++k)
    for (int64_t m = 0; m < repeats[TF_M]; ++m)
      for (int64_t n = 0; n < repeats[TF_N]; ++n)
        issue(mma, readers, acc, (turn_t){{m, n, k}});
}

tf_registers_t tf_mma_product(const tf_mma_t *mma, const MlirValue *buffers) {
  tf_mma_t once = *mma;
  once.overwrites = true;
  tf_registers_t acc = tf_mma_zero(mma);
  tf_mma_multiply(&once, buffers, &acc);
  return acc;
}

void tf_mma_multiply_registers(const tf_mma_t *mma, const tf_registers_t *a,
                               MlirValue b_buffer, tf_registers_t *acc) {
  tf_mma_t once = *mma;
  once.a = a;
  tf_mma_multiply(&once, (MlirValue[]){TF_NO_VALUE, b_buffer}, acc);
}

void tf_mma_wait(const tf_mma_t *mma, tf_registers_t *acc, int pending) {
  if (mma->family->wait)
    mma->family->wait(mma, acc, pending);
}
