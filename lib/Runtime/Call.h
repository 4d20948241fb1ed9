//===- Call.h - What a compiled library's host code calls ---------*- C -*-===//
//
// tilefit-compile turns each function into a body that calls the tf_call_*
// functions below. A run goes through the body twice. The first pass launches
// nothing: it checks sizes and buffers, and finds how much workspace is used.
// The second launches. So a call with bad arguments changes nothing.
//
// Every value is a 64-bit word, addresses too. A list of them is pushed, and
// the next call that needs a list takes all that was pushed. After a failure
// each call does nothing, so a body needs no error paths.
//
// The runtime is linked into each library, so this interface is private.
//
//===----------------------------------------------------------------------===//

#ifndef TILEFIT_RUNTIME_CALL_H
#define TILEFIT_RUNTIME_CALL_H

#include <stdint.h>

enum {
  /// Of the caller's buffers, and of the workspace.
  TF_BUFFER_ALIGNMENT = 16,
  /// Buffers in the workspace start at multiples of this from its beginning.
  TF_WORKSPACE_GRANULE = 256,
  /// What can be pushed, and how many tensor maps among that.
  TF_MAX_WORDS = 256,
  TF_MAX_PUSHED_MAPS = 8,
  /// In the workspace at one time, and written by one function.
  TF_MAX_LIVE_BUFFERS = 1024,
};

typedef struct tf_call tf_call_t;
typedef void (*tf_body_t)(tf_call_t *call);

// The exported functions of NAME forward to these, with its body.

int64_t tf_body_workspace_bytes(tf_body_t body, const int64_t *dynamic_sizes);
int tf_body_result_sizes(tf_body_t body, const int64_t *dynamic_sizes,
                         int64_t *out_sizes);
int tf_body_run(tf_body_t body, void *stream, void *workspace,
                void *const *buffers, const int64_t *dynamic_sizes);
const char *tf_body_error(tf_body_t body);

// The caller's arguments.

int64_t tf_call_size(tf_call_t *call, int64_t index);
int64_t tf_call_buffer(tf_call_t *call, int64_t index);

/// Takes the factors of a buffer's size in bytes, and checks its address. Those
/// that are written must be checked first.
void tf_call_check_buffer(tf_call_t *call, int64_t index, int64_t is_written);

/// Gives the next of the results' dynamic sizes.
void tf_call_result_size(tf_call_t *call, int64_t size);

/// Fails unless `holds`. The message follows `where`, and has `x` and `y` in
/// place of its first `count` '#'.
void tf_call_require(tf_call_t *call, int64_t holds, const char *where,
                     const char *message, int64_t count, int64_t x, int64_t y);

// Memory.

void tf_call_push(tf_call_t *call, int64_t word);

/// Takes the factors of a size in bytes, and finds room in the workspace.
int64_t tf_call_allocate(tf_call_t *call);
void tf_call_free(tf_call_t *call, int64_t address);

/// Where the library's constant of that number is on the device.
int64_t tf_call_constant(tf_call_t *call, int64_t index);

// Launches.

/// How many SMs or CUs the device has. The first pass needs no device, and says
/// 1, so the workspace must not depend on it.
int64_t tf_call_units(tf_call_t *call);

/// Takes a size and the members of its tf_bins_t for each dimension of a table,
/// the innermost first. Returns the entry for those sizes.
int64_t tf_call_choose(tf_call_t *call, const uint8_t *table);

/// Replaces the last words with a tensor map: the address, and then for each
/// dimension from the innermost its size, its stride in bytes and its box. It
/// takes a CUtensorMapDataType and a CUtensorMapSwizzle.
void tf_call_tensor_map(tf_call_t *call, int64_t rank, int64_t data_type,
                        int64_t swizzle);

/// The same for TMA's im2col mode. The box is channels by positions, and each
/// dimension also has a step, and a lower and an upper corner.
void tf_call_im2col_map(tf_call_t *call, int64_t rank, int64_t data_type,
                        int64_t swizzle);

/// Takes the arguments of the library's kernel of that number. An empty grid
/// launches nothing.
void tf_call_launch(tf_call_t *call, int64_t kernel, int64_t blocks,
                    int64_t threads, int64_t cluster, int64_t shared_bytes,
                    int64_t starts_early);

#endif // TILEFIT_RUNTIME_CALL_H
