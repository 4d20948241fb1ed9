// RUN: %opt %s -p 'builtin.module(tilefit-report{target=RTX_3090 output=%t})' -o %t.after
// RUN: FileCheck %s < %t
// RUN: %opt %s -o %t.before && diff %t.before %t.after

// By default the table stays out of the module's way.
// RUN: %opt %s -p 'builtin.module(tilefit-report{target=RTX_3090})' 2>&1 >/dev/null | diff - %t
// RUN: tilefit report %s --target 'RTX 3090' | diff - %t

// 4 stages x (128 x 32 + 32 x 64) x 2 bytes are 49152, and an SM of 100 KiB holds two of those.
// CHECK: place count op problem types block warps stages instruction shared occupancy us time
// CHECK-NEXT: table.mlir:[[#]]:8 2 linalg.matmul 256x128x64 f16,f16,f32 128x64x32 2x2 4 mma 16x8x16 49152 2 {{[0-9.]+}} 100%
// CHECK-NEXT: model.py:7:1 1 linalg.matmul 256x128x64 f32,f32,f32 skipped: {{.*}}no instruction for f32 x f32
// CHECK-EMPTY:
// CHECK-NEXT: RTX 3090 (sm_86): layouts for 2 of 3 ops, and 66.66% of 6.29e+06 multiply-adds
// CHECK-NEXT: predicted {{[0-9.]+}} us = gemm 100%; the slowest row is table.mlir:[[#]]:8, with 100%
// CHECK-NOT: note

// RUN: tilefit report %s --target sm_86 --target MI300X | FileCheck %s --check-prefix=SIDES
// SIDES: | sm_86 | MI300X (gfx942)
// SIDES-NEXT: place count op problem types | block warps stages instruction us | block
// SIDES-NEXT: 2 linalg.matmul {{.*}} | 128x64x32 2x2 4 mma 16x8x16 {{[0-9.]+}} | 128x64x32 2x2 4 mfma
// SIDES-NEXT: 1 linalg.matmul {{.*}} | skipped | {{.*}} mfma
// SIDES: sm_86: layouts for 2 of 3 ops
// SIDES: skipped model.py:7:1: {{.*}}no instruction
// SIDES: MI300X (gfx942): layouts for 3 of 3 ops, and 100.00%
// SIDES: note: timed with the numbers of a typical product
// SIDES-NOT: peak
// RUN: tilefit report %s --target pvc | grep 'note: .* peak is unknown'

// After attach, the layouts say what the options were.
// RUN: %opt %s -p 'builtin.module(tilefit-attach{target=A100 backend=triton allow-tf32}, tilefit-report{output=%t.later})' -o /dev/null
// RUN: tilefit report %s --target A100 --backend triton --allow-tf32 | diff - %t.later
// RUN: FileCheck %s --check-prefix=LATER < %t.later
// LATER: tf32,tf32,f32
// LATER: layouts for 3 of 3 ops

// What would fail attach fails the report, which is still written.
// RUN: %exits 1 tilefit report %s --target 'RTX 3090' --require-all -o %t.required 2>&1 | FileCheck %s --check-prefix=REQUIRED
// RUN: diff %t %t.required
// REQUIRED: model.py:7:1: error: no tile fits

!a = tensor<256x64xf16>
!b = tensor<64x128xf16>
!c = tensor<256x128xf32>

func.func @f(%a: !a, %b: !b, %x: tensor<256x64xf32>, %y: tensor<64x128xf32>, %c: !c) -> !c {
  %0 = linalg.matmul {tilefit.tile = {block = [128, 64, 32], warps = [2, 2], stages = 4}} ins(%a, %b : !a, !b) outs(%c : !c) -> !c
  %1 = linalg.matmul ins(%x, %y : tensor<256x64xf32>, tensor<64x128xf32>) outs(%0 : !c) -> !c loc(callsite("linear"("src/model.py":7:1) at "main.py":1:1))
  %2 = linalg.matmul {tilefit.tile = {block = [128, 64, 32], warps = [2, 2], stages = 4}} ins(%a, %b : !a, !b) outs(%1 : !c) -> !c
  return %2 : !c
}
