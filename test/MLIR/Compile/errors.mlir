// RUN: %opt %s -p 'builtin.module(tilefit-compile{target=H100})' -split-input-file -verify-diagnostics --allow-unregistered-dialect -o /dev/null

func.func @foreign(%a: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'tm_tensor.sort' cannot be placed on the GPU}}
  %r = "tm_tensor.sort"(%a) ({ "tm_tensor.yield"() : () -> () }) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @foreign_and_calls() {
  // expected-error @+1 {{calls must be inlined before it is exported}}
  "other.region"() ({ "other.yield"() : () -> () }) : () -> ()
  call @foreign_and_calls() : () -> ()
  return
}

// -----

func.func private @elsewhere(memref<4xf32>)
func.func @calls(%a: memref<4xf32>) {
  // expected-error @+1 {{the function is only declared}}
  call @elsewhere(%a) : (memref<4xf32>) -> ()
  return
}

// -----

func.func @size_from_data(%a: tensor<index>, %b: tensor<64xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{the host needs its value}}
  %n = tensor.extract %a[] : tensor<index>
  %r = tensor.extract_slice %b[0] [%n] [1] : tensor<64xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

func.func @scalar_loop(%a: memref<64xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c64 step %c1 {
    // expected-error @+1 {{each iteration would be a launch}}
    memref.store %i, %a[%i] : memref<64xindex>
  }
  return
}

// -----

func.func @double(%a: tensor<4xf64>) -> tensor<4xf64> {
  // expected-error @+1 {{'math.exp' cannot be placed on the GPU: in f64}}
  %r = math.exp %a : tensor<4xf64>
  return %r : tensor<4xf64>
}

// -----

func.func @elided() -> tensor<4xf32> {
  // expected-error @+1 {{this constant's data was elided}}
  %r = arith.constant dense_resource<__elided__> : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @in_place(%a: memref<64x64xf16>, %b: memref<64x64xf16>) {
  // expected-error @+1 {{C may overlap A}}
  linalg.matmul ins(%a, %b : memref<64x64xf16>, memref<64x64xf16>) outs(%a : memref<64x64xf16>)
  return
}

// -----

func.func @single(%a: memref<64x64xf32>, %b: memref<64x64xf32>, %c: memref<64x64xf32>) {
  // expected-warning @+2 {{this op runs as plain loops}}
  // expected-note @+1 {{allow-tf32}}
  linalg.matmul ins(%a, %b : memref<64x64xf32>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  return
}

// -----

// expected-error @+1 {{argument 0 is not dense and row-major}}
func.func @strided(%a: memref<4x4xf32, strided<[8, 1]>>) {
  return
}

// -----

// expected-error @+1 {{argument 0 has elements that are no integers or floats of whole bytes}}
func.func @nibbles(%a: tensor<5xi4>) {
  return
}

// -----

// expected-error @+1 {{'a.b */' cannot be exported}}
func.func @"a.b */"() {
  return
}

// -----

// expected-error @+1 {{the module has no public function}}
module {
  func.func private @hidden() {
    return
  }
}
