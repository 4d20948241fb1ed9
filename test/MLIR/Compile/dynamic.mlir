// The host chooses its kernels by the dynamic sizes. Python cannot load a sanitized library.
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir %t
// RUN: tilefit compile %s --target H100 --require-all -o %t/libdynamic.so
// RUN: %python %S/Inputs/dynamic.py %t/libdynamic.so %t/cuda

func.func @rows(%a: memref<?x8192xf16>, %b: memref<8192x256xf16>, %c: memref<?x256xf32>) {
  linalg.matmul ins(%a, %b : memref<?x8192xf16>, memref<8192x256xf16>) outs(%c : memref<?x256xf32>)
  return
}

func.func @depth(%a: memref<128x?xf16>, %b: memref<?x128xf16>, %c: memref<128x128xf32>) {
  linalg.matmul {tilefit.tile = {block = [64, 64, 64], split_k = 1}}
    ins(%a, %b : memref<128x?xf16>, memref<?x128xf16>) outs(%c : memref<128x128xf32>)
  return
}

// These two are beyond TMA, and still have kernels.
func.func @long(%a: memref<3000000000x16xf16>, %b: memref<16x8xf16>, %c: memref<3000000000x8xf32>) {
  linalg.matmul ins(%a, %b : memref<3000000000x16xf16>, memref<16x8xf16>) outs(%c : memref<3000000000x8xf32>)
  return
}

func.func @four_batches(%a: memref<2x3x2x4x16x32xf16>, %b: memref<4x3x2x2x32x8xf16>, %c: memref<2x2x3x4x16x8xf32>) {
  linalg.contract indexing_maps = [affine_map<(a, b, c, d, m, n, k) -> (a, b, c, d, m, k)>,
                                   affine_map<(a, b, c, d, m, n, k) -> (d, b, a, c, k, n)>,
                                   affine_map<(a, b, c, d, m, n, k) -> (c, a, b, d, m, n)>]
    ins(%a, %b : memref<2x3x2x4x16x32xf16>, memref<4x3x2x2x32x8xf16>) outs(%c : memref<2x2x3x4x16x8xf32>)
  return
}

// Its two outer loops become one.
func.func @joined(%a: memref<?x4x16xf16>, %b: memref<16x8xf16>, %c: memref<?x4x8xf32>) {
  linalg.contract indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (k, n)>,
                                   affine_map<(b, m, n, k) -> (b, m, n)>]
    {tilefit.tile = {block = [64, 64, 64]}}
    ins(%a, %b : memref<?x4x16xf16>, memref<16x8xf16>) outs(%c : memref<?x4x8xf32>)
  return
}
