target_sources(tilefit-objects PRIVATE
  Backends.c
  CK/CK.c CK/Export.c CK/Memory.c CK/Traits.c CK/Types.c CK/WarpTile.c
  Codegen/Attention.c Codegen/AttentionTiles.c
  Codegen/Codegen.c Codegen/Decoding.c Codegen/Hopper.c Codegen/Operands.c
  CUTLASS/Alignment.c CUTLASS/CUTLASS.c CUTLASS/Describe.c CUTLASS/Epilogue.c CUTLASS/Export.c
  CUTLASS/Kernel.c CUTLASS/Mainloop.c CUTLASS/Operands.c CUTLASS/Options.c CUTLASS/Storage.c
  Generic/Generic.c Generic/RegisterRates.c
  IREE/Export.c IREE/IREE.c IREE/Targets.c
  TileLang/Export.c TileLang/Forms.c TileLang/Policy.c TileLang/TileLang.c
  Limits/Limits.c
  XeGPU/Export.c
  Triton/Access.c Triton/Arena.c Triton/Attention.c Triton/Bases.c Triton/Compile.c
  Triton/Compiler.c Triton/Convert.c Triton/Dot.c Triton/Encoding.c Triton/Export.c Triton/GEMM.c
  Triton/Gluon.c Triton/Operand.c Triton/Padding.c Triton/Place.c Triton/Requested.c Triton/Rules.c
  Triton/Schedule.c Triton/Shared.c Triton/Spelling.c Triton/Style.c Triton/TMA.c Triton/Triton.c)
