target_sources(tilefit-mlir-objects PRIVATE AMD.c Array.c Builder.c Channel.c Coordinate.c Copy.c
  Decode.c Epilogue.c Im2col.c Kernel.c Memrefs.c MMA.c NVIDIA.c Pipeline.c RegisterOps.c Ring.c
  Roles.c Scheduler.c Slices.c Staging.c Store.c StoredTerm.c Terms.c TMA.c View.c)

set(TILEFIT_MLIR_CAPI AMDGPU Arith GPU LLVM MemRef NVVM ROCDL SCF Vector
  ${TILEFIT_MLIR_CAPI} CACHE INTERNAL "")
