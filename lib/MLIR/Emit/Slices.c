//===- Slices.c - Adding up an output tile's parts on the chip ------------===//

#include "MLIR/Emit/Slices.h"

#include "Backend/Codegen/Codegen.h"
#include "MLIR/Emit/MBarrier.h"

/// Each slice has a part of the buffer, where the same vector of neighbouring
/// threads lies side by side.
typedef struct exchange {
  tf_builder_t *b;
  tf_registers_t *acc;
  /// How many of the accumulator's values move at once, and their bytes.
  int64_t values, bytes;
  /// Of one slice.
  int64_t threads;
  /// Where the thread's first vector is in a part.
  MlirValue offset;
} exchange_t;

static int64_t part_bytes(const exchange_t *exchange) {
  return exchange->acc->values.count / exchange->values * exchange->bytes *
         exchange->threads;
}

static MlirValue address_of(const exchange_t *exchange, MlirValue first,
                            int64_t value) {
  return tf_pointer_add_by(exchange->b, first,
                           value / exchange->values * exchange->bytes *
                               exchange->threads);
}

static MlirValue vector_at(const exchange_t *exchange, int64_t value) {
  MlirValue *first = &exchange->acc->values.at[value];
  return exchange->values == 1
             ? *first
             : tf_vector_from(exchange->b,
                              (tf_values_t){first, exchange->values});
}

static void put(const exchange_t *exchange, MlirValue first) {
  for (int64_t i = 0; i < exchange->acc->values.count; i += exchange->values)
    tf_store(exchange->b, vector_at(exchange, i),
             address_of(exchange, first, i), exchange->bytes);
}

static void add(const exchange_t *exchange, MlirValue first) {
  tf_builder_t *b = exchange->b;
  tf_values_t sums = exchange->acc->values;
  for (int64_t i = 0; i < sums.count; i += exchange->values) {
    MlirValue own = vector_at(exchange, i);
    MlirValue sum = tf_binary(
        b, "arith.addf", own,
        tf_load(b, mlirValueGetType(own), address_of(exchange, first, i),
                tf_gcd(exchange->bytes, TF_VECTOR_BYTES)));
    for (int64_t j = 0; j < exchange->values; ++j)
      sums.at[i + j] = exchange->values == 1 ? sum : tf_extract(b, sum, j);
  }
}

static exchange_t begin_exchange(tf_kernel_t *kernel, tf_registers_t *acc) {
  tf_builder_t *b = &kernel->builder;
  exchange_t exchange = {b, acc, .values = 1,
                         .threads = tf_plan_threads(kernel->env, kernel->plan) /
                                    kernel->plan->slices};
  if (mlirTypeIsAVector(acc->packing.type)) {
    exchange.bytes = tf_bytes_of_vector(acc->values.at[0]);
  } else {
    int64_t bytes = tf_bytes_of_scalar(acc->packing.type);
    exchange.values = tf_gcd(acc->values.count, TF_VECTOR_BYTES / bytes);
    exchange.bytes = exchange.values * bytes;
  }
  exchange.offset = tf_mul_by(b, tf_rem_by(b, kernel->thread, exchange.threads),
                              exchange.bytes);
  return exchange;
}

/// The thread's first vector in part `number` of a buffer.
static MlirValue in_part(const exchange_t *exchange, MlirValue buffer,
                         MlirValue number) {
  tf_builder_t *b = exchange->b;
  return tf_pointer_add(
      b, buffer,
      tf_add(b, exchange->offset, tf_mul_by(b, number, part_bytes(exchange))));
}

static void add_parts(const exchange_t *exchange, MlirValue buffer,
                      int64_t count) {
  tf_builder_t *b = exchange->b;
  for (int64_t i = 0; i < count; ++i)
    add(exchange, in_part(exchange, buffer, tf_constant(b, b->i32, i)));
}

//===----------------------------------------------------------------------===//
// Clusters. A barrier that ordered ordinary stores would wait for all of the
// GPU's memory, so the sums travel by st.async, and an mbarrier counts them.
//===----------------------------------------------------------------------===//

typedef struct inbox {
  MlirValue sums, barrier;
} inbox_t;

static inbox_t inbox_of(tf_kernel_t *kernel) {
  tf_builder_t *b = &kernel->builder;
  int64_t end = kernel->plan->shared_memory - kernel->env->extra_shared_memory;
  return (inbox_t){
      tf_pointer_add_by(b, kernel->shared,
                        end - tf_codegen_inbox_bytes(kernel->plan)),
      tf_pointer_add_by(b, kernel->shared, end - TF_VECTOR_BYTES)};
}

