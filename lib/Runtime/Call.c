//===- Call.c - One call of a compiled function ---------------------------===//

#include "Runtime/Call.h"

#include "Runtime/Program.h"
#include "Support/Bins.h"

#include <inttypes.h>
#include <string.h>

/// More than any GPU has, and little enough that sums cannot overflow.
#define MAX_BYTES (INT64_C(1) << 48)

enum { TENSOR_MAP_BYTES = 128, MAX_TENSOR_MAP_RANK = 5 };

typedef struct range {
  int64_t start, end;
} range_t;

/// The arrays of a call, which are not cleared.
typedef struct storage {
  _Alignas(TENSOR_MAP_BYTES) char maps[TF_MAX_PUSHED_MAPS][TENSOR_MAP_BYTES];
  int64_t words[TF_MAX_WORDS];
  /// Each points to a word, or to a map.
  void *arguments[TF_MAX_WORDS];
  /// Offsets into the workspace, in order.
  range_t live[TF_MAX_LIVE_BUFFERS];
  struct {
    range_t addresses;
    int64_t index;
  } written[TF_MAX_LIVE_BUFFERS];
} storage_t;

struct tf_call {
  const int64_t *sizes;
  /// Each is NULL where the caller has none to give.
  int64_t *result_sizes;
  void *const *buffers;
  void *stream;
  int64_t workspace;
  bool checks_buffers;
  /// NULL in a pass that launches nothing.
  const tf_loaded_t *loaded;

  tilefit_status_t status;
  /// The end of all that the workspace has held.
  int64_t peak;
  int word_count, map_count, live_count, written_count;
  storage_t *storage;
};

static _Thread_local tilefit_error_t last_error;

/// Evaluates `status` unless the call has failed already.
#define ATTEMPT(call, attempt)                                                 \
  ((call)->status = (call)->status ? (call)->status : (attempt))
#define REFUSE(call, ...) ATTEMPT(call, TF_INVALID(&last_error, __VA_ARGS__))

