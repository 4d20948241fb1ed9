// An RDNA kernel orders its reads only if a whole step's might not fit, and recomputes addresses only near the limit.

// REQUIRES: mlir-22
// RUN: %opt --split-input-file -p 'builtin.module(tilefit-attach,tilefit-lower)' %s | FileCheck %s

// CHECK-LABEL: func @roomy
// CHECK-NOT: {{sched.barrier|inline_asm}}
func.func @roomy(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1201"} {
  linalg.matmul {tilefit.tile = {block = [64, 64, 32], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @ordered
// CHECK-NOT: inline_asm{{.*}} -> i32
// CHECK: rocdl.sched.barrier
// CHECK-NOT: inline_asm{{.*}} -> i32
func.func @ordered(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1100"} {
  linalg.matmul {tilefit.tile = {block = [64, 64, 128], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @recomputes
// CHECK: inline_asm{{.*}} -> i32
// CHECK: rocdl.sched.barrier
func.func @recomputes(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1100"} {
  linalg.matmul {tilefit.tile = {block = [128, 128, 64], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @cdna
// CHECK-NOT: {{sched.barrier|inline_asm}}
func.func @cdna(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx942"} {
  linalg.matmul {tilefit.tile = {block = [256, 128, 64], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}
