// PyTorch's scaled_dot_product_attention with an additive mask, and with the batch and both lengths
// dynamic, as torch-mlir 20261001 exports it.

#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map4 = affine_map<(d0, d1, d2, d3) -> ()>

// LAUNCHES 1
// SIZES 2 70 2 45 2 45 2 70 45
// SIZES 1 1 1 1 1 1 1 1 1
func.func @sdpa(%arg0: tensor<?x4x?x64xf16>, %arg1: tensor<?x4x?x64xf16>, %arg2: tensor<?x4x?x64xf16>, %arg3: tensor<?x1x?x?xf16>) -> tensor<?x4x?x64xf16> {
  %c1_i64 = arith.constant 1 : i64
  %c0_i64 = arith.constant 0 : i64
  %c4_i64 = arith.constant 4 : i64
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c64_i64 = arith.constant 64 : i64
  %cst = arith.constant 0.000000e+00 : f32
  %cst_0 = arith.constant 0xFF800000 : f32
  %true = arith.constant true
  %cst_1 = arith.constant dense<0.000000e+00> : tensor<f32>
  %cst_2 = arith.constant 0xFFF0000000000000 : f64
  %cst_3 = arith.constant 0.35355339059327379 : f64
  %c256_i64 = arith.constant 256 : i64
  %dim = tensor.dim %arg0, %c2 : tensor<?x4x?x64xf16>
  %0 = arith.index_cast %dim : index to i64
  %dim_4 = tensor.dim %arg2, %c0 : tensor<?x4x?x64xf16>
  %1 = arith.index_cast %dim_4 : index to i64
  %dim_5 = tensor.dim %arg2, %c2 : tensor<?x4x?x64xf16>
  %2 = arith.index_cast %dim_5 : index to i64
  %dim_6 = tensor.dim %arg0, %c0 : tensor<?x4x?x64xf16>
  %3 = tensor.empty(%dim_6, %dim) : tensor<?x4x?x64xf32>
  %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<?x4x?x64xf16>) outs(%3 : tensor<?x4x?x64xf32>) {
  ^bb0(%in: f16, %out: f32):
    %149 = arith.extf %in : f16 to f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x64xf32>
  %dim_7 = tensor.dim %arg1, %c0 : tensor<?x4x?x64xf16>
  %dim_8 = tensor.dim %arg1, %c2 : tensor<?x4x?x64xf16>
  %5 = tensor.empty(%dim_7, %dim_8) : tensor<?x4x?x64xf32>
  %6 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<?x4x?x64xf16>) outs(%5 : tensor<?x4x?x64xf32>) {
  ^bb0(%in: f16, %out: f32):
    %149 = arith.extf %in : f16 to f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x64xf32>
  %7 = tensor.empty(%dim_4, %dim_5) : tensor<?x4x?x64xf32>
  %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<?x4x?x64xf16>) outs(%7 : tensor<?x4x?x64xf32>) {
  ^bb0(%in: f16, %out: f32):
    %149 = arith.extf %in : f16 to f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x64xf32>
  %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<?x4x?x64xf32>) outs(%3 : tensor<?x4x?x64xf32>) {
  ^bb0(%in: f32, %out: f32):
    %149 = arith.truncf %cst_3 : f64 to f32
    %150 = arith.mulf %in, %149 : f32
    linalg.yield %150 : f32
  } -> tensor<?x4x?x64xf32>
  %10 = tensor.empty(%dim_7, %dim_8) : tensor<?x4x64x?xf32>
  %transposed = linalg.transpose ins(%6 : tensor<?x4x?x64xf32>) outs(%10 : tensor<?x4x64x?xf32>) permutation = [0, 1, 3, 2] 
  %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed : tensor<?x4x64x?xf32>) outs(%10 : tensor<?x4x64x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %149 = arith.truncf %cst_3 : f64 to f32
    %150 = arith.mulf %in, %149 : f32
    linalg.yield %150 : f32
  } -> tensor<?x4x64x?xf32>
  %12 = arith.muli %1, %c4_i64 : i64
  %13 = arith.cmpi sge, %1, %c0_i64 : i64
  cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
  %14 = arith.cmpi sge, %0, %c0_i64 : i64
  cf.assert %14, "unimplemented: dynamic negative broadcast sizes"
  %15 = tensor.empty(%dim_4, %dim) : tensor<?x4x?x64xf32>
  %16 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%15 : tensor<?x4x?x64xf32>) {
  ^bb0(%out: f32):
    %149 = linalg.index 0 : index
    %150 = linalg.index 1 : index
    %151 = linalg.index 2 : index
    %152 = linalg.index 3 : index
    %153 = arith.cmpi eq, %dim_6, %c1 : index
    %154 = arith.select %153, %c0, %149 : index
    %155 = arith.cmpi eq, %dim, %c1 : index
    %156 = arith.select %155, %c0, %151 : index
    %extracted = tensor.extract %9[%154, %150, %156, %152] : tensor<?x4x?x64xf32>
    linalg.yield %extracted : f32
  } -> tensor<?x4x?x64xf32>
  %17 = arith.cmpi slt, %12, %c0_i64 : i64
  %18 = arith.select %17, %c1_i64, %12 : i64
  %19 = arith.extui %17 : i1 to i64
  %20 = arith.muli %18, %0 : i64
  %21 = arith.addi %19, %c1_i64 : i64
  %22 = arith.cmpi slt, %0, %c0_i64 : i64
  %23 = arith.select %22, %18, %20 : i64
  %24 = arith.select %22, %21, %19 : i64
  %25 = arith.muli %23, %c64_i64 : i64
  %26 = arith.cmpi sle, %24, %c1_i64 : i64
  cf.assert %26, "must have at most one inferred (negative) dimension"
  %27 = arith.muli %12, %0 : i64
  %28 = arith.muli %27, %c64_i64 : i64
  %29 = arith.divsi %28, %25 : i64
  %30 = arith.select %17, %29, %12 : i64
  %31 = arith.select %22, %29, %0 : i64
  %from_elements = tensor.from_elements %30, %31, %c64_i64 : tensor<3xi64>
  %reshape = tensor.reshape %16(%from_elements) : (tensor<?x4x?x64xf32>, tensor<3xi64>) -> tensor<?x?x64xf32>
  cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
  %32 = arith.cmpi sge, %2, %c0_i64 : i64
  cf.assert %32, "unimplemented: dynamic negative broadcast sizes"
  %33 = tensor.empty(%dim_4, %dim_5) : tensor<?x4x64x?xf32>
  %34 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%33 : tensor<?x4x64x?xf32>) {
  ^bb0(%out: f32):
    %149 = linalg.index 0 : index
    %150 = linalg.index 1 : index
    %151 = linalg.index 2 : index
    %152 = linalg.index 3 : index
    %153 = arith.cmpi eq, %dim_7, %c1 : index
    %154 = arith.select %153, %c0, %149 : index
    %155 = arith.cmpi eq, %dim_8, %c1 : index
    %156 = arith.select %155, %c0, %152 : index
    %extracted = tensor.extract %11[%154, %150, %151, %156] : tensor<?x4x64x?xf32>
    linalg.yield %extracted : f32
  } -> tensor<?x4x64x?xf32>
  %35 = arith.muli %18, %c64_i64 : i64
  %36 = arith.muli %35, %2 : i64
  %37 = arith.cmpi slt, %2, %c0_i64 : i64
  %38 = arith.select %37, %35, %36 : i64
  %39 = arith.select %37, %21, %19 : i64
  %40 = arith.cmpi sle, %39, %c1_i64 : i64
  cf.assert %40, "must have at most one inferred (negative) dimension"
  %41 = arith.muli %1, %c256_i64 : i64
  %42 = arith.muli %41, %2 : i64
  %43 = arith.divsi %42, %38 : i64
  %44 = arith.select %17, %43, %12 : i64
  %45 = arith.select %37, %43, %2 : i64
  %from_elements_9 = tensor.from_elements %44, %c64_i64, %45 : tensor<3xi64>
  %reshape_10 = tensor.reshape %34(%from_elements_9) : (tensor<?x4x64x?xf32>, tensor<3xi64>) -> tensor<?x64x?xf32>
  %46 = arith.index_cast %30 : i64 to index
  %47 = arith.index_cast %31 : i64 to index
  %48 = arith.index_cast %45 : i64 to index
  %49 = arith.cmpi eq, %30, %44 : i64
  cf.assert %49, "mismatching contracting dimension"
  %50 = tensor.empty(%46, %47, %48) : tensor<?x?x?xf32>
  %51 = linalg.fill ins(%cst : f32) outs(%50 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %52 = linalg.batch_matmul ins(%reshape, %reshape_10 : tensor<?x?x64xf32>, tensor<?x64x?xf32>) outs(%51 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %53 = arith.cmpi slt, %1, %c0_i64 : i64
  %54 = arith.select %53, %c1_i64, %1 : i64
  %55 = arith.extui %53 : i1 to i64
  %56 = arith.muli %54, %c4_i64 : i64
  %57 = arith.muli %56, %0 : i64
  %58 = arith.addi %55, %c1_i64 : i64
  %59 = arith.select %22, %56, %57 : i64
  %60 = arith.select %22, %58, %55 : i64
  %61 = arith.muli %59, %2 : i64
  %62 = arith.addi %60, %c1_i64 : i64
  %63 = arith.select %37, %59, %61 : i64
  %64 = arith.select %37, %62, %60 : i64
  %65 = arith.cmpi sle, %64, %c1_i64 : i64
  cf.assert %65, "must have at most one inferred (negative) dimension"
  %66 = arith.muli %30, %31 : i64
  %67 = arith.muli %66, %45 : i64
  %68 = arith.divsi %67, %63 : i64
  %69 = arith.select %53, %68, %1 : i64
  %70 = arith.select %22, %68, %0 : i64
  %71 = arith.select %37, %68, %2 : i64
  %from_elements_11 = tensor.from_elements %69, %c4_i64, %70, %71 : tensor<4xi64>
  %reshape_12 = tensor.reshape %52(%from_elements_11) : (tensor<?x?x?xf32>, tensor<4xi64>) -> tensor<?x4x?x?xf32>
  %72 = arith.index_cast %69 : i64 to index
  %73 = arith.index_cast %70 : i64 to index
  %74 = arith.index_cast %71 : i64 to index
  %dim_13 = tensor.dim %arg3, %c0 : tensor<?x1x?x?xf16>
  %75 = arith.cmpi eq, %72, %dim_13 : index
  cf.assert %75, "mismatched size for broadcast"
  %dim_14 = tensor.dim %arg3, %c2 : tensor<?x1x?x?xf16>
  %76 = arith.cmpi eq, %73, %dim_14 : index
  cf.assert %76, "mismatched size for broadcast"
  %dim_15 = tensor.dim %arg3, %c3 : tensor<?x1x?x?xf16>
  %77 = arith.cmpi eq, %74, %dim_15 : index
  cf.assert %77, "mismatched size for broadcast"
  %78 = tensor.empty(%72, %73, %74) : tensor<?x4x?x?xf32>
  %79 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%reshape_12, %arg3 : tensor<?x4x?x?xf32>, tensor<?x1x?x?xf16>) outs(%78 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: f32, %in_22: f16, %out: f32):
    %149 = arith.extf %in_22 : f16 to f32
    %150 = arith.addf %in, %149 : f32
    linalg.yield %150 : f32
  } -> tensor<?x4x?x?xf32>
  %80 = tensor.empty(%72, %73) : tensor<?x4x?xi64>
  %81 = linalg.fill ins(%c0_i64 : i64) outs(%80 : tensor<?x4x?xi64>) -> tensor<?x4x?xi64>
  %82 = tensor.empty(%72, %73) : tensor<?x4x?xf32>
  %83 = linalg.fill ins(%cst_0 : f32) outs(%82 : tensor<?x4x?xf32>) -> tensor<?x4x?xf32>
  %84:2 = linalg.generic {indexing_maps = [#map, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%79 : tensor<?x4x?x?xf32>) outs(%83, %81 : tensor<?x4x?xf32>, tensor<?x4x?xi64>) {
  ^bb0(%in: f32, %out: f32, %out_22: i64):
    %149 = linalg.index 3 : index
    %150 = arith.index_cast %149 : index to i64
    %151 = arith.maximumf %in, %out : f32
    %152 = arith.cmpf ogt, %in, %out : f32
    %153 = arith.select %152, %150, %out_22 : i64
    linalg.yield %151, %153 : f32, i64
  } -> (tensor<?x4x?xf32>, tensor<?x4x?xi64>)
  %expanded = tensor.expand_shape %84#0 [[0], [1], [2, 3]] output_shape [%72, 4, %73, 1] : tensor<?x4x?xf32> into tensor<?x4x?x1xf32>
  %85 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%79, %expanded : tensor<?x4x?x?xf32>, tensor<?x4x?x1xf32>) outs(%78 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: f32, %in_22: f32, %out: f32):
    %149 = arith.subf %in, %in_22 : f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x?xf32>
  %86 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%85 : tensor<?x4x?x?xf32>) outs(%78 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %149 = math.exp %in : f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x?xf32>
  %87 = tensor.empty(%72, %73) : tensor<?x4x?x1xf32>
  %88 = linalg.fill ins(%cst : f32) outs(%87 : tensor<?x4x?x1xf32>) -> tensor<?x4x?x1xf32>
  %89 = linalg.generic {indexing_maps = [#map, #map3], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%86 : tensor<?x4x?x?xf32>) outs(%88 : tensor<?x4x?x1xf32>) {
  ^bb0(%in: f32, %out: f32):
    %149 = arith.addf %in, %out : f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x1xf32>
  %90 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%86, %89 : tensor<?x4x?x?xf32>, tensor<?x4x?x1xf32>) outs(%78 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: f32, %in_22: f32, %out: f32):
    %149 = arith.divf %in, %in_22 : f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x?xf32>
  %91 = tensor.empty(%72, %73, %74) : tensor<?x4x?x?xi1>
  %92 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%79 : tensor<?x4x?x?xf32>) outs(%91 : tensor<?x4x?x?xi1>) {
  ^bb0(%in: f32, %out: i1):
    %149 = arith.extf %in : f32 to f64
    %150 = arith.cmpf oeq, %149, %cst_2 : f64
    linalg.yield %150 : i1
  } -> tensor<?x4x?x?xi1>
  %93 = tensor.empty(%72, %73) : tensor<?x4x?x1xi1>
  %94 = linalg.fill ins(%true : i1) outs(%93 : tensor<?x4x?x1xi1>) -> tensor<?x4x?x1xi1>
  %95 = linalg.generic {indexing_maps = [#map, #map3], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%92 : tensor<?x4x?x?xi1>) outs(%94 : tensor<?x4x?x1xi1>) {
  ^bb0(%in: i1, %out: i1):
    %149 = arith.andi %in, %out : i1
    linalg.yield %149 : i1
  } -> tensor<?x4x?x1xi1>
  %96 = arith.cmpi sge, %69, %c0_i64 : i64
  cf.assert %96, "negative values not allowed in new dimensions"
  %97 = arith.index_cast %69 : i64 to index
  %98 = arith.cmpi sge, %70, %c0_i64 : i64
  cf.assert %98, "negative values not allowed in new dimensions"
  %99 = arith.index_cast %70 : i64 to index
  %100 = arith.cmpi sge, %71, %c0_i64 : i64
  cf.assert %100, "negative values not allowed in new dimensions"
  %101 = arith.index_cast %71 : i64 to index
  %102 = tensor.empty(%97, %99, %101) : tensor<?x4x?x?xf32>
  %103 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_1 : tensor<f32>) outs(%102 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x4x?x?xf32>
  %104 = arith.cmpi eq, %72, %97 : index
  cf.assert %104, "mismatched size for broadcast"
  %105 = arith.cmpi eq, %73, %99 : index
  cf.assert %105, "mismatched size for broadcast"
  %106 = arith.cmpi eq, %101, %74 : index
  cf.assert %106, "mismatched size for broadcast"
  %107 = tensor.empty(%72, %73, %101) : tensor<?x4x?x?xf32>
  %108 = linalg.generic {indexing_maps = [#map3, #map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%95, %103, %90 : tensor<?x4x?x1xi1>, tensor<?x4x?x?xf32>, tensor<?x4x?x?xf32>) outs(%107 : tensor<?x4x?x?xf32>) {
  ^bb0(%in: i1, %in_22: f32, %in_23: f32, %out: f32):
    %149 = arith.select %in, %in_22, %in_23 : f32
    linalg.yield %149 : f32
  } -> tensor<?x4x?x?xf32>
  cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
  cf.assert %14, "unimplemented: dynamic negative broadcast sizes"
  cf.assert %32, "unimplemented: dynamic negative broadcast sizes"
  %109 = tensor.empty(%dim_4, %dim, %dim_5) : tensor<?x4x?x?xf32>
  %110 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%109 : tensor<?x4x?x?xf32>) {
  ^bb0(%out: f32):
    %149 = linalg.index 0 : index
    %150 = linalg.index 1 : index
    %151 = linalg.index 2 : index
    %152 = linalg.index 3 : index
    %153 = arith.cmpi eq, %72, %c1 : index
    %154 = arith.select %153, %c0, %149 : index
    %155 = arith.cmpi eq, %73, %c1 : index
    %156 = arith.select %155, %c0, %151 : index
    %157 = arith.cmpi eq, %101, %c1 : index
    %158 = arith.select %157, %c0, %152 : index
    %extracted = tensor.extract %108[%154, %150, %156, %158] : tensor<?x4x?x?xf32>
    linalg.yield %extracted : f32
  } -> tensor<?x4x?x?xf32>
  %111 = arith.muli %23, %2 : i64
  %112 = arith.addi %24, %c1_i64 : i64
  %113 = arith.select %37, %23, %111 : i64
  %114 = arith.select %37, %112, %24 : i64
  %115 = arith.cmpi sle, %114, %c1_i64 : i64
  cf.assert %115, "must have at most one inferred (negative) dimension"
  %116 = arith.muli %27, %2 : i64
  %117 = arith.divsi %116, %113 : i64
  %118 = arith.select %17, %117, %12 : i64
  %119 = arith.select %22, %117, %0 : i64
  %120 = arith.select %37, %117, %2 : i64
  %from_elements_16 = tensor.from_elements %118, %119, %120 : tensor<3xi64>
  %reshape_17 = tensor.reshape %110(%from_elements_16) : (tensor<?x4x?x?xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
  cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
  cf.assert %32, "unimplemented: dynamic negative broadcast sizes"
  %121 = tensor.empty(%dim_4, %dim_5) : tensor<?x4x?x64xf32>
  %122 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%121 : tensor<?x4x?x64xf32>) {
  ^bb0(%out: f32):
    %149 = linalg.index 0 : index
    %150 = linalg.index 1 : index
    %151 = linalg.index 2 : index
    %152 = linalg.index 3 : index
    %153 = arith.cmpi eq, %dim_4, %c1 : index
    %154 = arith.select %153, %c0, %149 : index
    %155 = arith.cmpi eq, %dim_5, %c1 : index
    %156 = arith.select %155, %c0, %151 : index
    %extracted = tensor.extract %8[%154, %150, %156, %152] : tensor<?x4x?x64xf32>
    linalg.yield %extracted : f32
  } -> tensor<?x4x?x64xf32>
  %123 = arith.muli %18, %2 : i64
  %124 = arith.select %37, %18, %123 : i64
  %125 = arith.muli %124, %c64_i64 : i64
  cf.assert %40, "must have at most one inferred (negative) dimension"
  %126 = arith.muli %12, %2 : i64
  %127 = arith.muli %126, %c64_i64 : i64
  %128 = arith.divsi %127, %125 : i64
  %129 = arith.select %17, %128, %12 : i64
  %130 = arith.select %37, %128, %2 : i64
  %from_elements_18 = tensor.from_elements %129, %130, %c64_i64 : tensor<3xi64>
  %reshape_19 = tensor.reshape %122(%from_elements_18) : (tensor<?x4x?x64xf32>, tensor<3xi64>) -> tensor<?x?x64xf32>
  %131 = arith.index_cast %118 : i64 to index
  %132 = arith.index_cast %119 : i64 to index
  %133 = arith.cmpi eq, %118, %129 : i64
  cf.assert %133, "mismatching contracting dimension"
  %134 = arith.cmpi eq, %120, %130 : i64
  cf.assert %134, "mismatching contracting dimension"
  %135 = tensor.empty(%131, %132) : tensor<?x?x64xf32>
  %136 = linalg.fill ins(%cst : f32) outs(%135 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %137 = linalg.batch_matmul ins(%reshape_17, %reshape_19 : tensor<?x?x?xf32>, tensor<?x?x64xf32>) outs(%136 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %138 = arith.muli %59, %c64_i64 : i64
  %139 = arith.cmpi sle, %60, %c1_i64 : i64
  cf.assert %139, "must have at most one inferred (negative) dimension"
  %140 = arith.muli %118, %119 : i64
  %141 = arith.muli %140, %c64_i64 : i64
  %142 = arith.divsi %141, %138 : i64
  %143 = arith.select %53, %142, %1 : i64
  %144 = arith.select %22, %142, %0 : i64
  %from_elements_20 = tensor.from_elements %143, %c4_i64, %144, %c64_i64 : tensor<4xi64>
  %reshape_21 = tensor.reshape %137(%from_elements_20) : (tensor<?x?x64xf32>, tensor<4xi64>) -> tensor<?x4x?x64xf32>
  %145 = arith.index_cast %143 : i64 to index
  %146 = arith.index_cast %144 : i64 to index
  %147 = tensor.empty(%145, %146) : tensor<?x4x?x64xf16>
  %148 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%reshape_21 : tensor<?x4x?x64xf32>) outs(%147 : tensor<?x4x?x64xf16>) {
  ^bb0(%in: f32, %out: f16):
    %149 = arith.truncf %in : f32 to f16
    linalg.yield %149 : f16
  } -> tensor<?x4x?x64xf16>
  return %148 : tensor<?x4x?x64xf16>
}
