// Only a kernel that is short of registers recomputes its addresses. It then orders its reads too, but not on CDNA. RDNA orders them
// whenever a whole step's might not fit.

// REQUIRES: mlir-22
// RUN: %opt --split-input-file -p 'builtin.module(tilefit-attach,tilefit-lower)' %s | FileCheck %s

// AMD's kernels keep the block's place in scalar registers.
// CHECK-LABEL: func @roomy
// CHECK-COUNT-2: rocdl.readfirstlane
// CHECK-NOT: {{sched.barrier|inline_asm}}
func.func @roomy(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1201"} {
  linalg.matmul {tilefit.tile = {block = [64, 64, 32], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @ordered
// CHECK-COUNT-2: rocdl.readfirstlane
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
// CHECK-COUNT-2: rocdl.readfirstlane
// CHECK: inline_asm{{.*}} -> i32
// CHECK: rocdl.sched.barrier
func.func @recomputes(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1100"} {
  linalg.matmul {tilefit.tile = {block = [128, 128, 64], warps = [2, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @cdna
// CHECK-COUNT-2: rocdl.readfirstlane
// CHECK: inline_asm{{.*}} -> i32
// CHECK-NOT: sched.barrier
func.func @cdna(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx942"} {
  linalg.matmul {tilefit.tile = {block = [256, 256, 64], warps = [4, 2], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @roomy_nvidia
// CHECK-NOT: {{tid.x|bar.warp.sync}}
func.func @roomy_nvidia(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "sm_80"} {
  linalg.matmul {tilefit.tile = {block = [128, 64, 32], warps = [2, 2], stages = 3}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func @tight_nvidia
// CHECK: inline_asm{{.*}}tid.x
// CHECK: nvvm.bar.warp.sync
func.func @tight_nvidia(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "sm_80"} {
  linalg.matmul {tilefit.tile = {block = [128, 192, 32], warps = [2, 2], stages = 3}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}
