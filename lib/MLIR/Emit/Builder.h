//===- Builder.h - Writing IR through the C API -------------------*- C -*-===//
//
// Just enough of an OpBuilder for kernels. Attributes are given as
// the text that MLIR prints for them, which must never come from the user.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_MLIR_EMIT_BUILDER_H
#define TILEFIT_MLIR_EMIT_BUILDER_H

#include "MLIR/Support/IR.h"
#include "Support/Math.h"

typedef struct tf_builder {
  MlirContext context;
  MlirLocation location;
  /// New ops go into `block` ahead of `before`, or at its end if that is null.
  MlirBlock block;
  MlirOperation before;
  MlirType i1, i32, i64, index;
} tf_builder_t;

typedef struct tf_values {
  MlirValue *at;
  int64_t count;
} tf_values_t;

#define TF_VALUES(...)                                                         \
  ((tf_values_t){(MlirValue[]){__VA_ARGS__},                                   \
                 TF_COUNT_OF(((MlirValue[]){__VA_ARGS__}))})
#define TF_NO_VALUES ((tf_values_t){NULL, 0})
#define TF_NO_VALUE ((MlirValue){NULL})
#define TF_NO_RESULT ((MlirType){NULL})

/// A builder that writes ahead of `op`, with its location.
tf_builder_t tf_builder_before(MlirOperation op);

/// Moves the builder to the end of `block`.
void tf_builder_enter(tf_builder_t *b, MlirBlock block);

/// MLIR's type for the elements of `type` in registers.
MlirType tf_register_type(const tf_builder_t *b, tf_type_t type);
MlirType tf_integer_of(const tf_builder_t *b, int64_t bytes);
/// The pointer types of LLVM's address spaces.
enum { TF_GENERIC_SPACE = 0, TF_GLOBAL_SPACE = 1, TF_SHARED_SPACE = 3 };
MlirType tf_pointer_in(const tf_builder_t *b, unsigned space);
MlirType tf_vector_of(int64_t count, MlirType element);

/// `memref`, of at most TF_MAX_LOOPS dimensions, with another type of element.
MlirType tf_memref_of(MlirType memref, MlirType element);

//===----------------------------------------------------------------------===//
// Any op
//===----------------------------------------------------------------------===//

MlirOperationState tf_op_state(const tf_builder_t *b, const char *name,
                               tf_values_t operands);

/// Adds the attributes of a dictionary, written without its braces.
void tf_op_add_attributes(MlirOperationState *state, const char *format, ...)
    TF_PRINTF(2);
void tf_op_add_attribute(MlirOperationState *state, const char *name,
                         MlirAttribute attribute);

/// Adds a region of one empty block.
MlirBlock tf_op_add_region(MlirOperationState *state);

MlirOperation tf_op_insert(tf_builder_t *b, MlirOperationState *state);

/// Builds an op that has one result of `type`, or none if that is TF_NO_RESULT.
MlirValue tf_build(tf_builder_t *b, const char *name, MlirType type,
                   tf_values_t operands);

/// The same, with attributes.
MlirValue tf_build_with(tf_builder_t *b, const char *name, MlirType type,
                        tf_values_t operands, const char *format, ...)
    TF_PRINTF(5);

MlirValue tf_call_intrinsic(tf_builder_t *b, const char *name, MlirType type,
                            tf_values_t operands);

/// A statement of PTX that has no result and may touch memory. Its operands are
/// i32 or pointers, and are written $0, $1 and so on.
void tf_ptx(tf_builder_t *b, tf_values_t operands, const char *format, ...)
    TF_PRINTF(3);

/// A branch that ptxas cannot remove, in a kernel that has shared memory. ptxas
/// 13.0 makes every wgmma synchronous if single accumulators are rounded in the
/// same basic block as the wait for them.
void tf_ptx_end_block(tf_builder_t *b);

/// A barrier for the lanes of one of NVIDIA's warps.
void tf_sync_warp(tf_builder_t *b);

//===----------------------------------------------------------------------===//
// Arithmetic. Integers are never negative.
//===----------------------------------------------------------------------===//

MlirValue tf_constant(tf_builder_t *b, MlirType type, int64_t value);
MlirValue tf_constant_of(tf_builder_t *b, MlirAttribute value);
MlirValue tf_zero(tf_builder_t *b, MlirType type);

/// An op like "arith.addi", whose result has the type of its operands.
MlirValue tf_binary(tf_builder_t *b, const char *name, MlirValue x,
                    MlirValue y);
MlirValue tf_binary_by(tf_builder_t *b, const char *name, MlirValue x,
                       int64_t y);

