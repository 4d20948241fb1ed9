// The host chooses its kernels by the dynamic sizes. Python cannot load a sanitized library.
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir %t
// RUN: tilefit compile %s --target H100 -o %t/libdynamic.so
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
