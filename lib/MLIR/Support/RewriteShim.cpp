//===- RewriteShim.cpp - Upstream's rewrites that are no passes -----------===//

#include "MLIR/Support/RewriteShim.h"

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

bool tf_shim_decompose(MlirOperation op) {
  auto aggregate = dyn_cast<linalg::AggregatedOpInterface>(unwrap(op));
  if (!aggregate)
    return false;
  IRRewriter rewriter(aggregate);
  std::optional<SmallVector<Value>> results =
      aggregate.decomposeOperation(rewriter);
  if (!results)
    return false;
  rewriter.replaceOp(aggregate, *results);
  return true;
}

void tf_shim_approximate_math(MlirOperation root) {
  RewritePatternSet patterns(unwrap(root)->getContext());
  populateMathPolynomialApproximationPatterns(patterns);
  (void)applyPatternsGreedily(unwrap(root), std::move(patterns));
}