void tf_slices_begin(tf_kernel_t *kernel) {
  tf_builder_t *b = &kernel->builder;
  if (!tf_codegen_inbox_bytes(kernel->plan))
    return;
  tf_scope_t first = tf_begin_if(b, tf_is_equal_to(b, kernel->thread, 0));
  tf_mbarrier_init(b, inbox_of(kernel).barrier, 1);
  tf_ptx(b, TF_NO_VALUES, "fence.mbarrier_init.release.cluster;");
  tf_end_if(b, first);
  tf_ptx(b, TF_NO_VALUES, "barrier.cluster.arrive.relaxed;");
}

/// Sends the sums to the same places in the first block.
static void send(const exchange_t *exchange, MlirValue first,
                 MlirValue barrier) {
  tf_builder_t *b = exchange->b;
  int64_t count = exchange->bytes * TF_BITS_PER_BYTE / TF_REGISTER_BITS;
  for (int64_t i = 0; i < exchange->acc->values.count; i += exchange->values) {
    MlirValue operands[2 + TF_VECTOR_BYTES / sizeof(int32_t)] = {
        address_of(exchange, first, i), barrier};
    MlirValue words =
        tf_bitcast(b, vector_at(exchange, i), tf_vector_of(count, b->i32));
    for (int64_t j = 0; j < count; ++j)
      operands[2 + j] = tf_extract(b, words, j);
    tf_ptx(b, (tf_values_t){operands, 2 + count},
           "{ .reg .b32 to, counter; mapa.shared::cluster.u32 to, $0, 0; "
           "mapa.shared::cluster.u32 counter, $1, 0; "
           "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes"
           "%s.b32 [to], %s, [counter]; }",
           count == 1 ? "" : ".v4", count == 1 ? "$2" : "{$2, $3, $4, $5}");
  }
}

static void store_across_cluster(const tf_output_t *output,
                                 const exchange_t *exchange) {
  tf_kernel_t *kernel = output->kernel;
  tf_builder_t *b = &kernel->builder;
  int64_t others = kernel->plan->tile.cluster[TF_K] - 1;
  inbox_t inbox = inbox_of(kernel);
  MlirValue rank = tf_cluster_rank(b, kernel->plan),
            zero = tf_constant(b, b->i32, 0);
  tf_scope_t sends = tf_begin_if(b, tf_is_less(b, zero, rank));
  send(exchange, in_part(exchange, inbox.sums, tf_add_by(b, rank, -1)),
       inbox.barrier);
  tf_begin_else(b, sends);
  tf_scope_t first = tf_begin_if(b, tf_is_equal_to(b, kernel->thread, 0));
  tf_mbarrier_expect(b, inbox.barrier, others * part_bytes(exchange));
  tf_end_if(b, first);
  tf_mbarrier_wait(b, inbox.barrier, TF_FULL, zero);
  add_parts(exchange, inbox.sums, others);
  tf_output_store(output, exchange->acc);
  tf_end_if(b, sends);
}

void tf_slices_store(const tf_output_t *output, tf_registers_t *acc) {
  tf_kernel_t *kernel = output->kernel;
  tf_builder_t *b = &kernel->builder;
  int64_t others = kernel->plan->slices - 1;
  bool has_cluster = tf_codegen_inbox_bytes(kernel->plan) != 0;
  if (others <= 0 && !has_cluster) {
    tf_output_store(output, acc);
    return;
  }
  if (has_cluster)
    tf_ptx(b, TF_NO_VALUES, "barrier.cluster.wait;");
  exchange_t exchange = begin_exchange(kernel, acc);
  MlirValue slice = tf_div_by(b, kernel->thread, exchange.threads);
  if (others) {
    tf_build(b, "gpu.barrier", TF_NO_RESULT, TF_NO_VALUES);
    tf_scope_t gives =
        tf_begin_if(b, tf_is_less(b, tf_constant(b, b->i32, 0), slice));
    put(&exchange, in_part(&exchange, kernel->shared, tf_add_by(b, slice, -1)));
    tf_end_if(b, gives);
    tf_build(b, "gpu.barrier", TF_NO_RESULT, TF_NO_VALUES);
  }
  tf_scope_t takes = tf_begin_if(b, tf_is_equal_to(b, slice, 0));
  add_parts(&exchange, kernel->shared, others);
  if (has_cluster)
    store_across_cluster(output, &exchange);
  else
    tf_output_store(output, acc);
  tf_end_if(b, takes);
}
