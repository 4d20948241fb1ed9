// A library's kernels get the estimate's warning, and on AMD the compiler's own count, from assembly or a code object.

// RUN: (tilefit compile %s --target gfx942 --format isa -o %t.so && grep -a private_segment_fixed_size: %t.so && \
// RUN:  tilefit compile %s --target gfx942 --format bin -o %t.so) 2>&1 | FileCheck %s

// CHECK: spills.mlir:[[#@LINE + 9]]:8: warning: tile 256x512x32 with 1 stage is a poor fit for gfx942 [registers]
// CHECK: spills.mlir:[[#@LINE + 8]]:8: warning: as LLVM compiled it, the kernel spills [[#BYTES:]] bytes
// CHECK: .private_segment_fixed_size: [[#BYTES]]
// CHECK: the kernel spills [[#BYTES]] bytes

func.func @f(%a: tensor<512x512xf16>, %b: tensor<512x512xf16>) -> tensor<512x512xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<512x512xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<512x512xf32>) -> tensor<512x512xf32>
  %c = linalg.matmul {tilefit.tile = {block = [256, 512, 32], warps = [4, 4], stages = 1, split_k = 1}}
    ins(%a, %b : tensor<512x512xf16>, tensor<512x512xf16>) outs(%zeros : tensor<512x512xf32>) -> tensor<512x512xf32>
  return %c : tensor<512x512xf32>
}
