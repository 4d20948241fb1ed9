//===- Arch.h - GPU architectures ---------------------------------*- C -*-===//

#ifndef TILEFIT_TARGET_ARCH_H
#define TILEFIT_TARGET_ARCH_H

#include "Instruction/Instruction.h"

typedef enum tf_vendor {
  TF_NVIDIA,
  TF_AMD,
  TF_INTEL,
  TF_APPLE,
  TF_QUALCOMM,
  TF_ARM,
  TF_NO_VENDOR,
} tf_vendor_t;

enum { TF_VENDOR_COUNT = TF_NO_VENDOR + 1, TF_MAX_ARCH_BYTES = 32 };

/// NULL for TF_NO_VENDOR.
const char *tf_vendor_name(tf_vendor_t vendor);

/// What a kernel may use. A unit is an SM or a CU. 0 means unknown.
typedef struct tf_limits {
  int64_t warp_size;
  /// Kernels may be compiled for any power of two in this range.
  int64_t min_warp_size, max_warp_size;
  int64_t max_threads_per_block, max_threads_per_unit, max_blocks_per_unit;
  /// A warp lives in one partition (an AMD SIMD), and shares its registers.
  int64_t partitions_per_unit;
  /// RDNA spreads a block over the two units of a workgroup processor.
  int64_t units_per_block;
  /// 32-bit registers. A thread gets them in multiples of the granule.
  int64_t registers_per_unit, registers_per_block;
  int64_t max_registers_per_thread, register_granule;
  /// Bytes. A block gets more than the default only by asking for it.
  int64_t shared_memory_default, shared_memory_per_block,
      shared_memory_per_unit;
  /// Thread blocks. Past the portable size, a launch has to opt in.
  int64_t max_cluster_size, portable_cluster_size;
  /// Bytes: the least that an access to global memory moves, and a line of L2.
  int64_t min_transaction_size, max_transaction_size;
} tf_limits_t;

/// PTX ISA, "Tensor Memory". A cell has 32 bits. A block gets more columns than
/// one allocation's only by taking all that its unit has.
enum { TF_TENSOR_MEMORY_LANES = 128, TF_MAX_ALLOCATED_COLUMNS = 512 };

typedef struct tf_arch {
  /// As the vendor's compiler spells it.
  const char *name;
  const char *family;
  tf_vendor_t vendor;
  /// It has those of `forms` that `isa` allows. NULL if they are not known.
  const tf_form_t *forms;
  tf_isa_t isa;
  /// The generation of an instruction family that has none of its own.
  int32_t matrix_version;
  /// The oldest PTX that a kernel for it asks for, in tenths.
  int32_t ptx_version;
  /// The banks of shared memory, each 4 bytes wide, and the bytes in whose
  /// multiples a block gets it. 0 if they are not known.
  int32_t shared_memory_banks, shared_memory_granule;
  /// The bytes of it that the driver takes beside each block's.
  int32_t reserved_shared_memory;
  /// Of a unit. 0 if the chip has no tensor memory.
  int32_t tensor_memory_columns;
  /// If not 0, so many blocks of more than one warp can run at once on a unit.
  int32_t barriers_per_unit;
  /// If not 0, the most that blocks x threads may be along an axis of a grid.
  int64_t max_grid_threads;
  /// How global memory can be copied to shared memory while a warp computes: by
  /// cp.async, by the TMA, and by AMD's 16-byte loads direct to LDS.
  bool has_cp_async, has_tma, has_direct_to_lds;
  /// It stands for what several chips have in common, and is none of them.
  bool is_generic;
  /// LLVM 22 has no back end for it.
  bool lacks_compiler;
  /// Its instructions are Vulkan's cooperative matrices.
  bool is_vulkan;
  const tf_limits_t *limits;
} tf_arch_t;

/// A Vulkan device that runs on the host.
#define TF_SOFTWARE_ARCH "cpu"

/// Each ends with a row of zeros.
extern const tf_arch_t tf_nvidia_archs[], tf_amd_archs[], tf_intel_archs[],
    tf_vulkan_archs[];

/// Each architecture in turn; NULL past the last.
const tf_arch_t *tf_arch_at(size_t index);

/// The architecture that `name` means, however it is spelt: "SM_86", "9.0a",
/// "12.0+PTX", "amdgcn-amd-amdhsa--gfx90a:xnack-". NULL if there is none.
const tf_arch_t *tf_arch_find(tf_string_t name);

/// The target with all of the chip's instructions: sm_90a for sm_90.
const tf_arch_t *tf_arch_fullest(const tf_arch_t *arch);

/// An Intel chip as its compute drivers have it. Any other is itself.
const tf_arch_t *tf_arch_for_compute(const tf_arch_t *arch);

/// If that is another target, adds an aside to `text` that names it.
void tf_arch_suggest_compute(const tf_arch_t *arch, tf_text_t *text);

tf_catalog_t tf_arch_catalog(const tf_arch_t *arch);

#endif // TILEFIT_TARGET_ARCH_H