static void *pointer_to(int64_t address) {
  return (void *)(intptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

//===----------------------------------------------------------------------===//
// Lists
//===----------------------------------------------------------------------===//

void tf_call_push(tf_call_t *call, int64_t word) {
  if (call->word_count == TF_MAX_WORDS) {
    REFUSE(call, "a kernel has more than %d arguments", TF_MAX_WORDS);
    return;
  }
  storage_t *storage = call->storage;
  storage->words[call->word_count] = word;
  storage->arguments[call->word_count] = &storage->words[call->word_count];
  ++call->word_count;
}

static int64_t take_bytes(tf_call_t *call) {
  int64_t bytes = 1;
  while (call->word_count > 0) {
    int64_t factor = call->storage->words[--call->word_count];
    if (factor < 0)
      REFUSE(call, "these sizes give a buffer a size of %" PRId64, factor);
    bytes = tf_saturating_mul(bytes, factor);
  }
  if (bytes > MAX_BYTES)
    REFUSE(call, "these sizes give a buffer more than 2^48 bytes");
  return call->status ? 0 : bytes;
}

//===----------------------------------------------------------------------===//
// The caller's arguments
//===----------------------------------------------------------------------===//

int64_t tf_call_size(tf_call_t *call, int64_t index) {
  if (!call->sizes)
    REFUSE(call, "dynamic_sizes is NULL");
  else if (call->sizes[index] < 0 || call->sizes[index] > INT32_MAX)
    REFUSE(call, "dynamic size %" PRId64 " is %" PRId64 ", not from 0 to %d",
           index, call->sizes[index], INT32_MAX);
  else
    return call->sizes[index];
  return 0;
}

int64_t tf_call_buffer(tf_call_t *call, int64_t index) {
  return call->buffers ? (intptr_t)call->buffers[index] : 0;
}

static bool overlap(range_t x, range_t y) {
  return x.start < y.end && y.start < x.end;
}

static void check_address(tf_call_t *call, const char *what, int64_t address) {
  if (!address)
    REFUSE(call, "%s is NULL", what);
  else if (address % TF_BUFFER_ALIGNMENT)
    REFUSE(call, "%s is at 0x%" PRIx64 ", which is not aligned to %d bytes",
           what, (uint64_t)address, TF_BUFFER_ALIGNMENT);
}

void tf_call_check_buffer(tf_call_t *call, int64_t index, int64_t is_written) {
  int64_t bytes = take_bytes(call), start = tf_call_buffer(call, index);
  if (!call->checks_buffers || bytes == 0)
    return;
  if (!start || start % TF_BUFFER_ALIGNMENT) {
    tf_text_t what = TF_TEXT(TF_SHORT_TEXT);
    tf_text_add(&what, "buffer %" PRId64, index);
    check_address(call, what.data, start);
  }
  storage_t *storage = call->storage;
  range_t addresses = {start, start + bytes};
  if (call->peak && overlap(addresses, (range_t){call->workspace,
                                                 call->workspace + call->peak}))
    REFUSE(call, "buffer %" PRId64 " overlaps the workspace", index);
  for (int i = 0; i < call->written_count; ++i)
    if (overlap(addresses, storage->written[i].addresses))
      REFUSE(call,
             "buffer %" PRId64 " overlaps buffer %" PRId64 ", which is written",
             index, storage->written[i].index);
  if (is_written && call->written_count == TF_MAX_LIVE_BUFFERS)
    REFUSE(call, "more than %d buffers are written", TF_MAX_LIVE_BUFFERS);
  if (is_written && !call->status) {
    storage->written[call->written_count].addresses = addresses;
    storage->written[call->written_count++].index = index;
  }
}

void tf_call_result_size(tf_call_t *call, int64_t size) {
  if (call->result_sizes && !call->status)
    *call->result_sizes++ = size;
}

void tf_call_require(tf_call_t *call, int64_t holds, const char *where,
                     const char *message, int64_t count, int64_t x, int64_t y) {
  if (holds || call->status)
    return;
  tf_text_t text = TF_TEXT(TF_LONG_TEXT);
  const int64_t numbers[] = {x, y};
  for (int64_t used = 0; *message; ++message)
    if (*message == '#' && used < count)
      tf_text_add(&text, "%" PRId64, numbers[used++]);
    else
      tf_text_write(&text, message, 1);
  REFUSE(call, "%s: %s", where, text.data);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// Takes the first gap that is large enough. An empty buffer has no address.
int64_t tf_call_allocate(tf_call_t *call) {
  int64_t bytes = tf_round_up(take_bytes(call), TF_WORKSPACE_GRANULE);
  if (call->live_count == TF_MAX_LIVE_BUFFERS)
    REFUSE(call, "more than %d buffers are live at once", TF_MAX_LIVE_BUFFERS);
  if (call->status || bytes == 0)
    return -TF_WORKSPACE_GRANULE;
  range_t *next = call->storage->live, *end = next + call->live_count++;
  int64_t start = 0;
  for (; next < end && start + bytes > next->start; ++next)
    start = next->end;
  memmove(next + 1, next, (size_t)(end - next) * sizeof *next);
  *next = (range_t){start, start + bytes};
  call->peak = tf_max(call->peak, next->end);
  return call->workspace + start;
}

void tf_call_free(tf_call_t *call, int64_t address) {
  range_t *at = call->storage->live, *end = at + call->live_count;
  while (at < end && call->workspace + at->start != address)
    ++at;
  if (at == end)
    return;
  memmove(at, at + 1, (size_t)(end - at - 1) * sizeof *at);
  --call->live_count;
}

int64_t tf_call_constant(tf_call_t *call, int64_t index) {
  return call->loaded ? (intptr_t)call->loaded->constants[index] : 0;
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

int64_t tf_call_units(tf_call_t *call) {
  return call->loaded ? call->loaded->units : 1;
}

int64_t tf_call_choose(tf_call_t *call, const uint8_t *table) {
  enum { WORDS_PER_SIZE = 4 };
  int64_t index = 0;
  while (call->word_count >= WORDS_PER_SIZE) {
    call->word_count -= WORDS_PER_SIZE;
    const int64_t *words = &call->storage->words[call->word_count];
    tf_bins_t bins = {words[1], words[2], words[3]};
    index = index * bins.count + tf_bin_of(bins, words[0]);
  }
  return table[index];
}

/// What is pushed for each dimension of a map. A tiled one ends with its box.
enum { SIZE, STRIDE, BOX, STEP, LOWER, UPPER, IM2COL_WORDS };

static tilefit_status_t encode(const tf_gpu_t *gpu, const int64_t *words,
                               int64_t rank, int64_t data_type, int64_t swizzle,
                               int each, char *out_map) {
  enum { PROMOTE_128_BYTES = 2 };
  uint64_t sizes[MAX_TENSOR_MAP_RANK], strides[MAX_TENSOR_MAP_RANK];
  uint32_t box[MAX_TENSOR_MAP_RANK] = {0}, steps[MAX_TENSOR_MAP_RANK];
  int lower[MAX_TENSOR_MAP_RANK], upper[MAX_TENSOR_MAP_RANK];
  bool is_im2col = each == IM2COL_WORDS;
  memset(out_map, 0, TENSOR_MAP_BYTES);
  for (int64_t d = 0; d < rank; ++d) {
    const int64_t *dimension = &words[1 + each * d];
    // The driver refuses an empty tensor, which no kernel reads.
    if (dimension[SIZE] == 0)
      return TILEFIT_OK;
    sizes[d] = (uint64_t)dimension[SIZE];
    strides[d] = (uint64_t)dimension[STRIDE];
    box[d] = (uint32_t)dimension[BOX];
    steps[d] = is_im2col ? (uint32_t)dimension[STEP] : 1;
    lower[d] = is_im2col ? (int)dimension[LOWER] : 0;
    upper[d] = is_im2col ? (int)dimension[UPPER] : 0;
  }
  if (is_im2col)
    return TF_GPU_CALL(gpu, &last_error, encode_im2col, out_map, (int)data_type,
                       (uint32_t)rank, pointer_to(words[0]), sizes, strides + 1,
                       lower + 1, upper + 1, box[0], box[1], steps, 0,
                       (int)swizzle, PROMOTE_128_BYTES, 0);
  return TF_GPU_CALL(gpu, &last_error, encode_tiled, out_map, (int)data_type,
                     (uint32_t)rank, pointer_to(words[0]), sizes, strides + 1,
                     box, steps, 0, (int)swizzle, PROMOTE_128_BYTES, 0);
}

static void push_map(tf_call_t *call, int64_t rank, int64_t data_type,
                     int64_t swizzle, int each) {
  if (call->map_count == TF_MAX_PUSHED_MAPS || rank > MAX_TENSOR_MAP_RANK)
    REFUSE(call, "a kernel has too many tensor maps, or dimensions in one");
  if (call->status)
    return;
  storage_t *storage = call->storage;
  char *map = storage->maps[call->map_count++];
  call->word_count -= 1 + each * (int)rank;
  const int64_t *words = &storage->words[call->word_count];
  for (int64_t d = 0; d < rank; ++d)
    if (words[1 + each * d + SIZE] > INT32_MAX)
      REFUSE(call,
             "a matrix has %" PRId64 " elements along one dimension, and TMA "
             "reaches %d; compile with --set tma=false",
             words[1 + each * d + SIZE], INT32_MAX);
  if (call->loaded)
    ATTEMPT(call, encode(call->loaded->gpu, words, rank, data_type, swizzle,
                         each, map));
  storage->arguments[call->word_count++] = map;
}

void tf_call_tensor_map(tf_call_t *call, int64_t rank, int64_t data_type,
                        int64_t swizzle) {
  push_map(call, rank, data_type, swizzle, BOX + 1);
}

void tf_call_im2col_map(tf_call_t *call, int64_t rank, int64_t data_type,
                        int64_t swizzle) {
  push_map(call, rank, data_type, swizzle, IM2COL_WORDS);
}

void tf_call_launch(tf_call_t *call, int64_t kernel, int64_t blocks,
                    int64_t threads, int64_t cluster, int64_t shared_bytes,
                    int64_t starts_early) {
  tf_gpu_launch_t launch = {{blocks, 1, 1},
                            {threads, 1, 1},
                            {cluster, 1, 1},
                            shared_bytes,
                            starts_early};
  call->word_count = call->map_count = 0;
  if (blocks == 0)
    return;
  const tf_loaded_t *loaded = call->loaded;
  ATTEMPT(call,
          loaded ? tf_gpu_launch(loaded->gpu, loaded->functions[kernel],
                                 &launch, call->stream,
                                 call->storage->arguments, &last_error)
                 : tf_gpu_check_grid(tf_program.is_hip, &launch, &last_error));
}

//===----------------------------------------------------------------------===//
// The exported functions
//===----------------------------------------------------------------------===//

static tf_call_t pass_through(tf_body_t body, tf_call_t call) {
  storage_t storage;
  call.storage = &storage;
  body(&call);
  call.storage = NULL;
  return call;
}

int64_t tf_body_workspace_bytes(tf_body_t body, const int64_t *dynamic_sizes) {
  tf_call_t call = pass_through(body, (tf_call_t){.sizes = dynamic_sizes});
  return call.status ? -1 : call.peak;
}

int tf_body_result_sizes(tf_body_t body, const int64_t *dynamic_sizes,
                         int64_t *out_sizes) {
  tf_call_t call = {.sizes = dynamic_sizes, .result_sizes = out_sizes};
  return pass_through(body, call).status;
}

int tf_body_run(tf_body_t body, void *stream, void *workspace,
                void *const *buffers, const int64_t *dynamic_sizes) {
  if (!buffers)
    return TF_INVALID(&last_error, "buffers is NULL");
  tf_call_t call = {.sizes = dynamic_sizes,
                    .buffers = buffers,
                    .stream = stream,
                    .workspace = (intptr_t)workspace,
                    .checks_buffers = true};
  tf_call_t checked = pass_through(body, call);
  if (checked.peak)
    check_address(&checked, "the workspace", call.workspace);
  TF_TRY(checked.status);
  TF_TRY(tf_program_load(&call.loaded, &last_error));
  call.checks_buffers = false;
  return pass_through(body, call).status;
}

const char *tf_body_error(tf_body_t body) {
  (void)body;
  return last_error.message;
}

//===----------------------------------------------------------------------===//
// For tilefit.load, whose callers may have no way to allocate on a GPU
//===----------------------------------------------------------------------===//

TILEFIT_API int tilefit_device_select(int device) {
  const tf_gpu_t *gpu;
  TF_TRY(tf_program_driver(&gpu, &last_error));
  return tf_gpu_select(gpu, device, &last_error);
}

TILEFIT_API int tilefit_device_current(int *out_device) {
  const tf_gpu_t *gpu;
  tf_gpu_context_t context;
  TF_TRY(tf_program_driver(&gpu, &last_error));
  TF_TRY(tf_gpu_current(gpu, &context, &last_error));
  *out_device = context.device;
  return TILEFIT_OK;
}

#define EXPORT_DRIVER_CALL(name, parameters, ...)                              \
  TILEFIT_API int tilefit_device_##name parameters {                           \
    const tf_gpu_t *gpu;                                                       \
    TF_TRY(tf_program_driver(&gpu, &last_error));                              \
    return TF_GPU_CALL(gpu, &last_error, name, __VA_ARGS__);                   \
  }
EXPORT_DRIVER_CALL(allocate, (void **out_pointer, size_t bytes), out_pointer,
                   bytes)
EXPORT_DRIVER_CALL(release, (void *pointer), pointer)
EXPORT_DRIVER_CALL(finish_device, (void), )