#define tf_add(b, x, y) tf_binary(b, "arith.addi", x, y)
#define tf_sub(b, x, y) tf_binary(b, "arith.subi", x, y)
#define tf_mul(b, x, y) tf_binary(b, "arith.muli", x, y)
#define tf_div(b, x, y) tf_binary(b, "arith.divui", x, y)
#define tf_rem(b, x, y) tf_binary(b, "arith.remui", x, y)
#define tf_add_by(b, x, y) tf_binary_by(b, "arith.addi", x, y)
#define tf_mul_by(b, x, y) tf_binary_by(b, "arith.muli", x, y)
#define tf_div_by(b, x, y) tf_binary_by(b, "arith.divui", x, y)
#define tf_rem_by(b, x, y) tf_binary_by(b, "arith.remui", x, y)

/// What constants, sums and products show of an integer: its value or
/// TF_DYNAMIC, and a power of two that divides it.
int64_t tf_known_value(MlirValue x);
int64_t tf_known_factor(MlirValue x);
bool tf_is_known_multiple(MlirValue x, int64_t y);

MlirValue tf_ceil_div_by(tf_builder_t *b, MlirValue x, int64_t y);
#define tf_round_up_by(b, x, y) tf_mul_by(b, tf_ceil_div_by(b, x, y), y)

/// "gpu.thread_id", "gpu.block_id" or "gpu.grid_dim", as i32.
MlirValue tf_index_along_x(tf_builder_t *b, const char *name);

/// Converts between integer types and index.
MlirValue tf_resize(tf_builder_t *b, MlirValue x, MlirType type);
MlirValue tf_bitcast(tf_builder_t *b, MlirValue x, MlirType type);

/// Converts a vector between floats, or between signed integers.
MlirValue tf_convert(tf_builder_t *b, MlirValue vector, MlirType element);

/// Element `index` of a vector. A scalar is its own only element.
MlirValue tf_extract(tf_builder_t *b, MlirValue vector, int64_t index);
MlirValue tf_vector_from(tf_builder_t *b, tf_values_t elements);
MlirValue tf_broadcast(tf_builder_t *b, MlirValue scalar, int64_t count);

static inline int64_t tf_vector_length(MlirValue vector) {
  return mlirShapedTypeGetDimSize(mlirValueGetType(vector), 0);
}

/// What an integer or a float takes in memory, and a vector of them.
int64_t tf_bytes_of_scalar(MlirType type);
int64_t tf_bytes_of_vector(MlirValue vector);

/// For the LLVM structs in which NVIDIA's instructions return their registers.
MlirType tf_struct_of(int64_t count, MlirType field);
void tf_unpack_struct(tf_builder_t *b, MlirValue packed, tf_values_t fields);

//===----------------------------------------------------------------------===//
// Conditions. TF_NO_VALUE is one that is known to hold.
//===----------------------------------------------------------------------===//

MlirValue tf_is_less(tf_builder_t *b, MlirValue x, MlirValue y);
MlirValue tf_is_equal_to(tf_builder_t *b, MlirValue x, int64_t y);
MlirValue tf_both(tf_builder_t *b, MlirValue x, MlirValue y);
MlirValue tf_select(tf_builder_t *b, MlirValue condition, MlirValue x,
                    MlirValue y);

//===----------------------------------------------------------------------===//
// Memory. Offsets are in bytes.
//===----------------------------------------------------------------------===//

MlirValue tf_pointer_add(tf_builder_t *b, MlirValue pointer, MlirValue bytes);
MlirValue tf_pointer_add_by(tf_builder_t *b, MlirValue pointer, int64_t bytes);
MlirValue tf_load(tf_builder_t *b, MlirType type, MlirValue pointer,
                  int64_t alignment);
void tf_store(tf_builder_t *b, MlirValue value, MlirValue pointer,
              int64_t alignment);

/// Loads if `condition` holds, and gives zero otherwise.
MlirValue tf_load_if(tf_builder_t *b, MlirValue condition, MlirType type,
                     MlirValue pointer, int64_t alignment);

//===----------------------------------------------------------------------===//
// Control flow. `tf_begin_*` moves the builder into the op's body, and the
// matching `tf_end_*` moves it back out.
//===----------------------------------------------------------------------===//

typedef struct tf_scope {
  MlirOperation op;
  /// Of a loop.
  MlirValue counter;
} tf_scope_t;

tf_scope_t tf_begin_if(tf_builder_t *b, MlirValue condition);

/// The condition must not have been TF_NO_VALUE.
void tf_begin_else(tf_builder_t *b, tf_scope_t scope);
void tf_end_if(tf_builder_t *b, tf_scope_t scope);

/// Counts from 0 up to `limit`, and is never unrolled. `carried` is updated in
/// place: to the body's arguments at the beginning, and to the loop's results
/// at the end.
tf_scope_t tf_begin_for(tf_builder_t *b, MlirValue limit, tf_values_t carried);
void tf_end_for(tf_builder_t *b, tf_scope_t scope, tf_values_t carried);

#endif // TILEFIT_MLIR_EMIT_BUILDER_H
