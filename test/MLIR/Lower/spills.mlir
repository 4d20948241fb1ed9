// REQUIRES: mlir-22
// RUN: %opt --split-input-file --verify-diagnostics -p 'builtin.module(tilefit-codegen{format=isa})' %s | FileCheck %s

// The accumulators alone take 256 registers.
func.func @warned(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "sm_80"} {
  // expected-warning @below {{[registers]}}
  // expected-note @below {{spills: needs}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    {tilefit.tile = {block = [128, 256, 64], warps = [2, 2], stages = 3, instr = [16, 8, 16]}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK: .vgpr_spill_count: 0\0A
func.func @picked(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1100"} {
  linalg.matmul ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// With its reads in LLVM's own order, this tile spills about 1,000 bytes.
// CHECK-LABEL: @ordered
// CHECK: .vgpr_spill_count: 0\0A
func.func @ordered(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "gfx1100"} {
  linalg.matmul {tilefit.tile = {block = [128, 128, 64], warps = [2, 2], stages = 2}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}

// -----

// CHECK: .private_segment_fixed_size: {{[1-9][0-9]+}}\0A
func.func @compiled(%a: memref<256x256xf16>, %b: memref<256x256xf16>, %c: memref<256x256xf32>) attributes {tilefit.target = "gfx942"} {
  // expected-warning @below {{is a poor fit}}
  // expected-note @below {{spills: needs}}
  // expected-warning-re @below {{as LLVM compiled it, the kernel spills {{[1-9][0-9]+}} bytes in each thread [registers]}}
  linalg.matmul {tilefit.tile = {block = [256, 256, 64], warps = [2, 1], stages = 1}}
    ins(%a, %b : memref<256x256xf16>, memref<256x256xf16>) outs(%c : memref<256x256xf32>)
  return
}

// -----

func.func @refused(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>) attributes {tilefit.target = "sm_80"} {
  // expected-warning @below {{[registers]}}
  // expected-note @below {{spills: needs}}
  // expected-error-re @below {{not lowered: the tile needs {{.*}} = accumulators 2048 {{.*}} may have 255, and there is no kernel for more than 3 times that}}
  linalg.matmul {tilefit.tile = {block = [256, 256, 16], warps = [1, 1], stages = 1}}
    ins(%a, %b : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
  return
}
