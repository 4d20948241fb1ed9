target_sources(tilefit-mlir-objects PRIVATE Artifact.c Bind.c Body.c Broadcasts.c Buffers.c Chain.c
  Compile.c Constants.c Float8.c Fuse.c Host.c Image.c Interface.c Loops.c Math.c Matrix.c Multiply.c
  Nest.c Nibbles.c Object.c PlaceAttention.c PlaceConvolution.c PlaceMatmul.c Placers.c Quantized.c
  Reshapes.c Schedule.c Sizes.c ../Support/RewriteShim.cpp)

set(TILEFIT_MLIR_CAPI Target Func Math Tensor ${TILEFIT_MLIR_CAPI} CACHE INTERNAL "")
